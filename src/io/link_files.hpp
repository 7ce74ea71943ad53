#pragma once

#include <filesystem>
#include <variant>
#include <vector>

#include "graph/links.hpp"
#include "io/label_table.hpp"
#include "io/reading.hpp"

namespace sameish {

struct NamedLinks {
  NameTable nodes;
  std::vector<Link> links;   ///< Normalised.
  bool exact_match = false;  ///< Whether skos:exactMatch was commoner than owl:sameAs.
};

/// Reads RDF or SSSOM as links, and any other table as labels.
std::variant<NamedLinks, NamedLabels> read_links_or_labels(const std::filesystem::path& path,
                                                           Reading& reading);

/// Refuses a file that holds no link.
NamedLinks read_links(const std::filesystem::path& path, Reading& reading);

}  // namespace sameish
