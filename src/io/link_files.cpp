#include "io/link_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "io/compression.hpp"
#include "io/rdf_reader.hpp"
#include "io/sssom.hpp"

namespace sameish {

namespace fs = std::filesystem;

namespace {

bool is_table(const fs::path& path, const Reading& reading) {
  const auto names_table = [](std::string_view name) {
    return std::ranges::count(split("tsv csv txt tab sssom", ' '), ascii_lower(name)) > 0;
  };
  const std::string extension = format_extension(path);
  if (rdf_format_named(extension) || fs::is_directory(path)) return false;
  return names_table(reading.format) ||
         (names_table(extension) && !rdf_format_named(reading.format));
}

NamedLinks links_in(KnowledgeGraph graph, const fs::path& path, Reading& reading) {
  NamedLinks result;
  std::size_t others = 0;
  NodeId other_predicate = kNone;
  for (const Triple& edge : graph.edges) {
    if (const auto link = link_of(edge)) {
      result.links.push_back(*link);
    } else if (++others == 1) {
      other_predicate = edge.predicate;
    }
  }
  if (others > 0 && !result.links.empty()) {
    reading.warn(fmt::format("{}: passed over {} whose predicate is not a link's, such as {}",
                             display_name(path), counted(others, "triple"),
                             graph.names[other_predicate]));
  }
  result.exact_match = std::ranges::count(graph.edges, term::exact_match, &Triple::predicate) >
                       std::ranges::count(graph.edges, term::same_as, &Triple::predicate);
  result.nodes = std::move(graph.names);
  normalise(result.links);
  return result;
}

}  // namespace

std::variant<NamedLinks, NamedLabels> read_links_or_labels(const fs::path& path, Reading& reading) {
  KnowledgeGraph graph;
  if (is_table(path, reading)) {
    TableReader table(path, reading);
    if (!table.next())
      refuse({display_name(path)}, "this file has no rows", "Check that it is the right file");
    const bool declared =
        ascii_lower(path.filename().string()).find(".sssom") != std::string::npos ||
        table.preamble().find("curie_map") != std::string::npos;
    if (!declared && !is_sssom(table)) return read_labels(table);
    read_sssom(table, graph);
  } else {
    read_rdf(path, reading, graph);
  }
  return links_in(std::move(graph), path, reading);
}

NamedLinks read_links(const fs::path& path, Reading& reading) {
  auto content = read_links_or_labels(path, reading);
  auto* found = std::get_if<NamedLinks>(&content);
  if (found == nullptr || found->links.empty()) {
    refuse({display_name(path)}, "this file holds no link",
           "Give RDF or SSSOM that uses owl:sameAs, or skos:exactMatch, closeMatch, relatedMatch, "
           "related, broadMatch or narrowMatch");
  }
  return std::move(*found);
}

}  // namespace sameish
