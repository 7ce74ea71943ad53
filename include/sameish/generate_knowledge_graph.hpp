#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "sameish/run.hpp"

namespace sameish {

struct GenerateKnowledgeGraphOptions {
  /// 1 gives about 12 million nodes, 43 million edges and 50,000 targets. All grow in proportion.
  double scale = 0.01;
  std::filesystem::path output;  ///< The folder for graph.nt.zst and links.nt.zst.
};

struct GeneratedKnowledgeGraph {
  std::string target_class;
  std::size_t targets = 0;
  std::size_t edges = 0;
  std::size_t labels = 0;
  std::size_t links = 0;
  std::string summary_json;
};

/// Writes a graph of reified relationships, and the true links between them.
GeneratedKnowledgeGraph generate_knowledge_graph(const GenerateKnowledgeGraphOptions& options,
                                                 const RunOptions& run_options = {});

}  // namespace sameish
