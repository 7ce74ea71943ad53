// Links as a table: two columns of nodes, and maybe a third with the relation, or with 1 for the
// same and 0 for not the same. A header is optional.
#pragma once

#include <span>
#include <vector>

#include "graph/record_names.hpp"
#include "io/sssom.hpp"

namespace sameish {

/// The nodes that a table may name, under every spelling.
class NodeSpellings {
 public:
  /// CURIEs are expanded with the prefixes of `graph`, whose names `names` then are.
  explicit NodeSpellings(const NameTable& names, const KnowledgeGraph* graph = nullptr)
      : names_(names), records_(names), graph_(graph) {}

  std::vector<NodeId> find(std::string_view spelling) const;
  /// The node's full name, or the spelling itself if there is no such node.
  std::string_view name_at(std::string_view spelling, std::size_t end, const Place& place) const;

 private:
  const NameTable& names_;
  RecordFinder records_;
  const KnowledgeGraph* graph_;
};

/// Ask before the first row is read.
bool names_two_nodes(const TableReader& table, const NodeSpellings& nodes);

/// Reads from the present row on. The names go to `graph`.
std::vector<Mapping> read_link_table(TableReader& table, std::span<const TableReader::Row> opening,
                                     const NodeSpellings& nodes, KnowledgeGraph& graph);

/// The predicate that a relation's name or sign stands for, or kNone.
NodeId link_predicate_named(std::string_view name);

}  // namespace sameish
