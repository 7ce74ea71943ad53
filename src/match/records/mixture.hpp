// The log-odds of a match under a mixture, in natural units.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "match/records/model.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {

/// With the matches, their weights fill one cache line.
inline constexpr std::size_t kMostLookalikeClasses = 14;

/// The log-odds of a known link. Those of the model stop at half of it, and doubles hold both.
inline constexpr float kCertain = 600;

/// Below -30 it is 0, which saves the time of most pairs.
inline float logistic(float log_odds) { return log_odds < -30 ? 0 : 1 / (1 + std::exp(-log_odds)); }

inline float constrained(Constraint constraint, float log_odds) {
  if (constraint == Constraint::none) return log_odds;
  return constraint == Constraint::must_link ? kCertain : -kCertain;
}

/// What to add to these log-odds, at most 0, so that their probabilities add up to at most `most`.
float shift_to_leave(std::span<const float> log_odds, double most);

/// How a pattern's chance as a match, and as lookalikes of any class, compares with that as
/// unrelated. Both are logs, and have the classes' priors in them.
struct ClassOdds {
  float match = 0;
  float lookalikes = 0;
};

class MixtureWeights {
 public:
  explicit MixtureWeights(const Mixture& mixture);

  /// Fills `shares`, if it is not empty, with each class's share of the lookalikes.
  ClassOdds odds_of(std::span<const Comparison> pattern, std::span<float> shares = {}) const;
  /// What one comparison adds to the log-odds of a match against unrelated.
  float weight_of(Comparison comparison) const { return table_[comparison].front(); }

 private:
  /// The matches' weight, and then that of each class of lookalikes.
  using Row = std::array<float, kMostLookalikeClasses + 2>;
  std::vector<Row> table_;
  Row priors_{};
  std::size_t classes_;
};

/// The log-odds of lookalikes against unrelated. A household shares its rare surname too.
inline float lookalike_log_odds(ClassOdds odds, float rarity) {
  return odds.lookalikes + std::max(rarity, 0.0F);
}

/// What the chance of lookalikes takes off the log-odds of a match.
inline float lookalike_penalty(ClassOdds odds, float rarity) {
  const float lookalikes = lookalike_log_odds(odds, rarity);
  return std::abs(lookalikes) > 8 ? std::max(lookalikes, 0.0F) : std::log(1 + std::exp(lookalikes));
}

/// Of a match against all else, for a pair whose shared values have this `rarity`.
inline float match_log_odds(ClassOdds odds, float rarity) {
  return std::clamp(odds.match + rarity - lookalike_penalty(odds, rarity), -kCertain / 2,
                    kCertain / 2);
}

/// Whether a value of one word may be what is left of a longer one, as "John" is.
inline bool has_parts(const FieldValues& field) {
  return field.kind == FieldKind::text && field.mean_words > 1.5;
}

/// Of a value that so many other things hold.
float rarity_of(double others, double usual);

/// How much rarer than usual each value is. It counts things and not records: a title that forty
/// citations of one paper share is rare.
class Rarity {
 public:
  Rarity() = default;
  /// `probabilities` are those of the block's pairs, or empty.
  Rarity(const Values& values, const Block& block, std::span<const float> probabilities);
  /// From the rarities themselves, by field and value. It then has no counts.
  explicit Rarity(std::vector<std::vector<float>> by_value) : by_value_(std::move(by_value)) {}

  /// By field: how many things hold each value, and how many others hold a usual one.
  const std::vector<std::vector<float>>& things() const { return things_; }
  const std::vector<double>& usual() const { return usual_; }

  /// The log of how much rarer than usual the value is that a comparison rests on. It takes the
  /// two records' entries off as far as it reads, so comparisons must come in their order.
  float take(const Values& values, Comparison comparison, std::span<const Entry>& rest_of_a,
             std::span<const Entry>& rest_of_b) const;
  /// The sum of those over a pattern, each with its feature's discount.
  float of(const Values& values, std::uint32_t a, std::uint32_t b,
           std::span<const Comparison> pattern, std::span<const double> discounts) const;
  /// That sum for each of a block's first `count` pairs.
  std::vector<float> of_pairs(const Values& values, const Block& block, std::size_t count,
                              std::span<const double> discounts) const;

 private:
  std::vector<std::vector<float>> by_value_;  ///< Of each field.
  std::vector<std::vector<float>> things_;
  std::vector<double> usual_;
};

}  // namespace sameish::matching::records
