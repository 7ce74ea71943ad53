#pragma once

#include <filesystem>
#include <vector>

#include "graph/knowledge_graph.hpp"
#include "io/rdf_format.hpp"
#include "io/reading.hpp"

namespace sameish {

/// Adds the triples of a file, of standard input ("-"), or of every RDF file below a folder.
/// Returns the format of each file.
std::vector<RdfFormat> read_rdf(const std::filesystem::path& path, Reading& reading,
                                KnowledgeGraph& graph);

}  // namespace sameish
