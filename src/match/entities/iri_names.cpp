#include "match/entities/iri_names.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/strings.hpp"
#include "text/identifiers.hpp"
#include "text/language.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching {
namespace {

/// A name may have a colon, and the end of an IRI a slash.
std::string end_of_iri(std::string_view iri) {
  iri = iri.substr(0, iri.find_last_not_of("/#") + 1);
  const std::size_t cut = iri.find_last_of("/#");
  return percent_decoded(cut == iri.npos ? local_name(iri) : iri.substr(cut + 1));
}

/// The same for "person7" and "person12".
std::string without_digits(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return text::is_digit(letter); });
  return text;
}

data::NodeId add_predicate(std::string_view iri, Entities& entities) {
  const data::NodeId predicate = entities.graph.names.intern(iri);
  entities.node_sources.resize(entities.graph.names.size(), kNone);
  entities.kinds.resize(entities.graph.names.size());
  return predicate;
}

}  // namespace

std::string words_of_iri(std::string_view iri) {
  const std::string end = end_of_iri(iri);
  return text::is_opaque(end) ? "" : text::spaced_words(end);
}

std::size_t add_iri_names(IriNames wanted, Entities& entities) {
  /// A series of names, such as the years of a cup, is a small part of its source. One stem with a
  /// serial number is a large part: most sources have fewer classes than this.
  constexpr std::size_t kMostStems = 20;
  if (wanted == IriNames::no) return 0;
  data::KnowledgeGraph& graph = entities.graph;
  std::vector<bool> is_named(graph.names.size());
  if (wanted == IriNames::where_unlabelled) {
    const std::vector<std::uint32_t> labels = data::label_of_each_node(graph);
    for (const data::NodeId node : entities.targets) is_named[node] = labels[node] != kNone;
  }
  for (const data::RecordTable& table : entities.tables) {
    for (const data::NodeId row : table.rows) is_named[row] = true;
  }

  std::vector<std::pair<data::NodeId, std::string>> names;
  std::vector<std::unordered_map<std::string, std::size_t>> stems(entities.sources + 1);
  std::vector<std::size_t> sizes(entities.sources + 1);
  std::vector<std::size_t> opaque(entities.sources + 1);
  std::vector<std::size_t> wordy(entities.sources + 1);
  const auto source_of = [&](data::NodeId node) {
    return std::min<std::size_t>(entities.node_sources[node], entities.sources);
  };
  for (const data::NodeId node : entities.targets) {
    ++sizes[source_of(node)];
    if (is_named[node]) continue;
    std::string name = end_of_iri(graph.names[node]);
    if (text::is_opaque(name)) {
      ++opaque[source_of(node)];
      continue;
    }
    ++wordy[source_of(node)];
    if (std::string stem = without_digits(name); stem != name) ++stems[source_of(node)][stem];
    names.emplace_back(node, std::move(name));
  }
  std::erase_if(names, [&](const auto& entry) {
    const std::size_t source = source_of(entry.first);
    const auto stem = stems[source].find(without_digits(entry.second));
    // Among random codes, a few look like words by chance.
    return opaque[source] > kMostStems * wordy[source] ||
           (stem != stems[source].end() && stem->first != entry.second &&
            stem->second > std::max<std::size_t>(1, sizes[source] / kMostStems));
  });
  if (names.empty()) return 0;

  const data::NodeId predicate = add_predicate(kIriName, entities);
  for (const auto& [node, name] : names) {
    graph.attributes.push_back(
        {node, predicate, graph.intern_literal({text::spaced_words(name), {}, {}})});
  }
  return names.size();
}

void add_romanised_names(Entities& entities) {
  data::KnowledgeGraph& graph = entities.graph;
  const std::vector<std::uint32_t> labels = data::label_of_each_node(graph);
  const data::NodeId predicate = add_predicate(kRomanised, entities);
  for (const data::NodeId node : entities.targets) {
    if (labels[node] == kNone) continue;
    const std::string name = text::romanised(graph.literal(labels[node]).text);
    if (!name.empty())
      graph.attributes.push_back({node, predicate, graph.intern_literal({name, "und-Latn", {}})});
  }
}

}  // namespace sameish::matching
