// All that is said of sameAs among scored pairs: links, clusters, questions and the estimate.
#pragma once

#include <vector>

#include "core/progress.hpp"
#include "match/decide/decision.hpp"
#include "match/decide/review.hpp"
#include "sameish/match.hpp"

namespace sameish::matching {

struct LinkageOptions {
  /// The least probability of a link. Raising it trades recall for precision.
  double threshold = 0.5;
  /// If there are any, only links, candidates and questions that touch these items are kept.
  std::vector<std::uint32_t> only;
  std::size_t top = 0;  ///< How many candidates to list for each item.
  std::size_t review = kMostQuestions;
  std::uint64_t seed = 0;          ///< Picks the random ones among the questions.
  std::size_t links_per_item = 0;  ///< 0 for no limit.
  bool reviews_links = true;       ///< If not, there is a review only where there is no link.
};

struct Linkage {
  /// Every pair of a cluster that the known links do not already join, the most probable first.
  std::vector<JoinedPair> links;
  Labels clusters;                   ///< Of each item, from 0 in order of first appearance.
  std::vector<float> confidence;     ///< Of each item: that it belongs where it is, or alone.
  std::vector<float> coherence;      ///< Of each cluster, as in `JoinedPairs`.
  std::vector<RankedCandidate> top;  ///< By item, the best first.
  std::vector<PairToAsk> review;     ///< Those whose answers would teach most come first.
  std::size_t candidates = 0;        ///< How many pairs were weighed.
  QualityEstimate estimate;
};

/// Adds what the scorer knows of its own errors to the tallies and the missed links.
using Estimator = FunctionRef<QualityEstimate(const Decision&, Findings)>;

/// All but `top` and `candidates`, which the scorer fills. The links are not sorted yet.
Linkage link_pairs(const ScoredPairs& pairs, const LinkageOptions& options, Estimator estimate,
                   const OnProgress& progress);

void sort_links(std::vector<JoinedPair>& links);

/// By item: whether `only` has it, or is empty.
std::vector<bool> asked_items(std::size_t items, std::span<const std::uint32_t> only);

/// The `top` best candidates of each asked item. Those among the `linked` pairs come first.
std::vector<RankedCandidate> best_candidates(const std::vector<bool>& asked,
                                             FunctionRef<void(VisitCandidate)> for_each_candidate,
                                             std::vector<Pair> linked, std::size_t top);

}  // namespace sameish::matching
