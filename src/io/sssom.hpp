// SSSOM 1.0 tables: links between CURIEs, under a YAML header that expands them.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "graph/knowledge_graph.hpp"
#include "io/table_reader.hpp"

namespace sameish {

/// Whether the row that `table` is at is an SSSOM header.
bool is_sssom(const TableReader& table);

/// Looks for that header from the present row on, and adds a triple for each mapping below it,
/// except negated ones.
void read_sssom(TableReader& table, KnowledgeGraph& graph);

struct Mapping {
  Triple link;
  float confidence;
};

/// Nodes are labelled from the graph's rdfs:label triples.
void write_sssom(const std::filesystem::path& path, const KnowledgeGraph& graph,
                 std::span<const Mapping> mappings);

}  // namespace sameish
