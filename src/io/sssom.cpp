#include "io/sssom.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "io/table_writer.hpp"
#include "sameish/run.hpp"

namespace sameish {
namespace {

constexpr StandardPrefix kSemapv{"semapv", "https://w3id.org/semapv/vocab/"};

using PrefixMap = std::map<std::string, std::string, std::less<>>;

PrefixMap read_curie_map(const TableReader& table) {
  PrefixMap prefixes;
  for (const auto& [name, iri] : kStandardPrefixes) prefixes.emplace(name, iri);
  try {
    const YAML::Node header = YAML::Load(table.preamble());
    if (!header.IsMap()) return prefixes;
    for (const auto& entry : header["curie_map"]) {
      prefixes[entry.first.as<std::string>()] = entry.second.as<std::string>();
    }
  } catch (const YAML::Exception& error) {
    refuse({table.place().file, static_cast<std::size_t>(error.mark.line + 1)},
           fmt::format("the SSSOM header is not valid YAML ({})", error.msg),
           "Correct the lines that start with #");
  }
  return prefixes;
}

/// Gives each namespace a prefix: the sources' own where that is free, or else a numbered one.
class Abbreviator {
 public:
  explicit Abbreviator(const KnowledgeGraph& graph) {
    std::set<std::string_view> taken{"sssom"};
    const auto offer = [&](std::string_view name, std::string_view iri) {
      if (!name.empty() && !name.starts_with("ns") && taken.insert(name).second)
        known_.emplace(iri, name);
    };
    for (const auto& [name, iri] : kStandardPrefixes) offer(name, iri);
    offer(kSemapv.name, kSemapv.iri);
    for (const auto& [name, iri] : graph.prefixes) offer(name, iri);
  }

  std::string curie(std::string_view iri) {
    const std::string_view local = local_name(iri.substr(0, iri.find_last_not_of("/#:") + 1));
    const std::string_view space =
        iri.substr(0, static_cast<std::size_t>(local.data() - iri.data()));
    auto found = known_.find(space);
    if (found == known_.end())
      found = known_.emplace(space, fmt::format("ns{}", ++numbered_)).first;
    used_.emplace(found->second, found->first);
    return fmt::format("{}:{}", found->second, iri.substr(space.size()));
  }

  const PrefixMap& used() const { return used_; }

 private:
  PrefixMap known_;  ///< By namespace.
  PrefixMap used_;   ///< By prefix.
  std::size_t numbered_ = 0;
};

/// English or untagged labels come first, and among equals the first in byte order.
std::vector<std::uint32_t> label_of_each_node(const KnowledgeGraph& graph) {
  const auto rank = [&](std::uint32_t id) {
    const Literal label = graph.literal(id);
    return std::pair(!label.language.empty() && !label.language.starts_with("en"), label.text);
  };
  std::vector<std::uint32_t> labels(graph.names.size(), kNone);
  for (const auto& [node, predicate, value] : graph.attributes) {
    if (predicate == term::label && (labels[node] == kNone || rank(value) < rank(labels[node])))
      labels[node] = value;
  }
  return labels;
}

std::string yaml_header(const PrefixMap& prefixes, std::uint64_t content_hash) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "curie_map" << YAML::BeginMap;
  for (const auto& [name, iri] : prefixes)
    yaml << YAML::DoubleQuoted << name << YAML::DoubleQuoted << iri;
  yaml << YAML::EndMap;
  yaml << "mapping_set_id" << fmt::format("https://w3id.org/sssom/mappings/{:016x}", content_hash);
  yaml << "license"
       << "https://w3id.org/sssom/license/unspecified";
  yaml << "mapping_tool"
       << "sameish";
  yaml << "mapping_tool_version" << YAML::DoubleQuoted << std::string(version());
  yaml << YAML::EndMap;
  return yaml.c_str();
}

}  // namespace

bool is_sssom(const TableReader& table) {
  return table.find({"subject_id"}) && table.find({"predicate_id"}) && table.find({"object_id"});
}

void read_sssom(TableReader& table, KnowledgeGraph& graph) {
  const Place start = table.place();
  while (!is_sssom(table)) {
    if (!table.next())
      refuse(start, "no row names the SSSOM columns",
             "Add a header with subject_id, predicate_id and object_id");
  }
  const PrefixMap prefixes = read_curie_map(table);
  const auto node_in = [&](std::size_t column) {
    const std::string_view curie = trimmed(table.cell(column));
    const std::string_view prefix = curie.substr(0, curie.find(':'));
    if (const auto found = prefixes.find(prefix); found != prefixes.end() && prefix != curie) {
      return graph.names.intern(found->second + std::string(curie.substr(prefix.size() + 1)));
    }
    if (!curie.substr(prefix.size()).starts_with("://") && prefix != "urn") {
      refuse(table.place(),
             fmt::format("'{}' is neither an IRI nor a CURIE with a known prefix", curie),
             "Add its prefix to curie_map in the file's header");
    }
    return graph.names.intern(curie);
  };
  const std::size_t subject = table.find({"subject_id"}).value();
  const std::size_t predicate = table.find({"predicate_id"}).value();
  const std::size_t object = table.find({"object_id"}).value();
  const auto modifier = table.find({"predicate_modifier"});
  while (table.next()) {
    if (modifier && ascii_lower(table.cell(*modifier)) == "not") continue;
    graph.edges.push_back({node_in(subject), node_in(predicate), node_in(object)});
  }
}

void write_sssom(const std::filesystem::path& path, const KnowledgeGraph& graph,
                 std::span<const Mapping> mappings) {
  // The header comes first and lists the prefixes, so the names are abbreviated twice.
  Abbreviator abbreviator(graph);
  const auto curie = [&](NodeId node) { return abbreviator.curie(graph.names[node]); };
  const std::string justification =
      abbreviator.curie(fmt::format("{}SemanticSimilarityThresholdMatching", kSemapv.iri));
  std::uint64_t content_hash = 0;
  for (const auto& [link, confidence] : mappings) {
    for (const NodeId node : {link.subject, link.predicate, link.object}) {
      curie(node);
      content_hash =
          XXH3_64bits_withSeed(graph.names[node].data(), graph.names[node].size(), content_hash);
    }
  }

  const std::vector<std::uint32_t> labels = label_of_each_node(graph);
  const auto label = [&](NodeId node) {
    // SSSOM tools read a line at a time, so a label is kept on one.
    std::string text(labels[node] == kNone ? "" : graph.literal(labels[node]).text);
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
  };
  TableWriter table(path);
  table.comment(yaml_header(abbreviator.used(), content_hash));
  table.row({"subject_id", "subject_label", "predicate_id", "object_id", "object_label",
             "mapping_justification", "confidence"});
  for (const auto& [link, confidence] : mappings) {
    table.row({curie(link.subject), label(link.subject), curie(link.predicate), curie(link.object),
               label(link.object), justification, fmt::format("{:.3f}", confidence)});
  }
  table.commit();
}

}  // namespace sameish
