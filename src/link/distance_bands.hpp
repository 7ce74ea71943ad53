// Names a pair's relation from its distance alone. Held-out pairs are sorted into bands of
// distance, and a band gives the relation that is commonest among them.
#pragma once

#include <optional>
#include <vector>

#include "sameish/relation.hpp"

namespace sameish {

/// A pair whose truth is known, though the model did not learn it.
struct JudgedPair {
  float distance;
  std::optional<Relation> relation;  ///< None if no link joins the two.
  bool same_cluster;
};

struct DistanceBand {
  float farthest;  ///< Infinite in the last band.
  Relation relation;
  float share;               ///< Of the band's pairs that have this relation.
  float same_cluster_share;  ///< Of those that known links put in one cluster.
};

class DistanceBands {
 public:
  /// `fallback` is the relation of a band in which no pair has one.
  DistanceBands(std::vector<JudgedPair> pairs, Relation fallback);

  const DistanceBand& at(float distance) const;
  const std::vector<DistanceBand>& all() const { return bands_; }

 private:
  std::vector<DistanceBand> bands_;
};

/// The share of hits, by Laplace's rule, which keeps few trials from giving 0 or 1.
inline float smoothed_share(std::size_t hits, std::size_t trials) {
  return static_cast<float>(hits + 1) / static_cast<float>(trials + 2);
}

}  // namespace sameish
