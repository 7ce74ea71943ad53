// What the ranker trains on: for each end of some matches, its partner among its other candidates.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "match/compare/evidence_set.hpp"
#include "match/decide/problem.hpp"
#include "match/score/ranker.hpp"

namespace sameish::matching {

/// The pairs of each group; in a large one, only those of members that stand near each other.
std::vector<Match> matches_within(const Labels& same);

/// By slot, the places of the `pairs` that it has.
SparseRows<std::uint32_t> pairs_by_slot(const Pairing& pairing, std::span<const Pair> pairs);

/// The known matches, if they are many. Otherwise also the `seeded` ones, and at most as many
/// again of those `found`, so that the model's own matches are never most of its examples.
std::vector<Match> choose_examples(const Problem& problem, std::span<const Match> seeded,
                                   std::span<const Match> found, Random random);

struct TrainingSet {
  RankingExamples ranking;
  std::vector<Pair> hardest;  ///< Each example and its hardest negatives, to be tried again.
  /// Of the seeds that compete with other candidates: the share that the graph would find alone.
  float found_by_graph = 1;
};

/// The negatives are drawn from the sorted `pairs`. Where a node may have many partners, those that
/// it is `believed` to have are none. The `last` ranker, if any, says which are the hardest.
TrainingSet training_set(const EvidenceSet& evidence, const Problem& problem,
                         std::span<const Match> examples, std::span<const Pair> pairs,
                         std::span<const Match> believed, std::span<const Match> seeded,
                         const std::optional<Ranker>& last);

}  // namespace sameish::matching
