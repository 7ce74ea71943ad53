#include "match/ontology/shared_instances.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"

namespace sameish::matching::ontology {

SparseMatrix shared_instances(const Entities& entities) {
  /// Bounds the time of an individual, which pairs each of its classes with each.
  constexpr std::size_t kMostClasses = 32;
  /// Two more instances that are not shared, as in Laplace's rule, so that one or two prove little.
  constexpr float kUnseen = 2;
  const std::size_t nodes = entities.graph.names.size();
  const auto target_of = places_among(entities.targets, nodes);
  DisjointSets things(nodes);
  for (const Pair pair : data::pairs_of(entities.edges, data::term::same_as))
    things.join(first_of(pair), second_of(pair));
  std::vector<Pair> typed;
  for (const Pair pair : data::pairs_of(entities.edges, data::term::type)) {
    if (target_of[second_of(pair)] != kNone && entities.node_sources[second_of(pair)] != kNone)
      typed.push_back(make_pair_key(things.find(first_of(pair)), target_of[second_of(pair)]));
  }
  sort_unique(typed);

  const auto source_of = [&](Pair type) {
    return entities.node_sources[entities.targets[second_of(type)]];
  };
  std::vector<float> sizes(entities.targets.size());
  std::vector<Pair> together;
  for (std::span<const Pair> rest = typed; !rest.empty();) {
    const auto types = data::pairs_from(rest, first_of(rest.front()));
    rest = rest.subspan(types.size());
    const std::size_t before = together.size();
    for (std::size_t i = 0; i < types.size() && types.size() <= kMostClasses; ++i) {
      for (const Pair other : types.subspan(i + 1)) {
        if (source_of(types[i]) != source_of(other))
          together.push_back(make_pair_key(second_of(types[i]), second_of(other)));
      }
    }
    for (const Pair type : types) sizes[second_of(type)] += together.size() > before ? 1 : 0;
  }
  SparseMatrix shared = group_by_row<SparseEntry>(sizes.size(), [&](auto add) {
    for (const Pair pair : together) add(first_of(pair), {second_of(pair), 1});
  });
  combine_repeats(shared);
  for (std::size_t target = 0; target < shared.rows(); ++target) {
    for (auto& [other, count] : shared.row(target))
      count /= sizes[target] + sizes[other] - count + kUnseen;
  }
  return shared;
}

}  // namespace sameish::matching::ontology
