#include "match/score/seeds.hpp"

#include <algorithm>
#include <map>

namespace sameish::matching {
namespace {

struct Margin {
  float of_best;       ///< Over the second.
  float of_runner_up;  ///< Over the third.
  Item item;
  Item best;
};

/// The margins that few nodes with no partner would have. In a tail that falls off exponentially,
/// the first gap is twice the second, so the runners-up show how many of each size come by chance.
void add_surest_margins(std::vector<Margin> margins, std::vector<Match>& matches) {
  /// The greatest share of chance margins, which a ranker can still learn from.
  constexpr double kMostByChance = 0.25;
  /// Is added to their count, so that a few long margins in a small source prove nothing.
  constexpr double kDoubt = 5;
  std::vector<float> by_chance;
  by_chance.reserve(margins.size());
  for (const Margin& margin : margins) by_chance.push_back(2 * margin.of_runner_up);
  std::ranges::sort(by_chance, std::greater());
  std::ranges::sort(margins, std::greater(), &Margin::of_best);
  std::size_t sure = 0;
  for (std::size_t count = 1, chance = 0; count <= margins.size(); ++count) {
    while (chance < by_chance.size() && by_chance[chance] >= margins[count - 1].of_best) ++chance;
    if (static_cast<double>(chance) + kDoubt <= kMostByChance * static_cast<double>(count))
      sure = count;
  }
  for (const Margin& margin : std::span(margins).first(sure)) {
    matches.push_back({std::min(margin.item, margin.best), std::max(margin.item, margin.best),
                       1 - kMostByChance});
  }
}

}  // namespace

std::size_t add_seeds_by_margin(const Pairing& pairing, std::size_t targets, Seeds& seeds) {
  std::vector<bool> is_seeded(pairing.items());
  for (const Match& match : seeds.matches) is_seeded[match.a] = is_seeded[match.b] = true;
  using Weighed = std::pair<float, Item>;
  SparseRows<Weighed> slots = group_by_row<Weighed>(pairing.slots(), [&](auto add) {
    for (const auto& [link, probability, score] : seeds.candidates) {
      const auto [a, b, relation] = link;
      if (pairing.pool_of(a) == pairing.pool_of(b) || is_seeded[a] || is_seeded[b]) continue;
      add(pairing.slot_for(a, b), {score, b});
      add(pairing.slot_for(b, a), {score, a});
    }
  });
  std::map<Pair, std::vector<Margin>> margins;  // By the pools of the item and of its best.
  for (Item item = 0; item < targets; ++item) {
    for (Pool pool = 0; pool < pairing.has_duplicates.size(); ++pool) {
      const auto row = slots.row(pairing.slot(item, pool));
      if (row.size() < 3) continue;
      std::ranges::partial_sort(row, row.begin() + 3, std::greater());
      margins[make_pair_key(pairing.pool_of(item), pool)].push_back(
          {row[0].first - row[1].first, row[1].first - row[2].first, item, row[0].second});
    }
  }
  std::vector<Match> added;
  for (auto& [pools, own] : margins) add_surest_margins(std::move(own), added);
  std::ranges::sort(added, {}, &Match::ends);
  added.erase(std::ranges::unique(added, {}, &Match::ends).begin(), added.end());
  for (std::vector<Match>* matches : {&seeds.matches, &seeds.examples}) {
    matches->insert(matches->end(), added.begin(), added.end());
    std::ranges::sort(*matches, {}, &Match::ends);
  }
  return added.size();
}

}  // namespace sameish::matching
