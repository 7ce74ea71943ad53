// The record model's pairs and constraints, as average linkage takes them.
#pragma once

#include "match/decide/average_linkage.hpp"
#include "match/records/pair_scorer.hpp"

namespace sameish::matching::records {

/// The merges that follow the known links, by falling probability: the first few give the clusters
/// at any threshold. If `least` is below `kLeastMerge`, records that are still alone then join
/// their best candidate.
std::vector<Merge> find_merges(const PairScorer& scorer, double least);

inline Labels replay(const Constraints& constraints, std::span<const Merge> merges,
                     FunctionRef<void(const Merge&, Members, Members)> visit) {
  return matching::replay(constraints.starting_groups(), merges, visit);
}

/// What `replay` returns, at a part of its cost.
Labels clusters_after(const Constraints& constraints, std::span<const Merge> merges);

}  // namespace sameish::matching::records
