#include "data/node_labels.hpp"

#include <utility>

namespace sameish::data {

NodeLabels::NodeLabels(const KnowledgeGraph& graph, std::span<const RecordTable> tables)
    : graph_(graph), literals_(label_of_each_node(graph)) {
  std::vector<std::uint8_t> ranks(graph.names.size(), kNoLabel);
  for (const RecordTable& table : tables) {
    for (std::size_t column = 0; column < table.header.size(); ++column) {
      const std::uint8_t rank = rank_as_label(graph.names[table.predicates[column]]);
      if (rank == kNoLabel || !table.holds_values()) continue;
      cells_.resize(graph.names.size());
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const NodeId node = table.rows[row];
        const std::string_view text = table.value(row, column);
        if (text.empty() || std::pair(rank, text) >= std::pair(ranks[node], cells_[node])) continue;
        ranks[node] = rank;
        cells_[node] = text;
      }
    }
  }
}

std::optional<Literal> NodeLabels::of(NodeId node) const {
  if (literals_[node] != kNone) return graph_.literal(literals_[node]);
  if (cells_.empty() || cells_[node].empty()) return std::nullopt;
  return Literal{cells_[node], {}, {}};
}

}  // namespace sameish::data
