#include "sameish/inspect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "graph/classes.hpp"
#include "graph/links.hpp"
#include "graph/predicate_tables.hpp"
#include "io/alignment.hpp"
#include "io/layer_reader.hpp"
#include "io/rdf_reader.hpp"
#include "jobs/run.hpp"

namespace sameish {
namespace {

std::vector<NamedCount> count_nodes(const KnowledgeGraph& graph) {
  std::vector<bool> used(graph.names.size());
  for (const Triple& edge : graph.edges) used[edge.subject] = used[edge.object] = true;
  for (const Triple& fact : graph.attributes) used[fact.subject] = true;
  std::size_t nodes = 0;
  std::size_t blanks = 0;
  for (NodeId node = 0; node < used.size(); ++node) {
    if (!used[node]) continue;
    ++nodes;
    if (is_blank(graph.names[node])) ++blanks;
  }
  return {{"nodes", nodes}, {"blank nodes", blanks}};
}

CountList count_predicates(const NameTable& names, const PredicateTables& edges,
                           const PredicateTables& attributes) {
  std::map<NodeId, std::size_t> uses;
  for (const PredicateTables* tables : {&edges, &attributes}) {
    for (const auto& [predicate, pairs] : *tables) uses[predicate] += pairs.size();
  }
  CountList list{"predicates", {}};
  for (const auto& [predicate, count] : uses)
    list.items.push_back({std::string(names[predicate]), count});
  std::ranges::stable_sort(list.items, std::greater(), &NamedCount::count);
  return list;
}

CountList count_terms(std::string title, const PredicateTables& edges,
                      std::initializer_list<NodeId> terms) {
  CountList list{std::move(title), {}};
  for (const NodeId id : terms) {
    const auto is_symmetry = [](Pair pair) { return second_of(pair) == term::symmetric_property; };
    const std::size_t count = id == term::symmetric_property
                                  ? static_cast<std::size_t>(std::ranges::count_if(
                                        pairs_of(edges, term::type), is_symmetry))
                                  : pairs_of(edges, id).size();
    if (count > 0) list.items.push_back({std::string(local_name(kTermIris[id])), count});
  }
  return list;
}

CountList count_links(const PredicateTables& edges) {
  return count_terms("links", edges,
                     {term::same_as, term::exact_match, term::close_match, term::related_match,
                      term::related, term::broad_match, term::narrow_match});
}

FileContents describe(const std::filesystem::path& path, std::string format,
                      std::span<const Mapping> mappings) {
  std::vector<Triple> links;
  for (const Mapping& mapping : mappings) {
    if (!mapping.rejected) links.push_back(mapping.link);
  }
  return {path,
          std::move(format),
          {{"mappings", mappings.size()}, {"rejected", mappings.size() - links.size()}},
          {count_links(tables_of(links))}};
}

FileContents inspect_sssom(const std::filesystem::path& path, Reading& reading) {
  KnowledgeGraph graph;
  TableReader table(path, reading);
  table.next();
  return describe(path, "SSSOM", read_sssom(table, graph));
}

FileContents inspect_rdf(const std::filesystem::path& path, Reading& reading) {
  KnowledgeGraph graph;
  std::set<std::string_view> formats;
  for (const RdfFormat format : read_rdf(path, reading, graph)) formats.insert(to_string(format));
  if (const auto cells = take_alignment_cells(graph, display_name(path), reading); !cells.empty())
    return describe(path, "Alignment", cells);
  const PredicateTables edges = tables_of(graph.edges);
  const PredicateTables attributes = tables_of(graph.attributes);

  FileContents file{path, fmt::to_string(fmt::join(formats, ", ")), count_nodes(graph), {}};
  file.counts.insert(file.counts.begin(),
                     {{"triples", triple_count(edges) + triple_count(attributes)},
                      {"edges", triple_count(edges)},
                      {"literals", triple_count(attributes)}});
  CountList classes{"classes", {}};
  for (const auto& [node, count] : commonest_classes(graph))
    classes.items.push_back({std::string(graph.names[node]), count});
  file.lists = {std::move(classes), count_predicates(graph.names, edges, attributes),
                count_terms("axioms", edges,
                            {term::sub_class_of, term::equivalent_class, term::sub_property_of,
                             term::inverse_of, term::symmetric_property}),
                count_links(edges)};
  return file;
}

/// Edges are counted as `cluster` sees them: undirected, each once.
FileContents describe(const std::filesystem::path& path, Network network) {
  const std::size_t nodes = network.nodes.size();
  CountList layers{"layers", {}};
  std::size_t listed = network.self_loops;
  std::size_t edges = 0;
  for (EdgeLayer& layer : network.layers) {
    listed += layer.edges.size();
    const SparseMatrix graph =
        undirected_graph(std::move(layer.edges), indices_below(nodes), nodes);
    layers.items.push_back({layer.name, graph.entries.size() / 2});
    edges += layers.items.back().count;
  }
  return {path,
          network.format,
          {{"nodes", nodes},
           {"layers", layers.items.size()},
           {"edges", edges},
           {"edges as listed", listed},
           {"self-loops", network.self_loops}},
          {std::move(layers)}};
}

FileContents describe(const std::filesystem::path& path, const std::vector<FeatureTable>& views) {
  if (views.size() != 1) {
    CountList rows{"rows", {}};
    CountList columns{"columns", {}};
    for (const FeatureTable& view : views) {
      rows.items.push_back({view.name, view.values.rows()});
      columns.items.push_back({view.name, view.columns});
    }
    return {path, "MATLAB", {{"matrices", views.size()}}, {rows, columns}};
  }
  const FeatureTable& view = views.front();
  const auto empty = static_cast<std::size_t>(std::ranges::count_if(
      view.values.entries, [](const SparseEntry& entry) { return std::isnan(entry.value); }));
  return {path,
          view.format,
          {{"rows", view.values.rows()},
           {"named rows", view.numbered ? 0 : view.values.rows()},
           {"columns", view.columns},
           {"non-zero cells", view.values.entries.size() - empty},
           {"empty cells", empty}},
          {}};
}

FileContents inspect_file(const std::filesystem::path& path, const LayoutOptions& layout,
                          Reading& reading) {
  if (is_named_sssom(path)) return inspect_sssom(path, reading);
  if (!is_layer_file(path, reading)) return inspect_rdf(path, reading);
  return std::visit(
      [&](auto&& content) { return describe(path, std::forward<decltype(content)>(content)); },
      read_network_or_views(path, layout, reading));
}

Json to_json(const FileContents& file) {
  Json json{{"path", file.path.string()}, {"format", file.format}};
  for (const auto& [name, count] : file.counts) json["counts"][name] = count;
  for (const auto& [title, items] : file.lists) {
    Json& list = json[title] = Json::array();
    for (const auto& [name, count] : items) list.push_back({{"name", name}, {"count", count}});
  }
  return json;
}

}  // namespace

InspectResult inspect(const InspectOptions& options, const RunOptions& run_options) {
  return run_job("inspect", run_options, [&](Run& run) {
    InspectResult result;
    Json contents = Json::array();
    run.timed("read", [&] {
      for (const auto& path : without_name_files(options.files)) {
        result.files.push_back(inspect_file(path, options.layout, run.reading()));
      }
      for (const auto& path : options.views) {
        result.files.push_back(describe(path, read_views(path, options.layout, run.reading())));
      }
    });
    if (result.files.empty()) refuse("there is nothing to inspect", "Name a file");
    for (const FileContents& file : result.files) contents.push_back(to_json(file));
    result.summary_json = run.finish(Json::object(), {{"contents", contents}});
    return result;
  });
}

}  // namespace sameish
