#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "data/knowledge_graph.hpp"
#include "data/record_table.hpp"

namespace sameish::data {

/// As `label_of_each_node`, and for the rows whose values are in their tables too.
class NodeLabels {
 public:
  /// Both must outlive this.
  NodeLabels(const KnowledgeGraph& graph, std::span<const RecordTable> tables);

  std::optional<Literal> of(NodeId node) const;
  /// Empty if it has none.
  std::string_view text_of(NodeId node) const { return of(node).value_or(Literal()).text; }

 private:
  const KnowledgeGraph& graph_;
  std::vector<std::uint32_t> literals_;
  std::vector<std::string_view> cells_;  ///< By node, if any column has labels.
};

}  // namespace sameish::data
