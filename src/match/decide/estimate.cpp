#include "match/decide/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/strings.hpp"
#include "match/decide/validation.hpp"

namespace sameish::matching {
namespace {

/// The probabilities' count of wrong links weighs as much as this many that a hold-out sees.
constexpr double kPriorWrongLinks = 2;
/// Unchecked probabilities may foresee this many times too many wrong links.
constexpr double kUnderconfidence = 8;
/// No probability counts a partner that never became a candidate. This share did not on most of the
/// evaluation sets.
constexpr double kNeverCandidates = 0.05;

constexpr double kZ = 1.96;  ///< For 95%.

/// Wilson's interval, round the two ends of a share that is known from so many trials.
Range widened(Range share, double trials) {
  const double pull = kZ * kZ / std::max(trials, 1.0);
  const auto bound = [&](double end, double side) {
    end = std::clamp(end, 0.0, 1.0);
    const double half = std::sqrt(pull * end * (1 - end) + pull * pull / 4);
    return std::clamp((end + pull / 2 + side * half) / (1 + pull), 0.0, 1.0);
  };
  const double value = std::clamp(share.value, 0.0, 1.0);
  return {value, std::min(value, bound(std::min(share.low, value), -1)),
          std::max(value, bound(std::max(share.high, value), 1))};
}

/// Of the links of one relation that reach a threshold.
struct WrittenSums {
  double links = 0;
  double probability = 0;
  double doubtful = 0;
};

/// The weights of those that were held out.
struct CheckedSums {
  double right = 0;
  double wrong = 0;
  double sampled = 0;  ///< Wrong too.
  double probability = 0;
};

CheckedSums checked_sums(const Validation& validation, Relation relation, double threshold) {
  CheckedSums sums;
  for (const auto& [candidate, is_right, weight, is_sampled] : validation.checked) {
    if (candidate.link.relation != relation || candidate.probability < threshold) continue;
    (is_right ? sums.right : is_sampled ? sums.sampled : sums.wrong) += weight;
    sums.probability += double{weight} * candidate.probability;
  }
  return sums;
}

// Each of the next three gives the number of written links that are right.

Range right_by_probabilities(const WrittenSums& written, const Findings& findings) {
  const double wrong = written.links - written.probability;
  return {written.probability - findings.allowance.wrong * written.doubtful,
          written.links - findings.overconfidence * wrong -
              findings.allowance.most_wrong * written.doubtful,
          written.links - wrong / kUnderconfidence};
}

/// The hold-out says how many links are right for each that the probabilities promise.
Range right_by_calibration(const WrittenSums& written, const CheckedSums& checked,
                           double completeness) {
  const auto right_if = [&](double known_share) {
    return std::min(written.links, written.probability * (checked.right / known_share + 1) /
                                       (checked.probability + 1));
  };
  return {right_if(completeness), right_if(1), right_if(completeness)};
}

/// The hold-out stands for all the nodes, so its shares hold for the run. A few sampled wrong links
/// stand for many, so their count is a Poisson's, with a gamma prior from the probabilities.
Range right_by_decoys(const WrittenSums& written, const CheckedSums& checked, Sampling sampling,
                      double completeness) {
  const auto [scale, usual] = sampling;
  const double among_partnered = (checked.right + 0.5) / (checked.right + checked.wrong + 0.5);
  const double prior = kPriorWrongLinks * usual;
  const auto right_if = [&](double known_share, double deviations) {
    const double true_but_unknown = checked.right * (1 / known_share - 1);
    const double count = scale * std::max(0.0, checked.sampled - true_but_unknown) + prior;
    const double wrong = std::max(0.0, count + deviations * std::sqrt(usual * count)) /
                         (1 + prior / (written.links - written.probability + 1));
    return among_partnered * std::max(0.0, written.links - wrong);
  };
  return {right_if(completeness, 0), right_if(1, 2), right_if(completeness, -2)};
}

/// Sums over the relations, in numbers of links.
struct ScoreSums {
  double written = 0;
  double doubtful = 0;
  Range right{0, 0, 0};
  double missed = 0;       ///< By the probabilities.
  double checked = 0;      ///< By a hold-out.
  double known = 0;        ///< Of the relations that have a hold-out.
  double known_found = 0;  ///< Those times their recall.
};

ScoreSums score_sums(const Findings& findings, double threshold) {
  ScoreSums sums{.missed = findings.missed};
  std::array<WrittenSums, kRelations.size()> by_relation;
  for (const auto& [probability, links, is_doubtful, relation] : findings.tallies) {
    if (probability < threshold) {
      sums.missed += links * probability;
      continue;
    }
    WrittenSums& written = by_relation[data::index_of(relation)];
    written.links += links;
    written.probability += links * probability;
    written.doubtful += is_doubtful ? links : 0;
  }
  for (const Relation relation : kRelations) {
    const WrittenSums& written = by_relation[data::index_of(relation)];
    Range right = right_by_probabilities(written, findings);
    if (const Validation* validation = findings.validations[data::index_of(relation)]) {
      const CheckedSums checked = checked_sums(*validation, relation, threshold);
      const std::optional<Sampling> sampling = validation->sampling;
      const double completeness = validation->completeness;
      right = sampling ? right_by_decoys(written, checked, *sampling, completeness)
                       : right_by_calibration(written, checked, completeness);
      sums.checked += checked.right + checked.wrong;
      if (const double hidden = validation->weights[data::index_of(relation)]; hidden > 0) {
        const auto known = static_cast<double>(
            1 + std::ranges::count(findings.known, relation, &data::Link::relation));
        sums.known += known;
        sums.known_found += known * std::min(1.0, checked.right / hidden);
      }
    }
    sums.written += written.links;
    sums.doubtful += written.doubtful;
    sums.right = {sums.right.value + right.value, sums.right.low + right.low,
                  sums.right.high + right.high};
  }
  return sums;
}

/// `units` are those that were held out.
ExpectedScore expected_score(const Findings& findings, double threshold, double units) {
  const ScoreSums sums = score_sums(findings, threshold);
  const double trials =
      units > 0 ? std::min(units, sums.checked) : std::min(sums.written, findings.linked_nodes);
  ExpectedScore score{threshold, sums.written, {}, {sums.missed < 1 ? 1.0 : 0.0, 0, 1}};
  if (sums.written > 0) {
    const auto [right, least, most] = sums.right;
    score.precision =
        widened({right / sums.written, least / sums.written, most / sums.written}, trials);
    const double found = std::max(right, 1e-9);
    const auto recall = [&](double missed) { return found / (found + missed); };
    const double unseen = kNeverCandidates * found + findings.allowance.most_missed * sums.doubtful;
    score.recall =
        widened({recall(sums.missed), recall(findings.overconfidence * sums.missed + unseen),
                 recall(sums.missed / findings.overconfidence)},
                trials);
  }
  if (sums.known > 0) {
    const double share = sums.known_found / sums.known;
    score.recall = widened({share, share, share}, units);
  }
  return score;
}

void say_what_it_rests_on(const Findings& findings, std::span<const Validation* const> validations,
                          double threshold, QualityEstimate& estimate) {
  estimate.can_tell = findings.can_tell || !validations.empty();
  estimate.rests_on = findings.rests_on;
  if (!estimate.can_tell) return;
  if (const ScoreSums sums = score_sums(findings, threshold); sums.written == 0) {
    estimate.can_tell = sums.missed < 1;
    estimate.rests_on = estimate.can_tell ? "the candidates' probabilities, which add up to no link"
                                          : "some candidates fall short, and may yet be right";
  } else if (!validations.empty()) {
    estimate.rests_on =
        counted(estimate.held_out_links, "known link") + " that the model did not see";
    if (std::ranges::any_of(validations, [](auto* one) { return one->sampling.has_value(); }))
      estimate.rests_on += ", tried with and without their partners";
    if (std::ranges::any_of(validations, [](auto* one) { return one->completeness < 1; }))
      estimate.rests_on +=
          "; the known links seem incomplete, and the low end holds if they are not";
  }
}

}  // namespace

const ExpectedScore& QualityEstimate::at(double threshold) const {
  return *std::ranges::find(scores, threshold, &ExpectedScore::threshold);
}

double before_widening(double low, double trials) {
  return std::min(1.0, low + kZ * std::sqrt(low * (1 - low) / std::max(trials, 1.0)));
}

double links_reaching(std::span<const Tally> tallies, double threshold) {
  double links = 0;
  for (const Tally& tally : tallies) links += tally.probability < threshold ? 0 : tally.links;
  return links;
}

QualityEstimate estimate_quality(const Findings& findings, double threshold) {
  QualityEstimate estimate;
  std::vector<const Validation*> validations;
  double units = 0;
  double candidates = 0;
  for (const Validation* validation : findings.validations) {
    if (validation == nullptr || std::ranges::count(validations, validation) > 0) continue;
    validations.push_back(validation);
    units += validation->units;
    candidates += validation->candidates;
    estimate.held_out_links += static_cast<std::size_t>(validation->links);
  }
  if (estimate.held_out_links > 0)
    estimate.candidate_recall = candidates / static_cast<double>(estimate.held_out_links);

  std::set<double> thresholds{threshold, 0.99};
  for (int step = 0; step < 20; ++step) thresholds.insert(step / 20.0);
  for (const double least : thresholds)
    estimate.scores.push_back(expected_score(findings, least, units));
  say_what_it_rests_on(findings, validations, threshold, estimate);
  return estimate;
}

}  // namespace sameish::matching
