#include "data/knowledge_graph.hpp"

#include <algorithm>

#include "core/strings.hpp"

namespace sameish::data {

KnowledgeGraph::KnowledgeGraph() {
  for (const std::string_view iri : kTermIris) names.intern(iri);
}

// A packed literal is its text, a NUL, and then '@' and the language, or the datatype.
std::uint32_t KnowledgeGraph::intern_literal(const Literal& value) {
  thread_local std::string packed;
  packed.assign(value.text).push_back('\0');
  if (!value.language.empty()) {
    packed.append("@").append(ascii_lower(value.language));
  } else if (value.datatype != "http://www.w3.org/2001/XMLSchema#string") {
    packed.append(value.datatype);
  }
  return literals.intern(packed);
}

Literal KnowledgeGraph::literal(std::uint32_t id) const {
  const std::string_view packed = literals[id];
  const std::string_view text = packed.substr(0, packed.rfind('\0'));
  const std::string_view tag = packed.substr(text.size() + 1);
  return tag.starts_with('@') ? Literal{text, tag.substr(1), {}} : Literal{text, {}, tag};
}

void KnowledgeGraph::append(const KnowledgeGraph& other) {
  const std::vector<NodeId> node = names.intern_all(other.names);
  const std::vector<std::uint32_t> value = literals.intern_all(other.literals);
  make_room(edges, other.edges.size());
  make_room(attributes, other.attributes.size());
  for (const Triple& edge : other.edges) {
    edges.push_back({node[edge.subject], node[edge.predicate], node[edge.object]});
  }
  for (const Triple& fact : other.attributes) {
    attributes.push_back({node[fact.subject], node[fact.predicate], value[fact.object]});
  }
  prefixes.insert(other.prefixes.begin(), other.prefixes.end());
}

NodeId KnowledgeGraph::find(const StandardPrefix& vocabulary, std::string_view word) const {
  return names.find(std::string(vocabulary.iri).append(word));
}

std::vector<NodeId> KnowledgeGraph::resolve(std::string_view spelling) const {
  if (spelling.starts_with('<') && spelling.ends_with('>')) {
    spelling = spelling.substr(1, spelling.size() - 2);
  }
  if (const NodeId node = names.find(spelling); node != kNone) return {node};

  std::set<NodeId> nodes;
  const std::size_t colon = spelling.find(':');
  const auto expand = [&](std::string_view prefix, std::string_view iri) {
    if (colon == std::string_view::npos || spelling.substr(0, colon) != prefix) return;
    nodes.insert(names.find(std::string(iri).append(spelling.substr(colon + 1))));
  };
  for (const auto& [prefix, iri] : prefixes) expand(prefix, iri);
  for (const auto& [prefix, iri] : kStandardPrefixes) expand(prefix, iri);
  nodes.erase(kNone);
  return {nodes.begin(), nodes.end()};
}

namespace {

constexpr std::array<std::string_view, 4> kLabelNames{"preflabel", "label", "name", "title"};
static_assert(kNoLabel == 2 * (kLabelNames.size() + 1));

}  // namespace

std::uint8_t rank_as_label(std::string_view predicate) {
  if (predicate == kTermIris[term::label]) return 0;
  const auto* found = std::ranges::find(kLabelNames, ascii_lower(local_name(predicate)));
  return static_cast<std::uint8_t>(2 * (found - kLabelNames.begin() + 1));
}

std::vector<std::uint32_t> label_of_each_node(const KnowledgeGraph& graph) {
  constexpr std::uint8_t kUnranked = UINT8_MAX;
  std::vector<std::uint8_t> predicate_ranks(graph.names.size(), kUnranked);
  std::vector<std::uint32_t> labels(graph.names.size(), kNone);
  std::vector<std::uint8_t> ranks(graph.names.size(), kNoLabel);
  for (const auto& [node, predicate, value] : graph.attributes) {
    std::uint8_t& of_predicate = predicate_ranks[predicate];
    if (of_predicate == kUnranked) of_predicate = rank_as_label(graph.names[predicate]);
    if (of_predicate == kNoLabel) continue;
    const Literal label = graph.literal(value);
    const auto rank = static_cast<std::uint8_t>(
        of_predicate + (label.language.empty() || label.language.starts_with("en") ? 0 : 1));
    // Byte order settles ties, so that the order of the triples does not.
    if (rank < ranks[node] ||
        (rank == ranks[node] && label.text < graph.literal(labels[node]).text)) {
      labels[node] = value;
      ranks[node] = rank;
    }
  }
  return labels;
}

}  // namespace sameish::data
