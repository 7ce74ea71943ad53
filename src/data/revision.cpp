#include "data/revision.hpp"

#include <algorithm>
#include <numeric>

namespace sameish::data {

bool reuses_id(double from_itself, std::span<const double> from_others, double least_lead) {
  if (from_others.empty() || from_itself + least_lead < std::ranges::min(from_others)) return false;
  const double sum = std::accumulate(from_others.begin(), from_others.end(), 0.0);
  return 2 * from_itself > sum / static_cast<double>(from_others.size());
}

void RevisionCounts::add(Revision revision) {
  unchanged += revision == Revision::unchanged ? 1 : 0;
  changed += revision >= Revision::changed ? 1 : 0;
  reused_ids += revision == Revision::reused_id ? 1 : 0;
}

bool RevisionCounts::mostly_reuse_ids() const {
  // Row numbers shift behind a deleted row, and those before it stay. So the unchanged rows vouch
  // for the ids only while the reused ones are as few as corrections by hand would be.
  constexpr std::size_t kMostCorrections = 5;
  return 2 * reused_ids > changed + (reused_ids <= kMostCorrections ? unchanged : 0);
}

}  // namespace sameish::data
