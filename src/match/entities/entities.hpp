// What is matched: rows, individuals and terms, and all that the inputs say of them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "data/predicate_tables.hpp"
#include "data/record_table.hpp"
#include "data/term_kinds.hpp"

namespace sameish::matching {

namespace ontology {
struct Terms;
}
struct Meanings;

/// The inputs, with one numbering of their nodes. Tables of records give the graph only the names
/// of their rows and columns, unless their values are moved there.
struct Inputs {
  data::KnowledgeGraph graph;               ///< Its edges move to `edges` once the links are out.
  data::PredicateTables edges;              ///< Without the known links.
  std::vector<data::RecordTable> tables{};  ///< The sources that are tables of records.
  bool has_tables = false;                  ///< Of records or of triples.
  std::size_t sources = 0;
  /// Each node's source; kNone for one that is in several, or only among the further triples.
  std::vector<std::uint32_t> node_sources;
  std::vector<data::TermKind> kinds{};  ///< By node.
  std::vector<bool> as_term{};          ///< By node: whether it is matched as one, if at all.
  std::vector<data::OntologyHeader> headers{};  ///< By source, where they are ontologies.
};

/// The nodes of the inputs that are matched, and what has been made of their names.
struct Entities : Inputs {
  std::vector<data::NodeId> targets;
  bool has_terms = false;
  bool has_iri_names = false;     ///< Whether most targets are named by their IRIs.
  bool across_languages = false;  ///< Whether two sources label in different languages.
  std::shared_ptr<const ontology::Terms> terms{};  ///< Set if the ontology matcher is to decide.
  std::shared_ptr<const Meanings> meanings{};      ///< Set if there is an encoder.

  bool is_term(std::uint32_t target) const { return has_terms && as_term[targets[target]]; }
};

/// Whether these targets are of two sources or more, or else of the only one.
bool spans_sources(const Entities& entities, std::span<const std::uint32_t> targets);

}  // namespace sameish::matching
