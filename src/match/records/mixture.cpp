#include "match/records/mixture.hpp"

#include <algorithm>

#include "core/prefetch.hpp"

namespace sameish::matching::records {
namespace {

/// Far below any sum of weights, and still exact when it is taken away again.
constexpr float kImpossible = -1000;
/// A value that is seen once or twice is no more than about twenty times rarer than usual.
constexpr double kMostRarity = 3;

/// `things` has, for each value, how many things hold it. Returns how many hold a usual one.
double turn_into_rarities(const FieldValues& field, std::vector<float>& things) {
  TermTable things_by_word;
  double sum = 0;
  double squares = 0;
  for (std::size_t value = 0; value < things.size(); ++value) {
    if (things[value] == 0) continue;
    if (has_parts(field)) {
      for (const SparseEntry& word : field.words.row(value))
        things_by_word.add(word.column, things[value]);
    }
    // One of them is the pair's own.
    things[value] = std::max(things[value] - 1, 1.0F);
    sum += things[value];
    squares += double{things[value]} * things[value];
  }
  for (std::size_t value = 0; value < things.size(); ++value) {
    if (things[value] == 0) continue;
    // "John" alone is a rare full name, but it may be what is left of any John's.
    if (has_parts(field) && field.words.row(value).size() == 1)
      things[value] = std::max(things[value], things_by_word.of(field.words.row(value)[0].column));
    things[value] = rarity_of(things[value], squares / sum);
  }
  return sum > 0 ? squares / sum : 1;
}

}  // namespace

float shift_to_leave(std::span<const float> log_odds, double most) {
  constexpr int kHalvings = 20;
  float low = -kCertain / 10;
  float high = 0;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const float middle = (low + high) / 2;
    double sum = 0;
    for (const float one : log_odds) sum += logistic(one + middle);
    (sum > most ? high : low) = middle;
  }
  return high;
}

float rarity_of(double others, double usual) {
  return static_cast<float>(std::min(std::log(usual / others), kMostRarity));
}

MixtureWeights::MixtureWeights(const Mixture& mixture)
    : table_(mixture.discounts.size() * kLevels), classes_(mixture.lookalikes.size()) {
  for (Feature feature = 0; feature < mixture.discounts.size(); ++feature) {
    for (Level level = 0; level < kLevels; ++level) {
      const auto weight = [&](const PairClass& pairs) {
        return mixture.discounts[feature] *
               std::log(pairs.levels[feature][level] / mixture.unrelated.levels[feature][level]);
      };
      Row& row = table_[comparison_of(feature, level)];
      row[0] = static_cast<float>(weight(mixture.matches));
      for (std::size_t i = 0; i < classes_; ++i) {
        const auto& [field, pairs, if_missing] = mixture.lookalikes[i];
        // A class that needs its own field starts as impossible, and the field lifts that.
        const bool lifts = feature == main_feature(field) && !if_missing;
        row[i + 1] = static_cast<float>(weight(pairs)) - (lifts ? kImpossible : 0);
      }
    }
  }
  priors_[0] = static_cast<float>(mixture.log_prior);
  for (std::size_t i = 0; i < classes_; ++i) {
    priors_[i + 1] =
        (mixture.lookalikes[i].if_missing ? 0 : kImpossible) +
        static_cast<float>(std::log(mixture.lookalikes[i].pairs.size / mixture.unrelated.size));
  }
}

ClassOdds MixtureWeights::odds_of(std::span<const Comparison> pattern,
                                  std::span<float> shares) const {
  Row sums = priors_;
  for (const Comparison comparison : pattern) {
    const Row& row = table_[comparison];
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += row[i];
  }
  const auto lookalikes = std::span(sums).subspan(1, classes_);
  if (lookalikes.empty()) return {sums[0], kImpossible};
  const float most = std::ranges::max(lookalikes);
  float total = 0;
  for (float& sum : lookalikes) total += sum = sum < most - 10 ? 0 : std::exp(sum - most);
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = lookalikes[i] / total;
  return {sums[0], most + std::log(total)};
}

Rarity::Rarity(const Values& values, const Block& block, std::span<const float> probabilities) {
  std::vector<float> copies(values.size(), 1);
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    if (probabilities[i] == 0) continue;
    const auto expected = static_cast<float>(probabilities[i] * block.weight_of(i));
    copies[first_of(block.pairs[i])] += expected;
    copies[second_of(block.pairs[i])] += expected;
  }
  // The searches pair each of a thousand equal rows with only a few of the others.
  std::vector<float> equals(values.size());
  for (const std::uint32_t original : values.originals) ++equals[original];
  for (std::size_t record = 0; record < copies.size(); ++record)
    copies[record] = std::max(copies[record], equals[values.originals[record]]);
  for (const FieldValues& field : values.fields) by_value_.emplace_back(field.values.size());
  const auto count = [&](Stretch records) {
    for (std::uint32_t record = records.begin; record < records.end; ++record) {
      for (const auto& [field, value] : values.entries.row(record))
        by_value_[field][value] += 1 / copies[record];
    }
  };
  count(block.first);
  if (block.second != block.first) count(block.second);
  things_ = by_value_;
  usual_.resize(by_value_.size());
  parallel_for(usual_.size(), [&](std::size_t field) {
    usual_[field] = turn_into_rarities(values.fields[field], by_value_[field]);
  });
}

float Rarity::take(const Values& values, Comparison comparison, std::span<const Entry>& rest_of_a,
                   std::span<const Entry>& rest_of_b) const {
  if (level_of(comparison) < kSimilar) return 0;
  const std::uint32_t field = field_of(feature_of(comparison));
  if (level_of(comparison) != kExact && values.fields[field].kind != FieldKind::text) return 0;
  const auto of_a = take_field(rest_of_a, field);
  if (of_a.empty()) return 0;
  if (level_of(comparison) == kExact && of_a.size() == 1) return by_value_[field][of_a[0].value];
  const auto of_b = take_field(rest_of_b, field);
  // Of two near values, the commoner is the one that was meant.
  const auto rarest = [&](std::span<const Entry> entries) {
    float most = kImpossible;
    for (const Entry entry : entries) most = std::max(most, by_value_[field][entry.value]);
    return most;
  };
  const float rarity = std::min(rarest(of_a), rarest(of_b));
  if (level_of(comparison) >= kOneEdit) return rarity;
  // To be merely like a rare value is nothing special, but to be like a common one is less.
  return std::min(rarity, 0.0F) * static_cast<float>(level_of(comparison) - kSimilar + 1) /
         (kOneEdit - kSimilar + 1);
}

std::vector<float> Rarity::of_pairs(const Values& values, const Block& block, std::size_t count,
                                    std::span<const double> discounts) const {
  constexpr std::size_t kAhead = 6;
  std::vector<float> rarities(count);
  parallel_each(count, [&](std::size_t at) {
    if (at + 2 * kAhead < count) {
      prefetch(&values.entries.offsets[second_of(block.pairs[at + 2 * kAhead])]);
      prefetch(&block.patterns.offsets[block.pattern_of[at + 2 * kAhead]]);
      prefetch(values.entries.row(second_of(block.pairs[at + kAhead])).data());
      prefetch(block.pattern(at + kAhead).data());
    }
    rarities[at] = of(values, first_of(block.pairs[at]), second_of(block.pairs[at]),
                      block.pattern(at), discounts);
  });
  return rarities;
}

[[gnu::flatten]] float Rarity::of(const Values& values, std::uint32_t a, std::uint32_t b,
                                  std::span<const Comparison> pattern,
                                  std::span<const double> discounts) const {
  auto rest_of_a = values.entries.row(a);
  auto rest_of_b = values.entries.row(b);
  double sum = 0;
  for (const Comparison comparison : pattern) {
    if (level_of(comparison) >= kSimilar)
      sum += discounts[feature_of(comparison)] * take(values, comparison, rest_of_a, rest_of_b);
  }
  return static_cast<float>(sum);
}

}  // namespace sameish::matching::records
