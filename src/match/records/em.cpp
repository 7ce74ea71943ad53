#include "match/records/em.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "match/records/anchors.hpp"
#include "match/records/discounts.hpp"
#include "match/records/mixture.hpp"
#include "match/records/siblings.hpp"

namespace sameish::matching::records {
namespace {

/// Where the data settle the classes, they have done so by then. Where they do not, as with a lone
/// field, more rounds would only creep away from the start, which is the best guess that there is.
constexpr std::size_t kRounds = 15;
/// Rarities and discounts change slowly and cost most, so they are renewed every few rounds.
constexpr std::size_t kRoundsBetweenRenewals = 4;
/// Siblings take this long to form at the start, and to settle after they are narrowed.
constexpr std::size_t kRoundsToSettle = 3;
/// Of the pairs that look like matches at the start, the share that may be strangers.
constexpr double kDoubtAtStart = 0.02;
/// As `kPriorPairs`, for an aspect that has two levels of the twelve.
constexpr double kPriorOfSide = 2 * kPriorPairs / kLevels;

class Em {
 public:
  Em(const Prepared& prepared, const Constraints& constraints, const Block& block,
     const Labels& groups, std::array<double, 2> exclusion)
      : values_(prepared.values),
        block_(block),
        facts_{prepared, block, groups},
        seen_(prepared.aspects()) {
    facts_.group_sizes.resize(groups.size());
    for (const std::uint32_t group : groups) ++facts_.group_sizes[group];
    facts_.rulings.resize(block.pairs.size());
    for_each_pair(block.pairs.size(), [&](std::size_t at) {
      facts_.rulings[at] =
          ruling_on(constraints, values_, first_of(block.pairs[at]), second_of(block.pairs[at]));
    });
    std::vector<double> weights(block.patterns.rows());
    for (std::size_t at = 0; at < block.pairs.size(); ++at)
      weights[block.pattern_of[at]] += block.weight_of(at);
    for (std::size_t pattern = 0; pattern < weights.size(); ++pattern)
      add_to(seen_, block.patterns.row(pattern), weights[pattern]);
    mixture_.identifying = identifying_fields(values_, block, seen_);
    mixture_.exclusion = exclusion;
    mixture_.penalties.resize(seen_.size());
    sides_ = prepared.pooled ? std::array{block.smaller_side, block.greater_side}
                             : std::array{things_in(block.first), things_in(block.second)};
  }

  FittedBlock run() && {
    start();
    SiblingLearner siblings(facts_, seen_, repeating_, mixture_);
    set_prior(mixture_.matches.size * static_cast<double>(mixture_.siblings.size()),
              mixture_.matches.size);
    for (std::size_t round = 0; round < kRounds; ++round) {
      if (round % kRoundsBetweenRenewals == 0) renew();
      posterior_ = expect(facts_, mixture_, usually_taken_);
      siblings.hand_back_movers(posterior_);
      const PairClass matches = maximise();
      set_prior(siblings.learn(posterior_, matches), posterior_.things + kLeastClassSize);
      if (round >= kRoundsToSettle && round + kRoundsToSettle < kRounds && round % 2 == 1)
        siblings.narrow_mistaken(posterior_, matches);
    }
    std::vector<float> probabilities = expect(facts_, mixture_, usually_taken_).probabilities;
    return {std::move(mixture_), std::move(probabilities)};
  }

 private:
  FieldKind kind_of(Aspect aspect) const { return values_.fields[field_of(aspect)].kind; }
  bool identifies(Aspect aspect) const {
    return is_main(aspect) && std::ranges::count(mixture_.identifying, field_of(aspect)) > 0;
  }
  double things_in(Stretch records) const {
    double things = 0;
    for (std::uint32_t record = records.begin; record < records.end; ++record)
      things += 1.0 / facts_.group_sizes[facts_.groups[record]];
    return things;
  }

  void start() {
    Counts strangers(seen_.size());
    double matches = 1;
    for (std::size_t at = 0; at < block_.pairs.size(); ++at) {
      const bool is_match = facts_.rulings[at] == Ruling::open
                                ? looks_like_match(block_.pattern(at), mixture_.identifying)
                                : facts_.rulings[at] == Ruling::same;
      posterior_.probabilities.push_back(is_match ? 1 : 0);
      matches += is_match ? std::min(block_.weight_of(at), kMostWeightOfOne) : 0;
      add_to(strangers, block_.pattern(at), block_.weight_of(at) * (is_match ? kDoubtAtStart : 1));
    }
    for (Aspect aspect = 0; aspect < seen_.size(); ++aspect) {
      const ByLevel& chance = mixture_.strangers.levels.emplace_back(smoothed(strangers[aspect]));
      ByLevel& expected = expected_.emplace_back(chance);
      if (!is_main(aspect)) continue;
      // A field that does not identify may as well be noise.
      expected = blend(expected_of_matches(seen_[aspect]), identifies(aspect) ? 0 : 1, chance);
      make_monotone(kind_of(aspect), chance, expected);
    }
    mixture_.matches = {
        std::min(matches, (competes(mixture_) ? block_.smaller_side : block_.all_pairs) / 2),
        expected_};
  }

  /// `things` are the matches between groups.
  void set_prior(double siblings, double things) {
    // In a table of a few rows, the classes' sizes could otherwise leave no strangers.
    mixture_.matches.size = std::min(mixture_.matches.size, block_.all_pairs / 2 + 0.5);
    mixture_.strangers.size =
        std::max(block_.all_pairs - mixture_.matches.size - siblings, 1 + block_.all_pairs / 10);
    mixture_.log_prior = std::log(mixture_.matches.size / mixture_.strangers.size);
    if (!competes(mixture_)) return;
    // In a matching, a pair is held against the things that are still without a partner.
    double log_free = 0;
    for (std::size_t side = 0; side < 2; ++side)
      log_free += mixture_.exclusion[1 - side] *
                  std::log((std::max(0.0, sides_[side] - things) + 1) / sides_[side]);
    usually_taken_ = 1 - std::exp(log_free);
    mixture_.log_prior -= log_free;
  }

  void renew() {
    Correlations correlations = find_correlations(block_, mixture_, posterior_.probabilities);
    mixture_.discounts = std::move(correlations.discounts);
    repeating_ = std::move(correlations.repeating);
    facts_.rarities = Rarity(values_, block_, posterior_.probabilities)
                          .of_pairs(values_, block_, block_.pairs.size(), mixture_.discounts);
  }

  /// Of the matches and the strangers. Returns the counts of the matches.
  PairClass maximise() {
    PairClass matches{kLeastClassSize, Counts(seen_.size())};
    Counts strangers(seen_.size());
    parallel_for(2, [&](std::size_t of_matches) {
      for (std::size_t pattern = 0; pattern < posterior_.masses.size(); ++pattern) {
        const Posterior::Mass& mass = posterior_.masses[pattern];
        if (of_matches == 0) {
          add_to(strangers, block_.patterns.row(pattern), mass.strangers);
        } else if (mass.matches >= kLeastMass) {
          matches.size += mass.matches;
          add_to(matches.levels, block_.patterns.row(pattern), mass.matches);
        }
      }
    });
    // One source has one style. But a lone field has no other to show its duplicates by.
    const bool often_equal =
        !block_.across && std::ranges::count(values_.fields, true, &FieldValues::compared) > 1;
    mixture_.matches.size = matches.size;
    for (Aspect aspect = 0; aspect < seen_.size(); ++aspect) {
      const ByLevel& chance = mixture_.strangers.levels[aspect] = smoothed(strangers[aspect]);
      ByLevel& levels = mixture_.matches.levels[aspect];
      // One pair alone may not show that matches can differ in a name: it would vouch for itself.
      ByLevel counts = matches.levels[aspect];
      for (Level level = 0; level < kSimilar && identifies(aspect); ++level)
        counts[level] = std::max(0.0, counts[level] - 1);
      levels = is_main(aspect) ? blend(counts, kPriorPairs, expected_[aspect])
                               : blend(counts, kPriorOfSide, chance);
      if (identifies(aspect))
        limit_disagreement(kind_of(aspect), often_equal, matches.levels[aspect], levels,
                           mixture_.penalties[aspect]);
      if (is_main(aspect)) make_monotone(kind_of(aspect), chance, levels);
    }
    return matches;
  }

  const Values& values_;
  const Block& block_;
  BlockFacts facts_;
  std::array<double, 2> sides_{};  ///< How many things each of the two sources holds.
  Counts seen_;                    ///< Of all pairs.
  Counts expected_;                ///< Of matches, before any is seen.

  Mixture mixture_;
  Posterior posterior_;
  std::vector<Pair> repeating_;
  double usually_taken_ = 0;
};

}  // namespace

FittedBlock fit_mixture(const Prepared& prepared, const Constraints& constraints,
                        const Block& block, const Labels& groups, std::array<double, 2> exclusion) {
  if (block.pairs.empty()) return {};
  return Em(prepared, constraints, block, groups, exclusion).run();
}

}  // namespace sameish::matching::records
