#include "match/records/pair_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/disjoint_sets.hpp"
#include "match/records/twins.hpp"

namespace sameish::matching::records {
namespace {

/// Past this difference in likeness, a pair is plainly behind or ahead.
constexpr float kWidestLead = 0.3F;
/// The likeness of a usual pair in doubt.
constexpr float kUsualLikeness = 0.5F;
/// Below these log-odds, no word can make a pair matter.
constexpr float kLeastWorded = -7;

float weight_by_context(const Correction& correction, std::span<const Comparison> pattern,
                        const PairContext& context) {
  float sum = std::inner_product(context.values.begin(), context.values.end(),
                                 correction.by_context.begin(), 0.0F);
  if (correction.by_comparison.empty()) return sum;
  for (const Comparison comparison : pattern) sum += correction.by_comparison[comparison];
  for (const std::uint32_t word : context.unshared_words()) {
    for (const SparseEntry& one :
         std::ranges::equal_range(correction.by_word, word, {}, &SparseEntry::column))
      sum += one.value;
  }
  return sum;
}

/// Twins that the other sources do not vouch for must be the more alike. This takes 2 off the
/// log-odds at a trust of 0.7, and 28 at the least trust.
float penalty_of_trust(double trust) {
  return trust < 1 ? static_cast<float>(-6 * std::log(trust)) : 0;
}

/// Where nothing shows that a source repeats its things, a known partner there is the only one,
/// however well another suits.
void close_taken_places(const Roles& roles, const Labels& groups, std::span<const Pair> known,
                        const Block& block, std::span<float> probabilities) {
  for (std::size_t side = 0; side < 2 && !known.empty(); ++side) {
    if (roles.repeats[side] > kMostUnseenRepeats || roles.sharing[side] == 1) continue;
    const auto asker = [&](Pair pair) {
      return groups[first_of(side == 1 ? pair : swapped(pair))];
    };
    const auto partner = [&](Pair pair) { return asker(swapped(pair)); };
    Labels partners(groups.size(), kNone);
    for (const Pair pair : known) partners[asker(pair)] = partner(pair);
    parallel_each(block.candidates, [&](std::size_t at) {
      const std::uint32_t taken = partners[asker(block.pairs[at])];
      if (taken != kNone && taken != partner(block.pairs[at])) probabilities[at] = 0;
    });
  }
}

}  // namespace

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
  if (block.across) scored.without_leads = scored.log_odds;
  scored.probabilities.resize(block.candidates);
  if (mixture.discounts.empty()) return;
  std::vector<ClassOdds> odds(block.patterns.rows());
  parallel_each(odds.size(),
                [&](std::size_t at) { odds[at] = scored.weights.odds_of(block.patterns.row(at)); });

  // Rarity counts things, so it needs a first guess at which records are one thing.
  std::vector<float> guess(block.pairs.size());
  parallel_each(guess.size(), [&](std::size_t at) {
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
  if (block.across) scored.rivals = {prepared_.values, block, groups_, absent_};
  const std::vector<float> rarities =
      scored.rarity.of_pairs(prepared_.values, block, block.candidates, mixture.discounts);
  const bool weighs_words = block.across || !model_.inside.by_comparison.empty();
  const auto is_behind = [](const PairContext& context) {
    return std::max(context.values[kLead], context.values[kPartnerLead]) < -kWidestLead;
  };
  parallel_each(block.candidates, [&](std::size_t at) {
    const Pair pair = block.pairs[at];
    PairContext context = context_of(number, pair, odds[block.pattern_of[at]], rarities[at],
                                     block.likeness.empty() ? 0 : block.likeness[at], kNone);
    scored.mixture_odds[at] = context.values[kMixtureOdds];
    scored.log_odds[at] = corrected(number, block.pattern(at), context);
    if (scored.log_odds[at] < kLeastWorded || !weighs_words || is_behind(context)) return;
    add_unshared_words(prepared_.values, first_of(pair), second_of(pair), context);
    scored.log_odds[at] = corrected(number, block.pattern(at), context);
    if (!block.across) return;
    context.values[kLead] = context.values[kPartnerLead] = 0;
    scored.without_leads[at] = corrected(number, block.pattern(at), context);
  });
  compete(number, scored.log_odds);
}

void PairScorer::compete(std::size_t number, std::span<const float> log_odds) {
  const Block& block = prepared_.blocks[number];
  ScoredBlock& scored = blocks_[number];
  std::vector<float> settled(log_odds.begin(), log_odds.end());
  parallel_each(block.candidates, [&](std::size_t at) {
    const std::uint32_t a = first_of(block.pairs[at]);
    const std::uint32_t b = second_of(block.pairs[at]);
    const Constraint constraint = is_absent(a) || is_absent(b)
                                      ? Constraint::cannot_link
                                      : constraint_on(constraints_, prepared_.values, a, b);
    settled[at] = constrained(constraint, log_odds[at]);
  });
  std::vector<Pair> known;
  if (competes(model_.mixtures[number])) {
    // A known link holds its ends' places even if no search found it.
    std::vector<Pair> pairs(block.pairs.begin(), block.pairs.begin() + std::ssize(log_odds));
    for (const Pair pair : constraints_.known) {
      if (prepared_.block_of(first_of(pair), second_of(pair)) != number) continue;
      known.push_back(pair);
      pairs.push_back(pair);
      settled.push_back(kCertain);
    }
    scored.competition = {prepared_, groups_, model_.mixtures[number].roles.sharing, pairs,
                          settled};
  }
  parallel_each(block.candidates, [&](std::size_t at) {
    const Pair pair = block.pairs[at];
    scored.probabilities[at] =
        settled[at] == kCertain
            ? 1
            : logistic(scored.competition.log_odds(first_of(pair), second_of(pair), settled[at]));
  });
  if (!prepared_.pooled)
    close_taken_places(model_.mixtures[number].roles, groups_, known, block, scored.probabilities);
}

PairContext PairScorer::context_of(std::size_t block, Pair pair,
                                   std::span<const Comparison> pattern, float likeness,
                                   std::uint32_t gone) const {
  const ScoredBlock& scored = blocks_[block];
  const float rarity = scored.rarity.of(prepared_.values, first_of(pair), second_of(pair), pattern,
                                        model_.mixtures[block].discounts);
  PairContext context =
      context_of(block, pair, scored.weights.odds_of(pattern), rarity, likeness, gone);
  add_unshared_words(prepared_.values, first_of(pair), second_of(pair), context);
  return context;
}

PairContext PairScorer::context_of(std::size_t block, Pair pair, ClassOdds odds, float rarity,
                                   float likeness, std::uint32_t gone) const {
  PairContext context;
  context.values[kConstant] = 1;
  context.values[kMixtureOdds] = match_log_odds(odds, rarity);
  context.values[kLookalikeOdds] = lookalike_penalty(odds, rarity);
  context.values[kLikeness] = likeness - kUsualLikeness;
  if (!prepared_.blocks[block].across) return context;
  const Roles& roles = model_.mixtures[block].roles;
  for (std::size_t side = 0; side < 2; ++side) {
    const Pair ends = side == 0 ? pair : swapped(pair);
    const float lead =
        std::clamp(likeness - blocks_[block].rivals.likeness(first_of(ends), second_of(ends), gone),
                   -kWidestLead, kWidestLead);
    // Where a source repeats its things, the rival may be another record of the partner's.
    context.values[side == roles.asker ? kLead : kPartnerLead] =
        static_cast<float>(1 - std::min(1.0, roles.repeats[1 - side])) * (lead - kWidestLead / 3);
  }
  return context;
}

float PairScorer::corrected(std::size_t block, std::span<const Comparison> pattern,
                            const PairContext& context) const {
  // Records with nothing to compare are no match, even if no other partner is left.
  if (std::ranges::none_of(
          pattern, [](Comparison one) { return is_main(feature_of(one)) || level_of(one) > 0; }))
    return -kCertain / 2;
  const Mixture& mixture = model_.mixtures[block];
  const Correction& taught = prepared_.blocks[block].across ? model_.across : model_.inside;
  const float own =
      context.values[kMixtureOdds] + weight_by_context(mixture.correction, pattern, context);
  return std::clamp(own - penalty_of_trust(trust_in(mixture, pattern)) +
                        weight_by_context(taught, pattern, context),
                    -kCertain / 2, kCertain / 2);
}

bool PairScorer::score_alike(Pair first, Pair second) const {
  const Values& values = prepared_.values;
  const auto standing = [&](Pair pair) {
    return std::tuple(groups_[first_of(pair)], groups_[second_of(pair)],
                      constraint_on(constraints_, values, first_of(pair), second_of(pair)));
  };
  return values.original_of(first) == values.original_of(second) &&
         standing(first) == standing(second);
}

PairScore PairScorer::score(std::uint32_t a, std::uint32_t b) const {
  const std::size_t number = prepared_.block_of(a, b);
  const Block& block = prepared_.blocks[number];
  const ScoredBlock& scored = blocks_[number];
  const Pair pair = make_pair_key(a, b);
  float log_odds = -kCertain / 2;
  if (!model_.mixtures[number].discounts.empty()) {
    if (const auto place = block.find(pair))
      return {scored.log_odds[*place], scored.probabilities[*place]};
    const auto pattern = prepared_.compared(a, b);
    const float likeness = block.likeness.empty() ? 0 : record_likeness(prepared_.values, a, b);
    log_odds = corrected(number, pattern, context_of(number, pair, pattern, likeness));
  }
  const Constraint constraint = constraint_on(constraints_, prepared_.values, a, b);
  if (constraint != Constraint::none)
    return {log_odds, constraint == Constraint::must_link ? 1.0F : 0.0F};
  return {log_odds, logistic(scored.competition.log_odds(a, b, log_odds))};
}

}  // namespace sameish::matching::records
