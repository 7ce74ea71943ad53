#include "jobs/term_targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "core/strings.hpp"
#include "data/classes.hpp"

namespace sameish::jobs {
namespace {

/// By node: 1 if the input only gives it a type, and 2 if it says more of it.
std::vector<std::uint8_t> depth_of_description(const data::KnowledgeGraph& graph,
                                               const InputTriples& input) {
  std::vector<std::uint8_t> depths(graph.names.size());
  for (const auto& [subject, predicate, object] : input.edges(graph)) {
    if (predicate == data::term::type) depths[subject] = std::max<std::uint8_t>(depths[subject], 1);
    if (predicate != data::term::type) depths[subject] = 2;
  }
  for (const data::Triple& fact : input.attributes(graph)) depths[fact.subject] = 2;
  return depths;
}

/// The spellings of one ontology's IRI differ in their scheme and their end.
std::string_view core_of_iri(std::string_view iri) {
  if (const std::size_t scheme = iri.find("://"); scheme != iri.npos) iri.remove_prefix(scheme);
  for (const std::string_view ending : {"#", "/", ".owl", ".obo", ".ttl", ".rdf"}) {
    if (iri.ends_with(ending)) iri.remove_suffix(ending.size());
  }
  return iri;
}

}  // namespace

std::vector<bool> terms_to_match(const ReadInputs& read) {
  const data::KnowledgeGraph& graph = read.graph;
  std::vector<bool> terms(read.kinds.size());
  if (std::ranges::none_of(read.kinds, data::is_term)) return terms;
  std::size_t with_terms = 0;
  std::size_t with_concepts = 0;
  std::ptrdiff_t lead_of_individuals = 0;  // In the sources that have no concept.
  for (const InputTriples& source : read.of_sources) {
    const std::vector<std::uint8_t> depths = depth_of_description(graph, source);
    std::map<data::TermKind, std::ptrdiff_t> counts;
    for (data::NodeId node = 0; node < depths.size(); ++node) {
      if (depths[node] > 0 && !data::is_blank(graph.names[node])) ++counts[read.kinds[node]];
    }
    with_terms += std::ranges::any_of(counts | std::views::keys, data::is_term) ? 1 : 0;
    with_concepts += counts.contains(data::TermKind::skos_concept) ? 1 : 0;
    if (!counts.contains(data::TermKind::skos_concept))
      lead_of_individuals +=
          counts[data::TermKind::individual] - counts[data::TermKind::named_class];
  }
  if (with_terms < std::min<std::size_t>(2, read.sources)) return terms;
  const bool concepts_are_individuals = with_concepts == 1 && lead_of_individuals > 0;
  for (data::NodeId node = 0; node < read.kinds.size(); ++node) {
    terms[node] = data::is_term(read.kinds[node]) &&
                  !(concepts_are_individuals && read.kinds[node] == data::TermKind::skos_concept);
  }
  return terms;
}

std::vector<bool> individuals_to_match(const matching::Inputs& read) {
  const data::KnowledgeGraph& graph = read.graph;
  std::vector<bool> may_be = data::schema_nodes(graph);
  may_be.flip();
  for (data::NodeId node = 0; node < may_be.size(); ++node) {
    may_be[node] = may_be[node] && !read.as_term[node] &&
                   (read.kinds[node] == data::TermKind::individual ||
                    read.kinds[node] == data::TermKind::skos_concept) &&
                   !data::is_built_in(graph.names[node]);
  }
  // A page that only a class or an axiom cites is a note on that, and no individual.
  std::vector<bool> individuals(may_be.size());
  for (const data::Triple& fact : graph.attributes) individuals[fact.subject] = true;
  for (const auto& [subject, predicate, object] : graph.edges) {
    individuals[subject] = true;
    if (individuals[object] || !may_be[subject]) continue;
    individuals[object] =
        !data::is_blank(graph.names[subject]) || !data::is_built_in(graph.names[predicate]);
  }
  for (data::NodeId node = 0; node < may_be.size(); ++node)
    individuals[node] = individuals[node] && may_be[node] && !data::is_blank(graph.names[node]);
  return individuals;
}

void settle_sources_of_terms(ReadInputs& read) {
  const data::KnowledgeGraph& graph = read.graph;
  const std::vector<std::uint32_t> holders = read.node_sources;
  std::vector<std::uint8_t> deepest(graph.names.size());
  for (std::uint32_t source = 0; source < read.sources; ++source) {
    const std::vector<std::uint8_t> depths = depth_of_description(graph, read.of_sources[source]);
    for (data::NodeId node = 0; node < depths.size(); ++node) {
      if (!data::is_term(read.kinds[node]) || depths[node] == 0 || depths[node] < deepest[node])
        continue;
      read.node_sources[node] = depths[node] > deepest[node] ? source : holders[node];
      deepest[node] = depths[node];
    }
  }
  for (const InputTriples& input : read.further) {
    const std::vector<std::uint8_t> depths = depth_of_description(graph, input);
    for (data::NodeId node = 0; node < depths.size(); ++node) {
      if (data::is_term(read.kinds[node]) && depths[node] > 0 && deepest[node] == 0)
        read.node_sources[node] = kNone;
    }
  }
}

std::vector<data::OntologyHeader> read_headers(const ReadInputs& read, Monitor& monitor) {
  const data::KnowledgeGraph& graph = read.graph;
  std::vector<data::OntologyHeader> headers;
  std::set<std::string, std::less<>> given;
  for (const auto inputs : {std::span(read.of_sources), std::span(read.further)}) {
    for (const InputTriples& input : inputs) {
      headers.push_back(data::header_in(graph, input.edges(graph), input.attributes(graph)));
      headers.back().file = input.name;
      given.emplace(core_of_iri(headers.back().version));
      for (const std::string& iri : headers.back().declared) given.emplace(core_of_iri(iri));
    }
  }
  for (const data::OntologyHeader& header : headers) {
    for (const std::string& iri : header.imports) {
      if (!given.emplace(core_of_iri(iri)).second) continue;
      monitor.warn(fmt::format(
          "{} imports {}, which was not read. If its terms matter, give its file to --with",
          header.file, iri));
    }
  }
  headers.resize(read.sources);
  return headers;
}

}  // namespace sameish::jobs
