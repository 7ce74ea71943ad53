// What a row is to the saved node whose id it has: that node again, or another that reuses it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sameish::data {

/// In rising order of difference.
enum class Revision : std::uint8_t { none, unchanged, changed, reused_id };

/// A row is judged against this many other saved nodes, so at most one reused id in 17 is nearest
/// to its namesake by chance.
inline constexpr std::size_t kOthersCompared = 16;

/// Takes a changed row's distance from its saved self, and from other saved nodes. It reuses the id
/// if it is over half way to the usual one of those, unless it is nearer to itself than to any by
/// more than `least_lead`.
bool reuses_id(double from_itself, std::span<const double> from_others, double least_lead);

struct RevisionCounts {
  std::size_t unchanged = 0;
  std::size_t changed = 0;  ///< With the reused ids.
  std::size_t reused_ids = 0;

  void add(Revision revision);
  /// Whether the ids of an input evidently mean other things than the saved ones do.
  bool mostly_reuse_ids() const;
};

}  // namespace sameish::data
