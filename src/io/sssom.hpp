// SSSOM 1.0 tables: links between CURIEs, under a YAML header that expands them.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "graph/knowledge_graph.hpp"
#include "io/table_reader.hpp"

namespace sameish {

bool is_named_sssom(const std::filesystem::path& path);

struct Mapping {
  Triple link;
  float confidence;
  std::string reason;
  bool rejected = false;  ///< Its predicate_modifier is Not.
};

/// Looks for the header from the present row on, and reads the mappings below it. Their names and
/// labels go to `graph`.
std::vector<Mapping> read_sssom(TableReader& table, KnowledgeGraph& graph);

/// `method` is a term of SEMAPV, the vocabulary of justifications.
void write_sssom(const std::filesystem::path& path, const KnowledgeGraph& graph,
                 std::span<const Mapping> mappings, std::string_view method = "CompositeMatching");

}  // namespace sameish
