// What the graph says of some of its nodes, in a form in which two nodes can be compared.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "match/entities/entities.hpp"

namespace sameish::report {

class NodeFacts {
 public:
  struct Fact {
    enum class Kind : std::uint8_t { literal, outgoing, incoming };
    Kind kind;
    data::NodeId predicate;
    std::uint32_t value;  ///< A node, or a place among the texts.
    /// Equal for values that are the same: texts but for their case, and nodes of one group.
    std::uint64_t key;
  };

  /// Keeps the facts of the `wanted` nodes, up to a bound for each. `groups` has a label for every
  /// node of the graph.
  NodeFacts(const matching::Entities& entities, std::span<const data::NodeId> wanted,
            const Labels& groups);

  std::span<const Fact> of(data::NodeId node) const { return facts_[rows_[node]]; }

  /// A node's label, or else the end of its IRI.
  std::string label(data::NodeId node) const;
  std::string predicate_text(const Fact& fact) const;
  std::string value_text(const Fact& fact) const;

  /// A row for each node. Rows are near as far as the nodes share rare neighbours and words.
  Matrix as_points(std::span<const data::NodeId> nodes) const;

 private:
  const data::KnowledgeGraph& graph_;
  std::vector<std::uint32_t> labels_;
  std::vector<std::uint32_t> some_literal_;  ///< By node, to show for one that has no label.
  std::vector<std::uint32_t> rows_;
  std::vector<std::vector<Fact>> facts_;
  std::vector<std::string_view> texts_;
};

}  // namespace sameish::report
