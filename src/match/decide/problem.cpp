#include "match/decide/problem.hpp"

#include <algorithm>

#include "match/decide/duplicates.hpp"

namespace sameish::matching {
namespace {

/// The known links that a relation other than sameAs could be learned from.
std::size_t examples_of(const Task& task, Relation relation) {
  return relation == Relation::same_as ? 0 : count_links(task.links, relation);
}

}  // namespace

bool learns_relations(const Task& task) {
  return std::ranges::any_of(kRelations, [&](Relation relation) {
    return examples_of(task, relation) >= kFewestOfARelation;
  });
}

std::vector<Pool> pools_of_targets(const Task& task) {
  return task.sources == 1 ? std::vector<Pool>(task.targets.size())
                           : select(task.node_sources, task.targets);
}

void Problem::forbid(std::function<bool(Item, Item)> differ) {
  clash = [earlier = std::move(clash), differ = std::move(differ)](Item a, Item b) {
    return (earlier && earlier(a, b)) || differ(a, b);
  };
}

Problem pose_problem(const Task& task, std::vector<Pool> pools, Duplicates duplicates) {
  const std::size_t items = pools.size();
  Problem problem{.pairing = Pairing(std::move(pools), task.sources),
                  .targets = task.targets.size(),
                  .known = task.links,
                  .same = data::link_components(items, task.links,
                                                data::RelationSet(std::array{Relation::same_as})),
                  .cannot_link = {},
                  .asked = std::vector<bool>(items, task.only.empty()),
                  .asks_all = task.only.empty(),
                  .known_same = count_links(task.links, Relation::same_as),
                  .duplicates = duplicates,
                  .too_rare = {}};
  for (const Item item : task.only) problem.asked[item] = true;
  for (const data::Link& link : task.links) {
    if (link.relation != Relation::same_as) problem.cannot_link.push_back(ends_of(link));
  }
  for (const data::Link& link : task.rejected) {
    if (link.relation == Relation::same_as) problem.cannot_link.push_back(ends_of(link));
  }
  sort_unique(problem.cannot_link);
  if (!task.exclusions.empty()) {
    problem.forbid([own = std::make_shared<data::Exclusions>(task.exclusions.among(task.targets))](
                       Item a, Item b) { return own->exclude(a, b); });
  }

  problem.relates = learns_relations(task);
  for (const Relation relation : kRelations) {
    const std::size_t count = examples_of(task, relation);
    if (count > 0 && count < kFewestOfARelation) problem.too_rare.push_back(relation);
  }
  problem.knows_duplicates = has_ample_links(task);
  problem.needs_seeds = !problem.knows_duplicates;
  problem.across_languages = task.across_languages;
  problem.aligns = !problem.relates || task.sources > 1;
  problem.pairing.reference = task.reference.value_or(kNone);
  problem.pairing.has_duplicates = estimate_duplicates(problem.pairing, duplicates, problem.same);
  return problem;
}

}  // namespace sameish::matching
