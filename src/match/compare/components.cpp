#include "match/compare/components.hpp"

#include <algorithm>
#include <map>

#include "core/parallel.hpp"

namespace sameish::matching {
namespace {

/// Bounds the time that a hub among the targets costs.
constexpr std::size_t kMostArcs = 1024;

/// A group with more than the square root of all things is taken for a category, such as "drug",
/// and a smaller one for a specific value. That rule holds at any size of the data.
bool is_large_among(std::size_t members, std::size_t all) { return members * members > all; }

std::span<const Arc> arcs_of(const MatchGraph& graph, Item target) {
  const auto arcs = graph.arcs.row(graph.nodes[target]);
  return arcs.first(std::min(kMostArcs, arcs.size()));
}

std::vector<data::NodeId> nodes_round_targets(const MatchGraph& graph) {
  std::vector<Pair> nodes;
  for (Item target = 0; target < graph.targets; ++target) {
    nodes.push_back(graph.nodes[target]);
    for (const Arc& arc : arcs_of(graph, target)) nodes.push_back(arc.node);
  }
  sort_unique(nodes);
  return {nodes.begin(), nodes.end()};
}

template <class Fill>
SparseRows<data::NodeId> rows_for(std::span<const data::NodeId> nodes, const Fill& fill) {
  std::vector<std::vector<data::NodeId>> lists(nodes.size());
  parallel_ranges(nodes.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) lists[i] = fill(nodes[i]);
  });
  return joined_rows(lists);
}

/// The places in `of_target.entries` that each possible role covers, in rising order.
using Extents = std::map<std::uint32_t, std::vector<std::uint32_t>>;

/// Gives a role to each kind: a large extent of which most has no role yet, the widest first. Then
/// to as many parts of those as there are kinds. Returns their keys.
std::vector<std::uint32_t> choose_roles(const Extents& extents, std::size_t first_bit,
                                        SparseRows<Component>& components) {
  /// Two extents that overlap by more than this would give the same features twice. Chosen on pgx.
  constexpr double kNearlyTheSame = 0.8;
  std::vector<Extents::const_iterator> widest;
  for (auto extent = extents.begin(); extent != extents.end(); ++extent) {
    if (is_large_among(extent->second.size(), components.entries.size())) widest.push_back(extent);
  }
  std::ranges::stable_sort(widest, std::greater(),
                           [](auto extent) { return extent->second.size(); });
  std::vector<std::uint32_t> keys;
  const auto covered = [&](Extents::const_iterator extent, std::uint32_t roles) {
    return static_cast<double>(std::ranges::count_if(extent->second, [&](std::uint32_t place) {
      return (components.entries[place].roles & roles) != 0;
    }));
  };
  const auto give_role = [&](Extents::const_iterator extent) {
    // The last bit is kept for the components that are left.
    if (first_bit + keys.size() + 1 == kMostRoles) return;
    for (const std::uint32_t place : extent->second)
      components.entries[place].roles |= 1U << (first_bit + keys.size());
    keys.push_back(extent->first);
  };
  for (const auto extent : widest) {
    if (2 * covered(extent, ~0U) <= static_cast<double>(extent->second.size())) give_role(extent);
  }
  const std::size_t kinds = keys.size();
  for (const auto extent : widest) {
    const auto repeats = [&](std::size_t role) {
      const std::size_t size = std::max(extents.at(keys[role]).size(), extent->second.size());
      return covered(extent, 1U << (first_bit + role)) > kNearlyTheSame * static_cast<double>(size);
    };
    if (keys.size() < 2 * kinds && std::ranges::none_of(indices_below(keys.size()), repeats))
      give_role(extent);
  }
  return keys;
}

}  // namespace

Components::Components(const MatchGraph& graph)
    : nodes(nodes_round_targets(graph)),
      places(places_among(nodes, graph.arcs.rows())),
      hierarchies(graph, [&] {
        std::vector<data::NodeId> parts;
        // Targets count as parts only where they point to each other.
        std::ranges::copy_if(nodes, std::back_inserter(parts), [&](data::NodeId node) {
          return graph.items_of[node] >= graph.targets ||
                 std::ranges::any_of(graph.arcs.row(node), [&](const Arc& arc) {
                   return graph.items_of[arc.node] < graph.targets;
                 });
        });
        return parts;
      }()) {
  wholes = rows_for(nodes, [&](data::NodeId node) { return hierarchies.wholes_of(node); });
  classes = rows_for(nodes, [&](data::NodeId node) { return hierarchies.classes_of(node); });

  std::vector<std::size_t> uses(graph.relations());
  for (Item target = 0; target < graph.targets; ++target) {
    for (const Arc& arc : arcs_of(graph, target)) ++uses[arc.relation];
  }
  std::vector<std::uint32_t> commonest = indices_below(uses.size());
  std::ranges::stable_sort(commonest, std::greater(),
                           [&](std::uint32_t relation) { return uses[relation]; });
  std::vector<std::uint64_t> bits(uses.size());
  for (std::size_t rank = 0; rank < commonest.size(); ++rank)
    bits[commonest[rank]] = std::uint64_t{1} << std::min<std::size_t>(rank, 63);
  for (Item target = 0; target < graph.targets; ++target) {
    for (const auto& [node, relation] : arcs_of(graph, target)) {
      // What every target has tells none apart.
      if (graph.predicate(relation) == data::term::type &&
          graph.arcs.row(node).size() >= graph.targets)
        continue;
      if (of_target.entries.size() == of_target.offsets.back() ||
          of_target.entries.back().node != node)
        of_target.entries.push_back({node});
      of_target.entries.back().relations |= bits[relation];
    }
    of_target.end_row();
  }

  std::map<data::NodeId, std::size_t> members;
  for (const auto* rows : {&wholes, &classes}) {
    for (const data::NodeId category : rows->entries) ++members[category];
  }
  Extents by_category;
  std::size_t categorised = 0;
  for (std::uint32_t i = 0; i < of_target.entries.size(); ++i) {
    const std::uint32_t place = places[of_target.entries[i].node];
    categorised += wholes.row(place).size() + classes.row(place).size() > 0 ? 1 : 0;
    for (const auto* rows : {&wholes, &classes}) {
      for (const data::NodeId category : rows->row(place)) {
        if (members[category] > 1) by_category[category].push_back(i);
      }
    }
  }
  // A class over all kinds, such as owl:Thing, is none. A tenth may lie outside it, since real
  // ontologies leave some nodes out.
  std::erase_if(by_category,
                [&](const auto& extent) { return 10 * extent.second.size() > 9 * categorised; });
  const std::vector<data::NodeId> categories = choose_roles(by_category, 0, of_target);
  for (const data::NodeId category : categories) role_names.push_back(graph.label(category));

  Extents by_relation;
  for (std::uint32_t i = 0; i < of_target.entries.size(); ++i) {
    for (std::size_t rank = 0;
         rank < std::min<std::size_t>(63, commonest.size()) && of_target.entries[i].roles == 0;
         ++rank) {
      if ((of_target.entries[i].relations >> rank & 1) != 0)
        by_relation[commonest[rank]].push_back(i);
    }
  }
  for (const std::uint32_t relation : choose_roles(by_relation, categories.size(), of_target))
    role_names.push_back(graph.label(graph.predicate(relation)));
  if (std::ranges::count(of_target.entries, 0U, &Component::roles) > 0) {
    for (Component& component : of_target.entries)
      component.roles = component.roles != 0 ? component.roles : 1U << role_names.size();
    role_names.emplace_back("neighbour");
  }

  specific = rows_for(nodes, [&](data::NodeId node) {
    const auto all = classes.row(places[node]);
    std::vector<data::NodeId> lowest(all.begin(), all.end());
    for (const data::NodeId kind : all) {
      if (std::ranges::find(lowest, kind) == lowest.end()) continue;
      const std::vector<data::NodeId> higher = hierarchies.superclasses_of(kind);
      std::erase_if(lowest,
                    [&](data::NodeId other) { return std::ranges::binary_search(higher, other); });
    }
    return lowest;
  });
  std::map<data::NodeId, std::size_t> direct_members;
  for (const data::NodeId kind : specific.entries) ++direct_members[kind];
  const SparseRows<data::NodeId> lowest = std::exchange(specific, {});
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    for (const data::NodeId kind : lowest.row(place)) {
      const bool names_a_kind = is_large_among(direct_members[kind], nodes.size() - graph.targets);
      if (!names_a_kind && std::ranges::find(categories, kind) == categories.end())
        specific.entries.push_back(kind);
    }
    specific.end_row();
  }
}

}  // namespace sameish::matching
