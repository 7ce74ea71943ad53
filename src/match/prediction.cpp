#include "match/prediction.hpp"

namespace sameish::matching {

void move_into(MatchResult& result, Prediction prediction) {
  result.links = std::move(prediction.links);
  result.clusters = std::move(prediction.clusters);
  result.cluster_confidence = std::move(prediction.cluster_confidence);
  result.candidates = std::move(prediction.candidates);
  result.review = std::move(prediction.review);
  result.cluster_coherence = std::move(prediction.cluster_coherence);
  const QualityEstimate& estimate = prediction.estimate;
  result.expected.clear();
  result.estimate = {{}, estimate.can_tell, estimate.rests_on};
  for (const auto& [threshold, links, precision, recall] : estimate.scores) {
    result.expected.push_back({threshold, precision.value, recall.value});
    result.estimate.ranges.push_back({precision.low, precision.high, recall.low, recall.high});
  }
  result.held_out_links = estimate.held_out_links;
  result.candidate_recall = estimate.candidate_recall;
}

}  // namespace sameish::matching
