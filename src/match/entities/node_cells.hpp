// A node as a row of a table: its neighbours are written out as a curator would flatten them, so
// that the record model reads a graph as it reads the same facts in columns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "match/entities/match_graph.hpp"

namespace sameish::matching {

struct NodeCell {
  enum class Origin : std::uint8_t { part, neighbour, neighbours };

  std::string heading;
  std::string text;
  Origin origin;
};

/// A neighbour that belongs to one node, as its address does, is a part and lends it its literals.
/// Any other is one value under its predicate, however many literals it has: its name, or else a
/// code that stands for it. Several under one predicate are one list.
class NodeCells {
 public:
  /// The graph must outlive this. Without `reads_literals`, there are only the codes.
  NodeCells(const MatchGraph& graph, bool reads_literals, bool reads_codes);

  /// Without the item's own literals.
  std::vector<NodeCell> of(Item item) const;

 private:
  /// Whether nodes mostly have this relation to only one neighbour.
  bool is_functional(std::uint32_t relation) const;
  bool is_part(const Arc& arc) const;
  std::string heading_of(std::uint32_t relation) const;
  /// Empty if no other node could have that value for this neighbour.
  std::string name_of(data::NodeId node) const;
  void add_literals(const Arc& part, std::vector<NodeCell>& cells) const;
  void add_names(std::vector<Arc> arcs, std::vector<NodeCell>& cells) const;

  const MatchGraph& graph_;
  bool reads_literals_;
  bool reads_codes_;
  std::vector<std::size_t> arcs_;  ///< By relation, as the next.
  std::vector<std::size_t> holders_;
};

}  // namespace sameish::matching
