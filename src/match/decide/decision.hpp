// Decides which items are the same: the clusters, the links that they stand for, and how sure each
// item is of its place.
#pragma once

#include <span>
#include <vector>

#include "match/decide/estimate.hpp"
#include "match/decide/scored_pairs.hpp"

namespace sameish::matching {

struct Decision {
  std::vector<bool> asked;  ///< By item: whether its links are sought.
  double threshold = 0;
  Labels start;               ///< The groups before any merge.
  std::vector<Merge> merges;  ///< By falling probability, also some below the threshold.
  Labels clusters;            ///< At the threshold, in order of first appearance.
  std::vector<float> surest;  ///< By item: the probability of its surest merge; 1 in a known group.

  std::span<const Merge> made() const { return merges_from(merges, threshold); }
  bool is_linked(std::uint32_t item) const { return surest[item] > 0 && surest[item] >= threshold; }
  Labels clusters_at(double least) const;
};

/// Clusters that hold no item that is `asked` stay as they start.
Decision decide(const ScoredPairs& pairs, std::vector<bool> asked, double threshold);

struct JoinedPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  float probability = 0;
  /// Whether the pair would not be a link alone, and follows from the rest of its cluster.
  bool implied = false;

  /// The pair is as sure as the merge that joined it, less up to half of the way to even odds if it
  /// is improbable `alone`. So a cluster's links are all written, and the implied ones stand out.
  void weigh(float alone);
};

struct JoinedPairs {
  std::vector<JoinedPair> links;  ///< Those with an asked end, in the order of their merges.
  /// Of each cluster: the mean probability of its pairs, each judged alone. 1 for a single item.
  std::vector<float> coherence;
  std::vector<Tally> tallies;  ///< Also of the pairs that fall short of the threshold.
};

/// The pairs that the merges join, with at most `links_per_item` each; 0 for no limit.
JoinedPairs joined_pairs(const ScoredPairs& pairs, const Decision& decision,
                         std::size_t links_per_item = 0);

/// By item: of a member, the probability of its surest merge; of one that is alone, that its best
/// candidate is wrong.
std::vector<float> confidence_of_items(const ScoredPairs& pairs, const Decision& decision);

/// The tallies of the merges below the threshold, and the links to expect in no merge at all.
Findings unmade_links(const ScoredPairs& pairs, const Decision& decision);

}  // namespace sameish::matching
