#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/progress.hpp"
#include "core/sort.hpp"
#include "graph/knowledge_graph.hpp"
#include "io/output_file.hpp"

namespace sameish {

/// Writes N-Triples, which is also valid N-Quads, Turtle and TriG. Nodes are given by name.
class NTriplesWriter {
 public:
  explicit NTriplesWriter(const std::filesystem::path& path) : file_(path) {}

  void write(std::string_view subject, std::string_view predicate, std::string_view object);
  void write(std::string_view subject, std::string_view predicate, const Literal& object);
  void write(const NameTable& names, const Triple& edge) {
    write(names[edge.subject], names[edge.predicate], names[edge.object]);
  }
  /// The triples of one predicate, on all threads.
  void write_edges(const KnowledgeGraph& graph, NodeId predicate, std::span<const Pair> pairs,
                   const OnProgress& progress);
  void write_attributes(const KnowledgeGraph& graph, NodeId predicate, std::span<const Pair> pairs,
                        const OnProgress& progress);
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  std::string line_;
};

}  // namespace sameish
