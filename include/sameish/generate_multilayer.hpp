#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "sameish/run.hpp"

namespace sameish {

enum class MultilayerModel {
  blocks,   ///< Networks from a stochastic block model, in edges.tsv.
  gaussian  ///< Clouds of points in the plane from Gaussian mixtures, in view1.tsv, view2.tsv...
};

struct MultilayerOptions {
  MultilayerModel model = MultilayerModel::blocks;
  std::size_t nodes = 0;  ///< 0 gives 1,000 for `blocks`, and 50 for `gaussian`.
  std::size_t clusters = 5;
  std::size_t layers = 3;
  std::size_t noise_layers = 0;  ///< Further layers, which know nothing of the clusters.
  double degree = 20;            ///< For `blocks`: the mean number of a node's edges in one layer.
  /// For `blocks`: the share of edges that ignore the clusters. Raising it makes the task harder.
  double mixing = 0.6;
  std::filesystem::path output;  ///< A folder, which also gets the answer in labels.tsv.
};

struct MultilayerResult {
  std::size_t nodes = 0;
  std::size_t edges = 0;  ///< Rows of edges.tsv. A few repeat.
  std::vector<std::string> files;
  std::string summary_json;
};

MultilayerResult generate_multilayer(const MultilayerOptions& options,
                                     const RunOptions& run_options = {});

}  // namespace sameish
