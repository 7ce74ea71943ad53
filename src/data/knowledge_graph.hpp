#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/name_table.hpp"
#include "data/vocabulary.hpp"

namespace sameish::data {

struct Triple {
  NodeId subject;
  NodeId predicate;
  NodeId object;
};

/// At most one of `language` and `datatype` is set; a plain string has neither.
struct Literal {
  std::string_view text;
  std::string_view language;
  std::string_view datatype;
};

/// Triples as they were read, repeats included. A node's name is an IRI without brackets, or "_:"
/// and a label.
struct KnowledgeGraph {
  KnowledgeGraph();

  NameTable names;
  NameTable literals;              ///< Packed: use `intern_literal` and `literal`.
  std::vector<Triple> edges;       ///< Between two nodes.
  std::vector<Triple> attributes;  ///< The object is a number in `literals`.
  std::set<std::pair<std::string, std::string>> prefixes;  ///< Name and IRI; files may disagree.

  std::uint32_t intern_literal(const Literal& value);
  Literal literal(std::uint32_t id) const;
  void append(const KnowledgeGraph& other);

  /// The node of a standard vocabulary's word; kNone if the graph does not use it.
  NodeId find(const StandardPrefix& vocabulary, std::string_view word) const;

  /// The nodes that a user's spelling can mean: an IRI, bracketed or not, or a CURIE under each
  /// meaning that its prefix has had.
  std::vector<NodeId> resolve(std::string_view spelling) const;
};

inline constexpr std::uint8_t kNoLabel = 10;
/// The lower, the better a predicate's values name their nodes. kNoLabel if they do not.
std::uint8_t rank_as_label(std::string_view predicate);

/// For each node, the literal that names it best, or kNone: its rdfs:label, or else the value of a
/// predicate called prefLabel, label, name or title. English or untagged ones come first.
std::vector<std::uint32_t> label_of_each_node(const KnowledgeGraph& graph);

inline bool is_blank(std::string_view name) { return name.starts_with("_:"); }

}  // namespace sameish::data
