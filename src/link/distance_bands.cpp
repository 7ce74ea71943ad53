#include "link/distance_bands.hpp"

#include <algorithm>
#include <limits>

#include "graph/links.hpp"

namespace sameish {
namespace {

DistanceBand summarise(std::span<const JudgedPair> pairs, float farthest, Relation fallback) {
  std::array<std::size_t, kRelations.size()> counts{};
  std::size_t together = 0;
  for (const JudgedPair& pair : pairs) {
    if (pair.relation) ++counts[index_of(*pair.relation)];
    if (pair.same_cluster) ++together;
  }
  const auto* commonest = std::ranges::max_element(counts);
  const Relation relation =
      *commonest == 0 ? fallback : kRelations[static_cast<std::size_t>(commonest - counts.data())];
  return {farthest, relation, smoothed_share(*commonest, pairs.size()),
          smoothed_share(together, pairs.size())};
}

}  // namespace

DistanceBands::DistanceBands(std::vector<JudgedPair> pairs, Relation fallback) {
  constexpr std::size_t kMostBands = 12;
  constexpr std::size_t kLeastPairs = 30;
  std::ranges::sort(pairs, {}, &JudgedPair::distance);
  const std::size_t size = std::max(kLeastPairs, pairs.size() / kMostBands);
  std::span<const JudgedPair> rest = pairs;
  while (rest.size() >= 2 * size) {
    const float farthest = rest[size - 1].distance;
    const auto taken = static_cast<std::size_t>(
        std::ranges::upper_bound(rest, farthest, {}, &JudgedPair::distance) - rest.begin());
    if (rest.size() - taken < kLeastPairs) break;
    bands_.push_back(summarise(rest.first(taken), farthest, fallback));
    rest = rest.subspan(taken);
  }
  bands_.push_back(summarise(rest, std::numeric_limits<float>::infinity(), fallback));
}

const DistanceBand& DistanceBands::at(float distance) const {
  return *std::ranges::lower_bound(bands_, distance, {}, &DistanceBand::farthest);
}

}  // namespace sameish
