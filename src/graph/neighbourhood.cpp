#include "graph/neighbourhood.hpp"

#include <algorithm>
#include <cassert>

#include "core/parallel.hpp"

namespace sameish {
namespace {

using Hops = std::vector<std::uint8_t>;
constexpr std::uint8_t kBeyond = 254;  ///< Has an edge, but is out of reach.
constexpr std::uint8_t kUnused = 255;

Hops hops_from(std::span<const NodeId> targets, std::size_t most, const PredicateTables& edges,
               std::size_t node_count) {
  assert(most > 0 && most < kBeyond);
  Hops hops(node_count, kUnused);
  for (const NodeId target : targets) hops[target] = 0;
  for (std::size_t hop = 0; hop < most; ++hop) {
    const auto step = [&](NodeId from, NodeId to) {
      hops[to] =
          std::min(hops[to], hops[from] == hop ? static_cast<std::uint8_t>(hop + 1) : kBeyond);
    };
    for (const auto& [predicate, pairs] : edges) {
      for (const Pair pair : pairs) {
        step(first_of(pair), second_of(pair));
        step(second_of(pair), first_of(pair));
      }
    }
  }
  return hops;
}

}  // namespace

Neighbourhood cut_around(std::span<const NodeId> targets, std::size_t hops,
                         const PredicateTables& edges, const std::set<NodeId>& reversed,
                         std::size_t node_count) {
  const Hops hop_of = hops_from(targets, hops, edges, node_count);
  auto rings = group_by_row<NodeId>(hops + 1, [&](auto add) {
    for (NodeId node = 0; node < node_count; ++node) {
      if (hop_of[node] <= hops) add(hop_of[node], node);
    }
  });
  Neighbourhood cut;
  cut.nodes = std::move(rings.entries);
  cut.uncut_nodes = node_count - static_cast<std::size_t>(std::ranges::count(hop_of, kUnused));
  std::vector<std::uint32_t> number(node_count, kNone);
  for (std::uint32_t i = 0; i < cut.nodes.size(); ++i) number[cut.nodes[i]] = i;
  cut.targets = select(number, targets);

  struct Predicate {
    std::span<const Pair> pairs;
    std::uint32_t relation;
    bool has_abstract_inverse;
  };
  std::vector<Predicate> predicates;
  for (const auto& [predicate, pairs] : edges) {
    const auto inside = static_cast<std::size_t>(std::ranges::count_if(pairs, [&](Pair pair) {
      return hop_of[first_of(pair)] <= hops && hop_of[second_of(pair)] <= hops;
    }));
    if (inside == 0) continue;
    predicates.push_back(
        {pairs, static_cast<std::uint32_t>(cut.relations), !reversed.contains(predicate)});
    const std::size_t directions = predicates.back().has_abstract_inverse ? 2 : 1;
    cut.relations += directions;
    cut.edges += directions * inside;
  }

  cut.neighbours = group_by_row<Pair>(rings.offsets[hops], [&](auto add) {
    const auto add_edge = [&](NodeId from, std::uint32_t relation, NodeId to) {
      if (hop_of[from] < hops) add(number[from], make_pair_key(relation, number[to]));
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
