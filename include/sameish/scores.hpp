#pragma once

#include <cstddef>

namespace sameish {

/// How well clusters agree with gold ones. Each is 1 for full agreement.
struct ClusterScores {
  double acc = 0;     ///< Accuracy under the best one-to-one pairing of clusters.
  double ari = 0;     ///< Adjusted Rand index.
  double nmi = 0;     ///< Mutual information over the mean of the two entropies.
  double ami = 0;     ///< The same, adjusted for chance.
  double purity = 0;  ///< The share of nodes in their cluster's commonest gold cluster.
};

/// How well links agree with gold ones.
struct LinkScores {
  std::size_t judged = 0;
  std::size_t correct = 0;
  std::size_t gold = 0;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

}  // namespace sameish
