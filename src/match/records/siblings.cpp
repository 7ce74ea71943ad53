#include "match/records/siblings.hpp"

#include <algorithm>
#include <cmath>

#include "match/records/mixture.hpp"

namespace sameish::matching::records {
namespace {

// These were set on tables of people, citations and products, real and generated.

/// The most siblings at a high level of their field, for each one at the level below.
constexpr double kSiblingDecay = 0.4;
/// The share of the pairs that must have a field for them to stand for those that lack it.
constexpr double kUsuallyFilled = 0.7;
/// Namesakes differ in more than this share of the other fields in which matches are mostly close.
constexpr double kNamesakeShare = 0.22;
/// The share of the matches that have a gross error in any one field, before any is seen.
constexpr double kGrossErrors = 0.1;
/// As shares of the matches: a class that is worth judging, and one that errors hardly explain.
constexpr double kFewestSiblings = 0.02;
constexpr double kManyErrors = 0.4;

/// One edit makes another code, but only a mistyped name.
Level sibling_limit(FieldKind kind) {
  if (kind == FieldKind::inner_codes) return kOneRarestCode;
  return kind == FieldKind::code ? kExact : kOneEdit;
}

/// Siblings grow ever rarer over the high levels of their own field, and agree only by chance.
void keep_apart(FieldKind kind, const ByLevel& chance, ByLevel& siblings) {
  for (Level level = kSimilar; level < kLevels; ++level) {
    if (level >= sibling_limit(kind)) {
      siblings[level] = (kind == FieldKind::inner_codes ? 1e-9 : 1) * chance[level];
    } else if (kind != FieldKind::code) {
      siblings[level] = std::min(siblings[level], kSiblingDecay * siblings[level - 1]);
    }
  }
  siblings = normalised(siblings);
}

/// True siblings differ from matches in some other field as well, or are too many to be errors.
/// Both classes hold counts.
bool are_mistaken_matches(const PairClass& siblings, const PairClass& matches) {
  const double ratio = siblings.size / matches.size;
  if (ratio < kFewestSiblings || ratio > 1) return false;
  double contrast = 0;
  double other_fields = 0;
  for (Aspect aspect = 0; aspect < matches.levels.size(); aspect += 2) {
    const double of_siblings = sum_of(siblings.levels[aspect]);
    const double of_matches = sum_of(matches.levels[aspect]);
    if (of_siblings == 0 || of_matches == 0) continue;
    // The Kolmogorov-Smirnov distance, on the side of the low levels. A sparse field shows less.
    const double fill = of_siblings / siblings.size;
    double gap = 0;
    for (Level level = 0; level < kOneEdit; ++level) {
      gap +=
          siblings.levels[aspect][level] / of_siblings - matches.levels[aspect][level] / of_matches;
      contrast = std::max(contrast, gap * std::min(1.0, 3 * fill));
    }
    other_fields += fill;
  }
  // The contrast of households is above 0.9, and that of errors up to 0.5. The more errors there
  // would have to be, the less of it they may have.
  return other_fields >= 1.5 && contrast < (ratio > kManyErrors ? 0.25 : 0.55);
}

/// The date in which these pairs differ far more often than matches do, or kNone. Both classes hold
/// counts.
std::uint32_t parting_date(const Values& values, const PairClass& pairs, const PairClass& matches) {
  for (std::uint32_t field = 0; field < values.fields.size(); ++field) {
    const ByLevel& dates = pairs.levels[main_aspect(field)];
    if (values.fields[field].kind == FieldKind::date && 2 * sum_of(dates) > pairs.size &&
        2 * close_share(smoothed(dates)) <
            close_share(smoothed(matches.levels[main_aspect(field)])))
      return field;
  }
  return kNone;
}

}  // namespace

SiblingLearner::SiblingLearner(const BlockFacts& facts, const Counts& seen,
                               const std::vector<Pair>& repeating, Mixture& mixture)
    : values_(facts.prepared.values),
      block_(facts.block),
      seen_(seen),
      repeating_(repeating),
      mixture_(mixture) {
  std::vector<std::uint32_t> fields = mixture.identifying;
  for (std::uint32_t field = 0; field < values_.fields.size(); ++field) {
    if (values_.fields[field].kind == FieldKind::date && fill_of(field) > 0 &&
        std::ranges::count(fields, field) == 0 && fields.size() < kMostSiblingClasses)
      fields.push_back(field);
  }
  std::fill(are_namesakes_.begin() + std::ssize(mixture.identifying), are_namesakes_.end(), true);
  are_households_.resize(fields.size());
  Counts halfway;
  for (Aspect aspect = 0; aspect < seen.size(); ++aspect)
    halfway.push_back(blend(mixture.matches.levels[aspect], 1, mixture.strangers.levels[aspect]));
  for (const std::uint32_t field : fields) {
    const FieldKind kind = values_.fields[field].kind;
    Counts& levels = expected_.emplace_back(halfway);
    keep_apart(kind, mixture.strangers.levels[main_aspect(field)], levels[main_aspect(field)]);
    mixture.siblings.push_back({field,
                                {mixture.matches.size / fill_of(field), levels},
                                kind != FieldKind::inner_codes && fill_of(field) > kUsuallyFilled});
  }
}

bool SiblingLearner::repeats(std::uint32_t field, Aspect aspect) const {
  return aspect == main_aspect(field) ||
         std::ranges::binary_search(repeating_, make_pair_key(main_aspect(field), aspect));
}

double SiblingLearner::fill_of(std::uint32_t field) const {
  return sum_of(seen_[main_aspect(field)]) / block_.all_pairs;
}

bool SiblingLearner::is_of_one_person(std::span<const Comparison> pattern) const {
  const auto is_close = [&](std::uint32_t field) { return level_in(pattern, field) >= kOneEdit; };
  return name_and_birth_ && std::ranges::all_of(*name_and_birth_, is_close);
}

void SiblingLearner::hand_back_movers(Posterior& posterior) const {
  for (std::size_t pattern = 0; name_and_birth_ && pattern < posterior.masses.size(); ++pattern) {
    Posterior::Mass& mass = posterior.masses[pattern];
    if (is_of_one_person(block_.patterns.row(pattern))) mass.matches += mass.near_siblings;
  }
}

std::vector<double> SiblingLearner::stable_aspects(std::size_t siblings) const {
  std::vector<double> weights = mixture_.discounts;
  for (Aspect aspect = 0; aspect < weights.size(); ++aspect) {
    if (close_share(mixture_.matches.levels[aspect]) < 0.5 ||
        repeats(mixture_.siblings[siblings].field, aspect))
      weights[aspect] = 0;
  }
  return weights;
}

bool SiblingLearner::shows(std::size_t siblings, std::span<const Comparison> pattern,
                           std::span<const double> stable) const {
  const std::uint32_t field = mixture_.siblings[siblings].field;
  const int level = level_in(pattern, field);
  if (level < 0 || level >= sibling_limit(values_.fields[field].kind)) return false;
  if (is_of_one_person(pattern)) return false;
  if (!are_namesakes_[siblings]) return true;
  double all = 0;
  double differing = 0;
  for (const Comparison other : pattern) {
    const double weight = stable[aspect_of(other)];
    all += weight;
    differing += weight * (level_of(other) < kSimilar - 1 ? 1 : 0);
  }
  return differing > kNamesakeShare * all;
}

void SiblingLearner::find_households(const Posterior& posterior, const PairClass& matches) {
  std::vector<PairClass> classes(mixture_.siblings.size());
  parallel_for(classes.size(),
               [&](std::size_t i) { classes[i] = contested(i, posterior, matches.size); });
  double largest = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const PairClass& pairs = classes[i];
    if (pairs.size < kFewestSiblings * matches.size) continue;
    const std::uint32_t date = parting_date(values_, pairs, matches);
    if (date != kNone && pairs.size > largest) {
      largest = pairs.size;
      name_and_birth_ = {mixture_.siblings[i].field, date};
    }
    if (date != kNone || pairs.size > kManyErrors * matches.size) are_households_[i] = true;
  }
}

double SiblingLearner::learn(const Posterior& posterior, const PairClass& matches) {
  const std::size_t classes = mixture_.siblings.size();
  find_households(posterior, matches);
  std::vector<PairClass> counted(classes);
  parallel_for(classes, [&](std::size_t i) {
    PairClass own{kLeastClassSize, Counts(seen_.size())};
    const std::vector<double> stable = stable_aspects(i);
    for (std::size_t pattern = 0; pattern < posterior.masses.size(); ++pattern) {
      const Posterior::Mass& of_all = posterior.masses[pattern];
      const double mass = (are_households_[i] ? of_all.near_siblings : of_all.siblings) *
                          posterior.class_shares[pattern * classes + i];
      if (mass < kLeastMass || !shows(i, block_.patterns.row(pattern), stable)) continue;
      own.size += mass;
      add_to(own.levels, block_.patterns.row(pattern), mass);
    }
    counted[i] = std::move(own);
  });
  double total = 0;
  for (std::size_t i = 0; i < classes; ++i) {
    auto& [field, pairs, if_missing] = mixture_.siblings[i];
    total += counted[i].size;
    pairs.size = counted[i].size / fill_of(field);
    for (Aspect aspect = 0; aspect < seen_.size(); ++aspect)
      pairs.levels[aspect] = blend(counted[i].levels[aspect], kPriorPairs, expected_[i][aspect]);
    ByLevel others = seen_[main_aspect(field)];
    for (Level level = 0; level < kLevels; ++level)
      others[level] -= matches.levels[main_aspect(field)][level];
    keep_apart(values_.fields[field].kind, smoothed(others), pairs.levels[main_aspect(field)]);
  }
  return total;
}

PairClass SiblingLearner::contested(std::size_t siblings, const Posterior& posterior,
                                    double matches) const {
  const std::uint32_t field = mixture_.siblings[siblings].field;
  // Against all pairs, since siblings have taken the place of strangers at the high levels.
  std::vector<double> weights(seen_.size() * kLevels);
  for (Aspect aspect = 0; aspect < seen_.size(); aspect += 2) {
    const ByLevel all = smoothed(seen_[aspect]);
    for (Level level = 0; level < kLevels && aspect != main_aspect(field); ++level)
      weights[comparison_of(aspect, level)] =
          mixture_.discounts[aspect] *
          std::log(mixture_.matches.levels[aspect][level] / all[level]);
  }
  const std::vector<double> stable = stable_aspects(siblings);
  const double prior = std::log(kGrossErrors * matches / block_.all_pairs);
  PairClass result{0, Counts(seen_.size())};
  for (std::size_t at = 0; at < posterior.masses.size(); ++at) {
    const auto pattern = block_.patterns.row(at);
    double mass = posterior.masses[at].siblings *
                  posterior.class_shares[at * mixture_.siblings.size() + siblings];
    if (mass < kLeastMass) continue;
    double log_odds = prior;
    for (const Comparison comparison : pattern) log_odds += weights[comparison];
    mass *= logistic(static_cast<float>(log_odds));
    if (mass < kLeastMass * kLeastMass || !shows(siblings, pattern, stable)) continue;
    result.size += mass;
    add_to(result.levels, pattern, mass);
  }
  for (Aspect aspect = 0; aspect < seen_.size(); ++aspect) {
    if (repeats(field, aspect)) result.levels[aspect] = {};
  }
  return result;
}

void SiblingLearner::narrow_mistaken(const Posterior& posterior, const PairClass& matches) {
  const auto title = std::ranges::find_if(
      mixture_.identifying, [&](std::uint32_t field) { return is_wordy(values_.fields[field]); });
  parallel_for(mixture_.siblings.size(), [&](std::size_t i) {
    const std::uint32_t number = mixture_.siblings[i].field;
    const FieldValues& field = values_.fields[number];
    // Where matches seldom have one title, a lesser likeness is no error but the usual lookalike.
    const bool is_loose = title != mixture_.identifying.end() && number == *title &&
                          close_share(mixture_.matches.levels[main_aspect(number)]) < 0.5;
    if (are_namesakes_[i] || is_loose || field.kind == FieldKind::inner_codes) return;
    are_namesakes_[i] = are_mistaken_matches(contested(i, posterior, matches.size), matches);
  });
}

}  // namespace sameish::matching::records
