#include "match/entities/like_classes.hpp"

#include <algorithm>
#include <map>

#include "core/disjoint_sets.hpp"
#include "core/strings.hpp"

namespace sameish::matching {
namespace {

/// Everything is an owl:Thing and a schema:Thing, so that says nothing.
bool tells_nothing(const Entities& entities, data::NodeId a_class) {
  const std::string_view name = entities.graph.names[a_class];
  return data::is_blank(name) || data::is_built_in(name) || local_name(name) == "Thing";
}

class LikeClasses {
 public:
  LikeClasses(const Entities& entities, std::span<const data::Link> links)
      : entities_(entities),
        links_(links),
        alike_(entities.graph.names.size()),
        commonest_(entities.targets.size(), kNone) {
    for (std::uint32_t target = 0; target < entities.targets.size(); ++target) {
      for (const data::NodeId own : classes_of(target)) ++sizes_[own];
    }
  }

  std::vector<Cohort> cohorts(std::span<const Pair> same_terms) && {
    join_by_instances();
    join_by_schema(same_terms);
    // A known link stays inside a cohort, so its end that has no class gets the other's.
    const Labels linked =
        data::link_components(entities_.targets.size(), links_, data::RelationSet(kRelations));
    std::vector<data::NodeId> class_of_linked(linked.size(), kNone);
    for (std::uint32_t target = 0; target < linked.size(); ++target) {
      data::NodeId& shared = class_of_linked[linked[target]];
      if (commonest_[target] != kNone && shared != kNone) alike_.join(shared, commonest_[target]);
      if (commonest_[target] != kNone) shared = commonest_[target];
    }
    return grouped(select(class_of_linked, linked));
  }

 private:
  std::vector<data::NodeId> classes_of(std::uint32_t target) const {
    std::vector<data::NodeId> classes;
    for (const Pair pair : data::pairs_from(data::pairs_of(entities_.edges, data::term::type),
                                            entities_.targets[target])) {
      if (!tells_nothing(entities_, second_of(pair))) classes.push_back(second_of(pair));
    }
    return classes;
  }

  /// The largest, whatever the order of the triples.
  std::pair<std::size_t, std::string_view> rank_of(data::NodeId a_class) const {
    return {sizes_.at(a_class), entities_.graph.names[a_class]};
  }

  void join_by_instances() {
    std::map<Pair, std::size_t> shared;
    for (std::uint32_t target = 0; target < entities_.targets.size(); ++target) {
      const std::vector<data::NodeId> classes = classes_of(target);
      if (classes.empty()) continue;
      commonest_[target] =
          std::ranges::max(classes, {}, [&](data::NodeId own) { return rank_of(own); });
      for (const data::NodeId own : classes) ++shared[make_pair_key(own, commonest_[target])];
    }
    for (const auto& [pair, count] : shared) {
      if (10 * count >= sizes_.at(first_of(pair))) alike_.join(first_of(pair), second_of(pair));
    }
  }

  void join_by_schema(std::span<const Pair> same_terms) {
    for (const std::span<const Pair> pairs :
         {same_terms, data::pairs_of(entities_.edges, data::term::sub_class_of),
          data::pairs_of(entities_.edges, data::term::equivalent_class)}) {
      for (const Pair pair : pairs) {
        if (!tells_nothing(entities_, first_of(pair)) && !tells_nothing(entities_, second_of(pair)))
          alike_.join(first_of(pair), second_of(pair));
      }
    }
    std::map<std::string, data::NodeId> by_name;
    for (const auto& [own, size] : sizes_) {
      const std::string name = ascii_lower(local_name(entities_.graph.names[own]));
      alike_.join(own, by_name.try_emplace(name, own).first->second);
    }
  }

  std::vector<Cohort> grouped(std::span<const data::NodeId> classes) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> groups;
    for (std::uint32_t target = 0; target < classes.size(); ++target) {
      if (classes[target] != kNone) groups[alike_.find(classes[target])].push_back(target);
    }
    std::vector<Cohort> cohorts;
    for (auto& [root, members] : groups) {
      if (!spans_sources(entities_, members)) continue;
      const std::uint32_t usual = std::ranges::max(
          members, {}, [&](std::uint32_t target) { return rank_of(classes[target]); });
      cohorts.push_back(
          {percent_decoded(local_name(entities_.graph.names[classes[usual]])), std::move(members)});
    }
    std::ranges::sort(cohorts, std::greater(), [](const Cohort& cohort) {
      return std::pair(cohort.members.size(), std::string_view(cohort.name));
    });
    return cohorts;
  }

  const Entities& entities_;
  std::span<const data::Link> links_;
  DisjointSets alike_;                         ///< Of nodes that are classes.
  std::map<data::NodeId, std::size_t> sizes_;  ///< By class.
  std::vector<data::NodeId> commonest_;        ///< By target: the largest of its classes, or kNone.
};

}  // namespace

std::vector<Cohort> cohorts_by_class(const Entities& entities, std::span<const data::Link> links,
                                     std::span<const Pair> same_terms) {
  if (data::pairs_of(entities.edges, data::term::type).empty()) return {};
  return LikeClasses(entities, links).cohorts(same_terms);
}

}  // namespace sameish::matching
