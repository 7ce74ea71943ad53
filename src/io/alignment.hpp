// The Alignment format of the OAEI: RDF/XML in which each link is a cell.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "io/reading.hpp"
#include "io/sssom.hpp"

namespace sameish {

/// If the graph is an alignment, returns its cells and drops its triples.
std::vector<Mapping> take_alignment_cells(KnowledgeGraph& graph, std::string_view file,
                                          Reading& reading);

/// sameAs is written =, broadMatch <, and the other relations as their IRIs.
void write_alignment(const std::filesystem::path& path, const NameTable& names,
                     std::span<const Mapping> mappings);

}  // namespace sameish
