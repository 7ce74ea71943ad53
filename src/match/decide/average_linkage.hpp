// Clusters by average linkage: two groups join only if their pairs are probable on the whole, so
// one weak bridge joins nothing. The average is worked out when a candidate calls for it, over a
// bounded number of pairs, which keeps the cost linear in the candidates.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/sort.hpp"
#include "data/exclusions.hpp"

namespace sameish::matching {

/// Joins the clusters that hold `a` and `b`, the candidate that called for it.
struct Merge {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  float probability = 0;
};
using Members = std::span<const std::uint32_t>;

/// Below this probability, clusters are not worth weighing as wholes.
inline constexpr float kLeastMerge = 0.1F;
/// In place of a candidate's probability: a key joins the two, whatever their clusters are like.
inline constexpr float kByKey = 2;

/// The items to cluster, and what is known of them. Threads call the functions at once.
struct MergeRules {
  Members sources;               ///< Of each item; kNone for one that has no one source.
  std::vector<bool> holds_once;  ///< By source: whether no cluster may have two of its things.
  Members originals{};           ///< If not empty: copies, which are one thing, have one label.
  std::vector<Pair> joined{};    ///< In one cluster from the start.
  /// Known links. Each says that the clusters that form round its two ends are one.
  std::span<const Pair> known{};
  std::span<const Pair> rejected{};
  data::Exclusions exclusions{};
  /// If set: whether anything else keeps two clusters apart. The smaller comes first.
  std::function<bool(Members, Members)> clash{};
  /// Of any pair by itself, the lower item first. One that has none counts as the candidate does.
  std::function<std::optional<float>(std::uint32_t, std::uint32_t)> probability{};
};

/// The merges beyond the joined and known pairs, by falling probability: the first few give the
/// clusters at any threshold. A candidate below `kLeastMerge` only joins an item that is still
/// alone. Of equally probable candidates, the earlier is taken first.
std::vector<Merge> average_linkage(std::vector<Merge> candidates, const MergeRules& rules);

/// The merges of at least this probability.
std::span<const Merge> merges_from(std::span<const Merge> merges, double threshold);

/// Calls `visit(merge, members of a's cluster, members of b's)` for each merge in turn, as the two
/// are just before it. Returns the clusters after the last.
Labels replay(Labels clusters, std::span<const Merge> merges,
              FunctionRef<void(const Merge&, Members, Members)> visit);

/// Calls `visit(a, b)` for the pairs that a merge joins. In the order in which `replay` lines the
/// members up, those that are further apart than `reach` are passed over.
template <class Visit>
void for_each_joined(Members a, Members b, std::size_t reach, const Visit& visit) {
  if (a.size() < b.size()) std::swap(a, b);
  for (std::size_t back = std::min(a.size(), reach); back > 0; --back) {
    for (const std::uint32_t other : b.first(std::min(b.size(), reach - back + 1)))
      visit(a[a.size() - back], other);
  }
}

/// The reach that leaves each member of a cluster of this size at most `most` links, and the
/// cluster connected. 0 stands for no limit.
inline std::size_t reach_in(std::size_t size, std::size_t most) {
  return most == 0 || size - 1 <= most ? size : std::max<std::size_t>(most / 2, 1);
}

}  // namespace sameish::matching
