#include "match/ontology/context.hpp"

#include <algorithm>

namespace sameish::matching::ontology {
namespace {

/// Bounds the time of a comparison. The nearest are kept.
constexpr std::size_t kMostNearby = 48;

/// Adds the nodes that `steps` lead to from those already there, breadth first, each half as near
/// as the one that it is reached from.
void climb(std::initializer_list<const SparseRows<data::NodeId>*> steps, std::size_t first,
           std::vector<SparseEntry>& nearby) {
  for (std::size_t at = first; at < nearby.size(); ++at) {
    for (const auto* step : steps) {
      for (const data::NodeId node : step->row(nearby[at].column)) {
        const auto own = std::span(nearby).subspan(first);
        if (own.size() == kMostNearby) return;
        if (std::ranges::count(own, node, &SparseEntry::column) == 0)
          nearby.push_back({node, nearby[at].value / 2});
      }
    }
  }
}

}  // namespace

Context::Context(const Terms& terms, std::span<const data::NodeId> targets)
    : targets_(targets), nodes_(terms.parents.rows()) {
  using Steps = std::initializer_list<const SparseRows<data::NodeId>*>;
  const auto gather = [&](Steps first_steps, Steps further_steps) {
    SparseMatrix rows = build_rows(targets.size(), [&](std::size_t target, auto& nearby) {
      const std::size_t first = nearby.size();
      for (const auto* step : first_steps) {
        for (const data::NodeId node : step->row(targets[target])) {
          const auto own = std::span(nearby).subspan(first);
          if (own.size() < kMostNearby && std::ranges::count(own, node, &SparseEntry::column) == 0)
            nearby.push_back({node, 1});
        }
      }
      climb(further_steps, first, nearby);
    });
    combine_repeats(rows);
    return rows;
  };
  above_ = gather({&terms.parents, &terms.wholes}, {&terms.parents, &terms.wholes});
  below_ = gather({&terms.children, &terms.parts}, {});
  domains_ = gather({&terms.domains}, {&terms.parents});
  ranges_ = gather({&terms.ranges}, {&terms.parents});
  learn({});
}

void Context::learn(std::span<const Match> matches) {
  partners_ = group_by_row<SparseEntry>(nodes_, [&](auto add) {
    for (data::NodeId node = 0; node < nodes_; ++node) add(node, {node, 1});
    for (const auto& [a, b, probability] : matches) {
      if (b >= targets_.size()) continue;
      add(targets_[a], {targets_[b], probability});
      add(targets_[b], {targets_[a], probability});
    }
  });
}

Support Context::best_match(Nearby first, Nearby second) const {
  Support best;
  if (second.empty()) return best;
  for (const auto& [node, nearness] : first) {
    if (nearness <= best.strength) continue;
    for (const auto& [partner, probability] : partners_.row(node)) {
      const float strength = probability * nearness * value_at(second, partner);
      if (strength > best.strength) best = {strength, {node, partner}};
    }
  }
  return best;
}

Support Context::share_matched(Nearby first, Nearby second) const {
  Support support = best_match(first, second);
  if (support.strength == 0) return support;
  float matched = 0;
  for (const auto& [node, nearness] : first) {
    for (const auto& [partner, probability] : partners_.row(node))
      matched += probability * value_at(second, partner);
  }
  support.strength =
      std::min(1.0F, 2 * matched / static_cast<float>(first.size() + second.size() + 1));
  return support;
}

/// How surely the nearest matched one of `first` has its partner outside `second`.
float Context::matched_elsewhere(Nearby first, Nearby second) const {
  float outside = 0;
  for (const auto& [node, nearness] : first) {
    for (const auto& [partner, probability] : partners_.row(node).subspan(1)) {
      if (value_at(second, partner) == 0) outside = std::max(outside, probability * nearness);
    }
  }
  return outside;
}

ContextComparison Context::compare(Item a, Item b) const {
  ContextComparison result{.above = best_match(above_.row(a), above_.row(b)),
                           .below = share_matched(below_.row(a), below_.row(b)),
                           .domain = best_match(domains_.row(a), domains_.row(b)),
                           .range = best_match(ranges_.row(a), ranges_.row(b))};
  const auto apart = [&](const SparseMatrix& rows) {
    if (rows.row(a).empty() || rows.row(b).empty()) return 0.0F;
    return (matched_elsewhere(rows.row(a), rows.row(b)) +
            matched_elsewhere(rows.row(b), rows.row(a))) /
           2;
  };
  result.placed_apart = apart(above_);
  result.ends_apart = std::max(apart(domains_), apart(ranges_));
  return result;
}

}  // namespace sameish::matching::ontology
