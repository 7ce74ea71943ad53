// RDF as a multilayer graph. A predicate between two of the chosen nodes is a network layer. One
// that leads to other nodes or to literals, or from other nodes, is a view of what they share.
#pragma once

#include <span>
#include <vector>

#include "graph/layer_sources.hpp"
#include "graph/predicate_tables.hpp"

namespace sameish {

struct PredicateLayers {
  Network network;
  std::vector<FeatureTable> views;
};

/// `targets` are sorted. Predicates that say the same, as inverses do, give one layer, and those
/// that tell no two targets apart give none.
PredicateLayers predicate_layers(const KnowledgeGraph& graph, const PredicateTables& edges,
                                 const PredicateTables& attributes,
                                 std::span<const NodeId> targets);

}  // namespace sameish
