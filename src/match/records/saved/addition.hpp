// Adds a batch to a saved model with no training: it finds the likely partners through the saved
// index, and then scores and merges as a whole run does, from the saved clusters on.
#pragma once

#include <memory>
#include <vector>

#include "match/decide/review.hpp"
#include "match/records/explanation.hpp"
#include "match/records/record_pairs.hpp"
#include "match/records/saved/cluster_ids.hpp"
#include "match/records/saved/drift.hpp"
#include "match/records/saved/working_set.hpp"

namespace sameish::matching::records {

/// Records are named by their places in the working set, which holds whole clusters.
struct Added {
  /// The given rows in their order, and then the other records of the clusters that were divided.
  std::vector<std::uint32_t> listed;
  ClusterIds clusters;
  std::vector<float> confidence;
  std::vector<JoinedPair> links;  ///< Those that touch a listed record, the most probable first.
  std::vector<PairToAsk> review;
  std::vector<Drift> drift;
  std::size_t candidates = 0;
};

/// Its parts refer to each other, so it stays where it is made. The batch must outlive it.
class Addition {
 public:
  Addition(const Batch& batch, std::uint64_t seed, const OnProgress& progress);
  Addition(const Addition&) = delete;
  Addition& operator=(const Addition&) = delete;

  const Added& added() const { return added_; }
  const WorkingSet& set() const { return set_; }
  const Explainer& explainer() const { return *explainer_; }

 private:
  void list_records();
  void find_confidence(const RecordPairs& pairs, const Decision& decision);
  void add_links_of_starting_groups(const Decision& decision);

  const Batch& batch_;
  WorkingSet set_;
  std::unique_ptr<const PairScorer> scorer_;
  std::unique_ptr<const Explainer> explainer_;
  std::vector<bool> is_listed_;
  Added added_;
};

}  // namespace sameish::matching::records
