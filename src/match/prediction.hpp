// What applying a model takes and gives, for either method.
#pragma once

#include <optional>
#include <vector>

#include "core/labels.hpp"
#include "data/links.hpp"
#include "match/decide/estimate.hpp"
#include "match/grounds.hpp"
#include "sameish/match.hpp"

namespace sameish::matching {

struct LinkOptions {
  double threshold = 0.5;  ///< The least confidence of a link.
  std::size_t top = 0;     ///< How many candidates to list for each node.
  std::vector<Relation> cluster_by{};
  /// Those that the caller will keep, and that the expectations are about.
  std::vector<Relation> relations{kRelations.begin(), kRelations.end()};
  std::size_t links_per_node = 0;    ///< Bounds the work on a large group. 0 for no limit.
  bool may_lower_threshold = false;  ///< Whether terms that are placed may get their own.
  /// Where these are false, the links go without, which saves most of the time of making them.
  bool wants_reasons = true;
  bool wants_review = true;  ///< A run with no link has one all the same, for its near misses.
};

/// A link that would have put the class `unsatisfiable` under two `disjoint` ones.
struct DroppedLink {
  data::Link link;
  float confidence;
  data::NodeId unsatisfiable;
  std::array<data::NodeId, 2> disjoint;
};

/// Nodes are places among the task's targets.
struct Prediction {
  std::vector<NewLink> links;  ///< The most confident first.
  Labels clusters;
  std::vector<float> cluster_confidence;
  std::vector<RankedCandidate> candidates;  ///< By node, the best first.
  QualityEstimate estimate;
  std::vector<ReviewPair> review;
  std::vector<float> cluster_coherence;
  std::vector<DroppedLink> dropped;  ///< Between terms, as the next three are.
  std::optional<double> threshold;   ///< The one that they got.
  Grounds grounds;
  std::vector<Alternative> alternatives;  ///< By term, the best first.
  std::size_t pairs_weighed = 0;
  std::size_t unmatched = 0;  ///< Targets that a threshold of 0 left without a link.
};

/// Moves into `result` all that it has a member for.
void move_into(MatchResult& result, Prediction prediction);

}  // namespace sameish::matching
