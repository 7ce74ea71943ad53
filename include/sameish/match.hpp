#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sameish/matching_inputs.hpp"
#include "sameish/relation.hpp"
#include "sameish/rgcn_options.hpp"
#include "sameish/rules.hpp"
#include "sameish/run.hpp"

namespace sameish {

enum class MatchMethod {
  automatic,  ///< The best that this release has, which is `rgcn`.
  rgcn,
};

struct MatchOptions {
  MatchingInputs inputs;
  MatchMethod method = MatchMethod::automatic;
  Rules rules;
  /// Clusters are sameAs groups, widened along these relations. The R-GCN learns those clusters.
  std::vector<Relation> cluster_by;
  /// Only links of these relations are kept.
  std::vector<Relation> relations{kRelations.begin(), kRelations.end()};
  /// Each node is linked to at most this many of the nearest members of its cluster.
  std::size_t links_per_node = 10;
  RgcnOptions model;
  /// The result folder. If it is empty, nothing is written.
  std::filesystem::path output;
};

struct NewLink {
  std::uint32_t from = 0;  ///< A place in `MatchResult::nodes`.
  std::uint32_t to = 0;
  Relation relation = Relation::same_as;
  float confidence = 0;
};

struct MatchResult {
  std::vector<std::string> nodes;         ///< The targets.
  std::vector<std::uint32_t> clusters;    ///< Of each node, from 0.
  std::vector<float> cluster_confidence;  ///< Of each node.
  std::vector<float> embedding;           ///< A row for each node, of the model's width.
  std::vector<NewLink> links;             ///< The most confident first.
  std::size_t known_links = 0;
  /// The F1 of the cluster partners that held-out nodes were given.
  double validation_f1 = 0;
  std::string summary_json;
};

/// Learns from the known links, clusters all targets, and proposes the links that are missing.
MatchResult match(const MatchOptions& options, const RunOptions& run_options = {});

}  // namespace sameish
