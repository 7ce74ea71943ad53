#include "match/records/em.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/group_in_blocks.hpp"
#include "match/records/discounts.hpp"
#include "match/records/expectations.hpp"
#include "match/records/lookalikes.hpp"
#include "match/records/mixture.hpp"
#include "match/records/roles.hpp"

namespace sameish::matching::records {
namespace {

/// Where the data settle the classes, they have done so by then. Where they do not, as with a lone
/// field, more rounds would only creep away from the start, which is the best guess that there is.
constexpr std::size_t kRounds = 15;
/// Rarities and discounts change slowly and cost most, so they are renewed every few rounds.
constexpr std::size_t kRoundsBetweenRenewals = 4;
/// Of the pairs that look like matches at the start, the share that may be unrelated.
constexpr double kDoubtAtStart = 0.02;
/// As `kPriorPairs`, for a feature that has two levels of the twelve.
constexpr double kPriorOfSide = 2 * kPriorPairs / kLevels;
/// Enough to show an agreement that one unrelated pair in a thousand has.
constexpr double kImaginedPairs = 1000;
/// Each tenth of similarity has this share of the unrelated pairs of the one below.
constexpr double kFallByLevel = 0.15;
/// Of the duplicates in one source, at least this share have one name equal or one edit apart.
constexpr double kLeastCloseShare = 0.01;

class Em {
 public:
  Em(const Prepared& prepared, const Constraints& constraints, const Block& block,
     const Labels& groups, bool has_rivals)
      : values_(prepared.values),
        block_(block),
        facts_{prepared, block, groups},
        seen_(prepared.features()) {
    facts_.group_sizes.resize(groups.size());
    for (const std::uint32_t group : groups) ++facts_.group_sizes[group];
    facts_.members = group_in_blocks<BlockFacts::Member>(
        block.patterns.rows(), block.pairs.size(), [&](std::size_t at, auto add) {
          add(block.pattern_of[at], {.place = static_cast<std::uint32_t>(at)});
        });
    std::vector<double> weights(block.patterns.rows());
    facts_.for_each_pattern([&](std::size_t pattern) {
      for (BlockFacts::Member& member : facts_.members.row(pattern)) {
        const Pair pair = block.pairs[member.place];
        member.share = static_cast<float>(prepared.weight_of(pair));
        member.constraint = constraint_on(constraints, values_, first_of(pair), second_of(pair));
        weights[pattern] += block.weight_of(member.place) * member.share;
      }
    });
    all_pairs_ = std::max(sum_of(weights), 1.0);
    for (std::size_t pattern = 0; pattern < weights.size(); ++pattern)
      add_to(seen_, block.patterns.row(pattern), weights[pattern]);
    mixture_.identifying = identifying_fields(values_, block, seen_);
    if (has_rivals) mixture_.roles.sharing = given_sharing(prepared, block);
    std::size_t names = 0;
    expectations_.resize(values_.fields.size());
    for (std::uint32_t field = 0; field < values_.fields.size(); ++field)
      expectations_[field] = expectation_of(values_.fields[field], kNone, block.across);
    for (const std::uint32_t field : mixture_.identifying) {
      expectations_[field] = expectation_of(values_.fields[field], names, block.across);
      names += values_.fields[field].kind == FieldKind::text && expectations_[field].tells_apart;
    }
    sides_ = prepared.pooled ? std::array{block.smaller_side, block.greater_side}
                             : std::array{things_in(block.first), things_in(block.second)};
  }

  FittedBlock run() && {
    if (mixture_.identifying.empty()) return {{}, std::vector<float>(block_.pairs.size())};
    start();
    LookalikeLearner lookalikes(values_, block_, all_pairs_, seen_, expectations_, mixture_);
    set_prior(mixture_.matches.size * static_cast<double>(mixture_.lookalikes.size()),
              mixture_.matches.size);
    for (std::size_t round = 0; round < kRounds; ++round) {
      if (round % kRoundsBetweenRenewals == 0) renew();
      const bool is_before_renewal = (round + 1) % kRoundsBetweenRenewals == 0;
      expect(facts_, mixture_, usually_taken_, is_before_renewal, posterior_);
      const PairClass matches = maximise();
      set_prior(lookalikes.learn(posterior_, matches), posterior_.things + kLeastClassSize);
    }
    expect(facts_, mixture_, usually_taken_, true, posterior_);
    return {std::move(mixture_), std::move(posterior_.probabilities)};
  }

 private:
  FieldKind kind_of(Feature feature) const { return values_.fields[field_of(feature)].kind; }
  bool identifies(Feature feature) const {
    return is_main(feature) && std::ranges::count(mixture_.identifying, field_of(feature)) > 0;
  }
  /// The shares among unrelated pairs. A few rows cannot show how seldom those share a name, so
  /// more of them are imagined, nearly all at the lowest levels.
  ByLevel by_chance(Feature feature, ByLevel counts) const {
    const FieldValues& field = values_.fields[field_of(feature)];
    if (is_main(feature) && (field.identifying || is_personal(field.meaning))) {
      double imagined = kImaginedPairs * (1 - kFallByLevel);
      for (Level level = 0; level < kSimilar; ++level, imagined *= kFallByLevel)
        counts[level] += imagined;
      counts[kExact] += kImaginedPairs * chance_of_equal(field.meaning);
    }
    return smoothed(counts);
  }
  /// The most matches that there can be beside these, which are counts.
  double most_duplicates(const PairClass& matches) const {
    double close = 0;
    for (const std::uint32_t field : mixture_.identifying) {
      if (values_.fields[field].kind != FieldKind::inner_codes)
        close = std::max(close, close_share(matches.levels[main_feature(field)]));
    }
    return (close + 0.1) / kLeastCloseShare;
  }
  double things_in(Stretch records) const {
    double things = 0;
    for (std::uint32_t record = records.begin; record < records.end; ++record)
      things += 1.0 / facts_.group_sizes[facts_.groups[record]];
    return things;
  }

  void start() {
    posterior_.probabilities.resize(block_.pairs.size());
    std::vector<Posterior::Mass> masses(block_.patterns.rows());
    facts_.for_each_pattern([&](std::size_t pattern) {
      const bool looks_so = looks_like_match(block_.patterns.row(pattern), mixture_.identifying);
      for (const auto& [at, share, rarity, constraint] : facts_.members.row(pattern)) {
        const bool is_match =
            constraint == Constraint::none ? looks_so : constraint == Constraint::must_link;
        masses[pattern].unrelated += share * block_.weight_of(at) * (is_match ? kDoubtAtStart : 1);
        if (!is_match) continue;
        posterior_.probabilities[at] = 1;
        masses[pattern].matches += share * std::min(block_.weight_of(at), kMostWeightOfOne);
      }
    });
    Counts unrelated(seen_.size());
    double matches = 1;
    for (std::size_t pattern = 0; pattern < masses.size(); ++pattern) {
      matches += masses[pattern].matches;
      add_to(unrelated, block_.patterns.row(pattern), masses[pattern].unrelated);
    }
    for (Feature feature = 0; feature < seen_.size(); ++feature) {
      const ByLevel& chance =
          mixture_.unrelated.levels.emplace_back(by_chance(feature, unrelated[feature]));
      ByLevel& expected = expected_.emplace_back(chance);
      if (!is_main(feature)) continue;
      expected = expected_levels(values_.fields[field_of(feature)],
                                 expectations_[field_of(feature)], seen_[feature], chance);
      make_monotone(kind_of(feature), chance, expected);
    }
    mixture_.matches = {
        std::min(matches, (competes(mixture_) ? block_.smaller_side : all_pairs_) / 2), expected_};
  }

  /// `things` are the matches between groups.
  void set_prior(double lookalikes, double things) {
    // In a table of a few rows, the classes' sizes could otherwise leave no unrelated.
    mixture_.matches.size = std::min(mixture_.matches.size, all_pairs_ / 2 + 0.5);
    mixture_.unrelated.size =
        std::max(all_pairs_ - mixture_.matches.size - lookalikes, 1 + all_pairs_ / 10);
    mixture_.log_prior = std::log(mixture_.matches.size / mixture_.unrelated.size);
    if (!competes(mixture_)) return;
    // In a matching, a pair is held against the things that are still without a partner.
    double log_free = 0;
    for (std::size_t side = 0; side < 2; ++side)
      log_free += std::log(std::lerp((std::max(0.0, sides_[side] - things) + 1) / sides_[side], 1.0,
                                     mixture_.roles.sharing[1 - side]));
    usually_taken_ = 1 - std::exp(log_free);
    mixture_.log_prior -= log_free;
  }

  void renew() {
    Rarity rarity;
    side_by_side([&] { rarity = Rarity(values_, block_, posterior_.probabilities); },
                 [&] {
                   mixture_.discounts =
                       find_discounts(facts_.prepared, block_, mixture_, posterior_.probabilities);
                 });
    const std::vector<float> rarities =
        rarity.of_pairs(values_, block_, block_.pairs.size(), mixture_.discounts);
    std::vector<BlockFacts::Member>& members = facts_.members.entries;
    parallel_each(members.size(),
                  [&](std::size_t at) { members[at].rarity = rarities[members[at].place]; });
  }

  /// Of the matches and the unrelated. Returns the counts of the matches.
  PairClass maximise() {
    PairClass matches{kLeastClassSize, Counts(seen_.size())};
    Counts unrelated(seen_.size());
    parallel_for(2, [&](std::size_t of_matches) {
      for (std::size_t pattern = 0; pattern < posterior_.masses.size(); ++pattern) {
        const Posterior::Mass& mass = posterior_.masses[pattern];
        if (of_matches == 0) {
          add_to(unrelated, block_.patterns.row(pattern), mass.unrelated);
        } else if (mass.matches >= kLeastMass) {
          matches.size += mass.matches;
          add_to(matches.levels, block_.patterns.row(pattern), mass.matches);
        }
      }
    });
    mixture_.matches.size = matches.size;
    if (!block_.across) mixture_.matches.size = std::min(matches.size, most_duplicates(matches));
    for (Feature feature = 0; feature < seen_.size(); ++feature) {
      const ByLevel& chance = mixture_.unrelated.levels[feature] =
          by_chance(feature, unrelated[feature]);
      ByLevel& levels = mixture_.matches.levels[feature];
      // One pair alone may not show that matches can differ in a name: it would vouch for itself.
      ByLevel counts = matches.levels[feature];
      for (Level level = 0; level < kSimilar && identifies(feature); ++level)
        counts[level] = std::max(0.0, counts[level] - 1);
      if (!is_main(feature)) {
        levels = blend(counts, kPriorOfSide, chance);
        continue;
      }
      const Expectation& expectation = expectations_[field_of(feature)];
      const double prior = identifies(feature) ? kPriorPairs : kPriorPairs / 4;
      levels = blend(counts, prior, expected_[feature]);
      bound_differing(values_.fields[field_of(feature)], expectation, levels);
      make_monotone(kind_of(feature), chance, levels);
    }
    return matches;
  }

  const Values& values_;
  const Block& block_;
  BlockFacts facts_;
  std::array<double, 2> sides_{};  ///< How many things each of the two sources holds.
  Counts seen_;                    ///< Of all pairs.
  double all_pairs_ = 0;
  Counts expected_;  ///< Of matches, before any is seen.

  Mixture mixture_;
  Posterior posterior_;
  std::vector<Expectation> expectations_;  ///< By field.
  double usually_taken_ = 0;
};

}  // namespace

FittedBlock fit_mixture(const Prepared& prepared, const Constraints& constraints,
                        const Block& block, const Labels& groups, bool has_rivals) {
  if (block.pairs.empty()) return {};
  return Em(prepared, constraints, block, groups, has_rivals).run();
}

}  // namespace sameish::matching::records
