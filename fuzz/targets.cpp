#include "targets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "io/layer_formats.hpp"
#include "io/layer_reader.hpp"
#include "io/links/alignment.hpp"
#include "io/links/link_files.hpp"
#include "io/rdf/rdf_reader.hpp"
#include "io/tables/name_list.hpp"
#include "io/tables/record_table.hpp"
#include "model_target.hpp"

namespace sameish {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// A file in memory, valid until the next call.
std::filesystem::path file_of(std::string_view bytes) {
  static const int descriptor = memfd_create("input", MFD_CLOEXEC);
  expect(ftruncate(descriptor, 0) == 0 &&
             pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
         "the input cannot be stored");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

io::Reading reading_as(std::string_view format) {
  io::Reading reading;
  reading.format = format;
  return reading;
}

/// Returns the sum over the readers that accept the input, and throws if none does.
std::size_t read_each_way(std::initializer_list<std::function<std::size_t()>> readers) {
  std::size_t items = 0;
  std::size_t refusals = 0;
  for (const auto& reader : readers) {
    try {
      items += reader();
    } catch (const InputError&) {
      if (++refusals == readers.size()) throw;
    }
  }
  return items;
}

std::size_t checked(const data::Network& network) {
  std::size_t edges = 0;
  for (const data::EdgeLayer& layer : network.layers) {
    edges += layer.edges.size();
    for (const auto& [from, to, weight] : layer.edges) {
      expect(std::max(from, to) < network.nodes.size() && from != to, "an edge has a bad end");
      expect(weight > 0 && std::isfinite(weight), "an edge has a bad weight");
    }
  }
  return edges;
}

std::size_t checked(const std::vector<data::FeatureTable>& views) {
  std::size_t cells = 0;
  for (const data::FeatureTable& view : views) {
    cells += view.values.entries.size();
    expect(view.nodes.size() == view.values.rows(), "rows and names differ in number");
    for (const auto& [column, value] : view.values.entries)
      expect(column < view.columns && !std::isinf(value), "a cell is bad");
  }
  return cells;
}

std::size_t checked(const data::KnowledgeGraph& graph) {
  for (const auto& [subject, predicate, object] : graph.edges)
    expect(std::max({subject, predicate, object}) < graph.names.size(), "a node has no name");
  for (const data::Triple& fact : graph.attributes)
    expect(fact.object < graph.literals.size(), "a literal has no text");
  return graph.edges.size() + graph.attributes.size();
}

std::size_t read_layers(std::string_view bytes, std::string_view format) {
  io::Reading reading = reading_as(format);
  return std::visit([](const auto& content) { return checked(content); },
                    io::read_network_or_views(file_of(bytes), {}, reading));
}

/// A size that is large but allowed costs the fuzzer seconds, and shows it nothing new.
std::size_t read_sized_layers(std::string_view bytes, std::string_view format) {
  constexpr std::size_t kLarge = 10'000;
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    std::size_t number = 0;
    at = std::max(at + 1, std::from_chars(at, end, number).ptr);
    if (number > kLarge && number <= io::kLargestSide) return 0;
  }
  return read_layers(bytes, format);
}

std::size_t read_layer_table(std::string_view bytes) {
  io::Reading reading = reading_as("csv");
  LayoutOptions turned;
  turned.transpose = true;
  return read_each_way({[&] { return read_layers(bytes, "csv"); },
                        [&] { return checked(io::read_views(file_of(bytes), {}, reading)); },
                        [&] { return checked(io::read_views(file_of(bytes), turned, reading)); }});
}

std::size_t read_link_or_label_table(std::string_view bytes) {
  data::KnowledgeGraph graph;
  graph.prefixes = {{"x", "urn:x:"}};
  for (const char* name : {"urn:x:a", "urn:x:b", "file:a.csv#1", "file:a.csv#2", "file:b.csv#1"})
    graph.names.intern(name);
  const io::NodeSpellings nodes(graph.names, &graph);
  io::Reading reading = reading_as("csv");
  const auto content = io::read_links_or_labels(file_of(bytes), reading, &nodes);
  if (const auto* labels = std::get_if<io::NamedLabels>(&content)) {
    expect(labels->labels.size() == labels->nodes.size(), "a node has no label");
    return labels->labels.size();
  }
  const auto& found = std::get<io::NamedLinks>(content);
  for (const data::Link& link : found.links)
    expect(std::max(link.from, link.to) < found.nodes.size(), "a link's end has no name");
  return found.links.size();
}

std::size_t read_source_table(std::string_view bytes) {
  const std::filesystem::path path = file_of(bytes);
  io::Reading reading;
  data::KnowledgeGraph graph;
  return read_each_way(
      {[&] { return io::read_records(path, "t.csv", {}, reading, graph.names).rows.size(); },
       [&] {
         io::read_triple_table(path, "t.tsv", reading, graph);
         return checked(graph);
       },
       [&] { return io::read_name_list(path, reading).size(); }});
}

std::size_t read_graph(std::string_view bytes, std::string_view format) {
  io::Reading reading = reading_as(format);
  data::KnowledgeGraph graph;
  io::read_rdf(file_of(bytes), reading, graph);
  return checked(graph);
}

std::size_t read_rdf_text(std::string_view bytes) {
  return read_each_way(
      {[&] { return read_graph(bytes, "trig"); }, [&] { return read_graph(bytes, "ntriples"); }});
}

std::size_t read_rdf_xml(std::string_view bytes) {
  io::Reading reading = reading_as("rdfxml");
  data::KnowledgeGraph graph;
  io::read_rdf(file_of(bytes), reading, graph);
  const std::size_t triples = checked(graph);
  return triples + io::take_alignment_cells(graph, "a.rdf", reading).size();
}

constexpr std::array<FuzzTarget, 15> kTargets{{
    {"gexf", [](std::string_view bytes) { return read_layers(bytes, "gexf"); }},
    {"gml", [](std::string_view bytes) { return read_layers(bytes, "gml"); }},
    {"graphml", [](std::string_view bytes) { return read_layers(bytes, "graphml"); }},
    {"layer_table", read_layer_table},
    {"link_table", read_link_or_label_table},
    {"matrix_market", [](std::string_view bytes) { return read_sized_layers(bytes, "mtx"); }},
    {"model", apply_model},
    {"mpx", [](std::string_view bytes) { return read_layers(bytes, "mpx"); }},
    {"npy", [](std::string_view bytes) { return read_sized_layers(bytes, "npy"); }},
    {"obo", [](std::string_view bytes) { return read_graph(bytes, "obo"); }},
    {"owl_xml", [](std::string_view bytes) { return read_graph(bytes, "owlxml"); }},
    {"pajek", [](std::string_view bytes) { return read_sized_layers(bytes, "net"); }},
    {"rdf_text", read_rdf_text},
    {"rdf_xml", read_rdf_xml},
    {"source_table", read_source_table},
}};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace sameish
