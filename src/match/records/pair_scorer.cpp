#include "match/records/pair_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/disjoint_sets.hpp"

namespace sameish::matching::records {
namespace {

/// The lead is the log of a pair's likeness over that of its best rival. Past these bounds a pair
/// is plainly behind or ahead, and a rival that is fainter than the last is none.
constexpr float kLeastLead = -0.5F;
constexpr float kMostLead = 0.25F;
constexpr double kFaintestRival = 0.1;

/// The log-odds that remain if only a share of the matches count.
float with_trust(float log_odds, double trust) {
  if (trust >= 1) return log_odds;
  return static_cast<float>(std::log(trust / (1 - trust + std::exp(-double{log_odds}))));
}

}  // namespace

double trust_in(const Mixture& mixture, std::span<const Comparison> pattern) {
  double trust = 1;
  if (mixture.trust.empty()) return trust;
  for (const Comparison comparison : pattern)
    trust = std::min(trust, mixture.trust[aspect_of(comparison)][level_of(comparison)]);
  return trust;
}

Labels duplicate_groups(const Prepared& prepared, const Constraints& constraints,
                        std::span<const std::vector<float>> probabilities) {
  const std::vector<std::uint32_t>& sources = prepared.values.sources;
  DisjointSets sets(sources.size());
  std::unordered_map<Pair, std::uint32_t> firsts;
  for (const auto* pairs : {&constraints.known, &constraints.by_key}) {
    for (const Pair pair : *pairs) {
      if (sources[first_of(pair)] == sources[second_of(pair)])
        sets.join(first_of(pair), second_of(pair));
      if (pairs != &constraints.known) continue;
      for (const std::uint32_t end : {first_of(pair), second_of(pair)}) {
        const Pair place = make_pair_key(constraints.known_groups[end], sources[end]);
        sets.join(firsts.try_emplace(place, end).first->second, end);
      }
    }
  }
  firsts.clear();
  for (std::uint32_t record = 0; record < constraints.saved.size(); ++record) {
    if (constraints.saved[record] == kNone) continue;
    const Pair place = make_pair_key(constraints.saved[record], sources[record]);
    sets.join(firsts.try_emplace(place, record).first->second, record);
  }
  for (std::size_t number = 0; number < probabilities.size(); ++number) {
    const Block& block = prepared.blocks[number];
    if (block.across || probabilities[number].empty()) continue;
    for (std::size_t at = 0; at < block.candidates; ++at) {
      if (probabilities[number][at] > 0.5)
        sets.join(first_of(block.pairs[at]), second_of(block.pairs[at]));
    }
  }
  return sets.labels();
}

PairScorer::PairScorer(const Prepared& prepared, const Constraints& constraints, const Model& model,
                       std::vector<bool> absent, const RarityOfBlock& rarity)
    : prepared_(prepared), constraints_(constraints), model_(model), absent_(std::move(absent)) {
  for (const Mixture& mixture : model.mixtures) blocks_.push_back({MixtureWeights(mixture)});
  std::vector<std::vector<float>> inside(blocks_.size());
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (prepared.blocks[block].across) continue;
    score_block(block, rarity);
    inside[block] = blocks_[block].probabilities;
  }
  groups_ = duplicate_groups(prepared, constraints, inside);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (prepared.blocks[block].across) score_block(block, rarity);
  }
}

void PairScorer::score_block(std::size_t number, const RarityOfBlock& rarity_of_block) {
  const Block& block = prepared_.blocks[number];
  const Mixture& mixture = model_.mixtures[number];
  ScoredBlock& scored = blocks_[number];
  scored.mixture_odds.assign(block.candidates, -kCertain / 2);
  scored.log_odds = scored.mixture_odds;
  scored.probabilities.resize(block.candidates);
  if (mixture.discounts.empty()) return;
  std::vector<ClassOdds> odds(block.patterns.rows());
  for_each_pair(odds.size(),
                [&](std::size_t at) { odds[at] = scored.weights.odds_of(block.patterns.row(at)); });

  // Rarity counts things, so it needs a first guess at which records are one thing.
  std::vector<float> guess(block.pairs.size());
  for_each_pair(guess.size(), [&](std::size_t at) {
    const float log_odds = match_log_odds(odds[block.pattern_of[at]], 0);
    guess[at] = logistic(log_odds);
    if (at < block.candidates) scored.log_odds[at] = log_odds;
  });
  if (competes(mixture)) {
    compete(number, scored.log_odds);
    guess = scored.probabilities;
  }
  scored.rarity =
      rarity_of_block ? rarity_of_block(number, guess) : Rarity(prepared_.values, block, guess);
  if (competes(mixture) && !prepared_.pooled) find_closest(number);
  const std::vector<float> rarities =
      scored.rarity.of_pairs(prepared_.values, block, block.candidates, mixture.discounts);
  for_each_pair(block.candidates, [&](std::size_t at) {
    const ContextValues context =
        context_of(number, block.pairs[at], odds[block.pattern_of[at]], rarities[at],
                   needs_likeness(number) ? prepared_.likeness_of(block, at) : 0, kNone);
    scored.mixture_odds[at] = context[kMixtureOdds];
    scored.log_odds[at] = corrected(number, block.pattern(at), context);
  });
  compete(number, scored.log_odds);
}

void PairScorer::find_closest(std::size_t number) {
  const Block& block = prepared_.blocks[number];
  auto& closest = blocks_[number].closest;
  closest.resize(groups_.size());
  for (std::size_t at = 0; at < block.candidates; ++at) {
    if (is_absent(first_of(block.pairs[at])) || is_absent(second_of(block.pairs[at]))) continue;
    for (const Pair pair : {block.pairs[at], swapped(block.pairs[at])}) {
      auto& three = closest[groups_[first_of(pair)]];
      const std::pair offered{block.likeness[at], groups_[second_of(pair)]};
      auto* place = std::find_if(three.begin(), three.end() - 1,
                                 [&](auto one) { return one.second == offered.second; });
      for (*place = std::max(*place, offered); place != three.begin() && place[-1] < *place;
           --place)
        std::swap(place[-1], *place);
    }
  }
}

void PairScorer::compete(std::size_t number, std::span<const float> log_odds) {
  const Block& block = prepared_.blocks[number];
  ScoredBlock& scored = blocks_[number];
  std::vector<float> settled(log_odds.begin(), log_odds.end());
  for_each_pair(block.candidates, [&](std::size_t at) {
    const std::uint32_t a = first_of(block.pairs[at]);
    const std::uint32_t b = second_of(block.pairs[at]);
    const Ruling ruling = is_absent(a) || is_absent(b)
                              ? Ruling::different
                              : ruling_on(constraints_, prepared_.values, a, b);
    settled[at] = ruled(ruling, log_odds[at]);
  });
  if (competes(model_.mixtures[number])) {
    // A known link holds its ends' places even if no search found it.
    std::vector<Pair> pairs(block.pairs.begin(), block.pairs.begin() + std::ssize(log_odds));
    for (const Pair pair : constraints_.known) {
      if (prepared_.block_of(first_of(pair), second_of(pair)) != number) continue;
      pairs.push_back(pair);
      settled.push_back(kCertain);
    }
    scored.competition = {prepared_, groups_, model_.mixtures[number].exclusion, pairs, settled};
  }
  for_each_pair(block.candidates, [&](std::size_t at) {
    const Pair pair = block.pairs[at];
    scored.probabilities[at] =
        settled[at] == kCertain
            ? 1
            : logistic(scored.competition.log_odds(first_of(pair), second_of(pair), settled[at]));
  });
}

ContextValues PairScorer::context_of(std::size_t block, Pair pair,
                                     std::span<const Comparison> pattern, float likeness,
                                     std::uint32_t gone) const {
  const ScoredBlock& scored = blocks_[block];
  const float rarity = scored.rarity.of(prepared_.values, first_of(pair), second_of(pair), pattern,
                                        model_.mixtures[block].discounts);
  return context_of(block, pair, scored.weights.odds_of(pattern), rarity, likeness, gone);
}

ContextValues PairScorer::context_of(std::size_t block, Pair pair, ClassOdds odds, float rarity,
                                     float likeness, std::uint32_t gone) const {
  ContextValues context{};
  context[kConstant] = 1;
  context[kMixtureOdds] = match_log_odds(odds, rarity);
  context[kSiblingOdds] = sibling_penalty(odds, rarity);
  context[kLikeness] = likeness;
  if (const auto& closest = blocks_[block].closest; !closest.empty()) {
    const auto rival_of = [&](Pair ends) {
      for (const auto& [rival, group] : closest[groups_[first_of(ends)]]) {
        if (group != groups_[second_of(ends)] && (gone == kNone || group != groups_[gone]))
          return rival;
      }
      return 0.0F;
    };
    // Where a source holds duplicates, the runner-up may be one of them.
    const auto [in_first, in_second] = model_.mixtures[block].exclusion;
    const auto rival = static_cast<float>(
        std::max({kFaintestRival, in_second * rival_of(pair), in_first * rival_of(swapped(pair))}));
    context[kLead] =
        std::clamp<float>(std::log(std::max(likeness, 0.01F) / rival), kLeastLead, kMostLead);
  }
  return context;
}

float PairScorer::corrected(std::size_t block, std::span<const Comparison> pattern,
                            const ContextValues& context) const {
  // Records with nothing to compare are no match, even if no other partner is left.
  if (std::ranges::none_of(
          pattern, [](Comparison one) { return is_main(aspect_of(one)) || level_of(one) > 0; }))
    return -kCertain / 2;
  const Correction& correction = prepared_.blocks[block].across ? model_.across : model_.inside;
  float log_odds = std::inner_product(context.begin(), context.end(), correction.by_context.begin(),
                                      context[kMixtureOdds]);
  for (const Comparison comparison : pattern) {
    if (!correction.by_comparison.empty()) log_odds += correction.by_comparison[comparison];
  }
  return std::clamp(with_trust(log_odds, trust_in(model_.mixtures[block], pattern)), -kCertain / 2,
                    kCertain / 2);
}

bool PairScorer::needs_likeness(std::size_t block) const {
  const Correction& correction = prepared_.blocks[block].across ? model_.across : model_.inside;
  return !blocks_[block].closest.empty() || correction.by_context[kLikeness] != 0;
}

bool PairScorer::score_alike(Pair first, Pair second) const {
  const Values& values = prepared_.values;
  const auto standing = [&](Pair pair) {
    return std::tuple(groups_[first_of(pair)], groups_[second_of(pair)],
                      ruling_on(constraints_, values, first_of(pair), second_of(pair)));
  };
  return values.original_of(first) == values.original_of(second) &&
         standing(first) == standing(second);
}

PairScorer::Score PairScorer::score(std::uint32_t a, std::uint32_t b) const {
  const std::size_t number = prepared_.block_of(a, b);
  const Block& block = prepared_.blocks[number];
  const ScoredBlock& scored = blocks_[number];
  const Pair pair = make_pair_key(a, b);
  float log_odds = -kCertain / 2;
  if (!model_.mixtures[number].discounts.empty()) {
    if (const auto place = block.find(pair))
      return {scored.log_odds[*place], scored.probabilities[*place]};
    const auto pattern = prepared_.pattern_of(a, b);
    const float likeness = needs_likeness(number) ? record_likeness(prepared_.values, a, b) : 0;
    log_odds = corrected(number, pattern, context_of(number, pair, pattern, likeness));
  }
  const Ruling ruling = ruling_on(constraints_, prepared_.values, a, b);
  if (ruling != Ruling::open) return {log_odds, ruling == Ruling::same ? 1.0F : 0.0F};
  return {log_odds, logistic(scored.competition.log_odds(a, b, log_odds))};
}

}  // namespace sameish::matching::records
