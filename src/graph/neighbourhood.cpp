#include "graph/neighbourhood.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "core/group_in_blocks.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace sameish {
namespace {

/// A bit a node, so that the sets of a large graph stay in the cache while its edges stream by.
class NodeSet {
 public:
  explicit NodeSet(std::size_t nodes) : words_(ceil_div(nodes, 64)) {}

  bool has(NodeId node) const { return (words_[node / 64] >> (node % 64) & 1) != 0; }
  void add(NodeId node, bool wanted = true) {
    words_[node / 64] |= static_cast<std::uint64_t>(wanted) << (node % 64);
  }
  std::size_t size() const {
    return std::transform_reduce(words_.begin(), words_.end(), std::size_t{0}, std::plus(),
                                 [](std::uint64_t word) { return std::popcount(word); });
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// `nodes`, and each end of an edge whose other end `spreads`.
template <class Spreads>
NodeSet widened(NodeSet nodes, const PredicateTables& edges, const Spreads& spreads) {
  for (const auto& [predicate, pairs] : edges) {
    for (const Pair pair : pairs) {
      nodes.add(second_of(pair), spreads(first_of(pair)));
      nodes.add(first_of(pair), spreads(second_of(pair)));
    }
  }
  return nodes;
}

}  // namespace

Neighbourhood cut_around(std::span<const NodeId> targets, std::size_t hops,
                         const PredicateTables& edges, const std::set<NodeId>& reversed,
                         std::size_t node_count) {
  assert(hops > 0);
  Neighbourhood cut;
  NodeSet inner(node_count);  // Short of the last hop.
  NodeSet reached(node_count);
  for (const NodeId target : targets) reached.add(target);
  cut.uncut_nodes = widened(reached, edges, [](NodeId) { return true; }).size();
  Buffer<std::uint32_t> number(node_count);
  for (std::size_t hop = 0; hop <= hops; ++hop) {
    if (hop > 0) {
      inner = reached;
      reached = widened(inner, edges, [&](NodeId node) { return inner.has(node); });
    }
    for (NodeId node = 0; node < node_count; ++node) {
      if (!reached.has(node) || inner.has(node)) continue;
      number[node] = static_cast<std::uint32_t>(cut.nodes.size());
      cut.nodes.push_back(node);
    }
  }
  for (const NodeId target : targets) cut.targets.push_back(number[target]);

  struct Predicate {
    std::span<const Pair> pairs;
    std::uint32_t relation;
    bool has_abstract_inverse;
  };
  std::vector<Predicate> predicates;
  for (const auto& [predicate, pairs] : edges) {
    const auto inside = static_cast<std::size_t>(std::ranges::count_if(pairs, [&](Pair pair) {
      return reached.has(first_of(pair)) && reached.has(second_of(pair));
    }));
    if (inside == 0) continue;
    predicates.push_back(
        {pairs, static_cast<std::uint32_t>(cut.relations), !reversed.contains(predicate)});
    const std::size_t directions = predicates.back().has_abstract_inverse ? 2 : 1;
    cut.relations += directions;
    cut.edges += directions * inside;
  }

  cut.neighbours = group_in_blocks<Pair>(inner.size(), [&](auto add) {
    const auto add_edge = [&](NodeId from, std::uint32_t relation, NodeId to) {
      if (inner.has(from)) add(number[from], make_pair_key(relation, number[to]));
    };
    for (const auto& [pairs, relation, has_abstract_inverse] : predicates) {
      for (const Pair pair : pairs) {
        add_edge(first_of(pair), relation, second_of(pair));
        if (has_abstract_inverse) add_edge(second_of(pair), relation + 1, first_of(pair));
      }
    }
  });
  parallel_ranges(cut.neighbours.rows(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) sort_pairs(cut.neighbours.row(node));
  });
  return cut;
}

}  // namespace sameish
