#include "match/records/findings.hpp"

#include <algorithm>

#include "match/decide/validation.hpp"

namespace sameish::matching::records {
namespace {

/// For each record: about the usual, and twice the worst, of the tables that we cut to one row for
/// each thing. Titles of products have far more than names of people. Across sources, the
/// runners-up have shown most of it.
constexpr Allowance kAmongNames{0.002, 0.02};
constexpr Allowance kAmongTitles{0.04, 0.3};
constexpr Allowance kBeyondRunnersUp{0.001, 0.004};
/// For each doubtful link. With these the range holds in nine of ten runs on the scoreboard.
constexpr Allowance kAmongDoubtful{0.02, 0.1, 0.25};
/// How many times too few errors the probabilities may foresee. Chosen on the evaluation sets.
constexpr double kOverconfidence = 2;
/// A range of precision wider than this says nothing.
constexpr double kWidestRange = 0.6;

Allowance allowance_for(const Prepared& prepared, double records_per_link) {
  const Allowance of_record = prepared.sources.size() > 1   ? kBeyondRunnersUp
                              : has_titles(prepared.values) ? kAmongTitles
                                                            : kAmongNames;
  return {kAmongDoubtful.wrong + records_per_link * of_record.wrong,
          kAmongDoubtful.most_wrong + records_per_link * of_record.most_wrong,
          kAmongDoubtful.most_missed};
}

void say_what_checks_them(const Prepared& prepared, bool has_links, Findings& findings) {
  findings.can_tell = true;
  if (prepared.sources.size() > 1) {
    findings.rests_on =
        "the model's probabilities, checked against each row's runners-up; no known link "
        "checks it";
  } else if (std::ranges::count(prepared.values.fields, true, &FieldValues::compared) < 2) {
    findings.can_tell = !has_links;
    findings.rests_on = "with one field, nothing checks how alike two records of one thing are";
  } else {
    findings.rests_on =
        "the model's probabilities, with an allowance for lookalikes; no known link checks it";
  }
}

void withdraw_if_vague(const Values& values, double threshold, QualityEstimate& estimate) {
  const ExpectedScore& own = estimate.at(threshold);
  if (std::ranges::none_of(values.fields, &FieldValues::identifying)) {
    estimate.can_tell = false;
    estimate.rests_on = "the fields have too few values to tell one thing from another";
  } else if (own.links > 0 && (own.precision.high - own.precision.low > kWidestRange ||
                               own.precision.value < 1 - kWidestRange)) {
    estimate.can_tell = false;
    estimate.rests_on = "records that only look alike could account for most of them";
  }
}

}  // namespace

QualityEstimate estimate_links(const PairScorer& scorer, const Decision& decision,
                               Findings findings) {
  const double threshold = decision.threshold;
  const double share_asked = static_cast<double>(std::ranges::count(decision.asked, true)) /
                             std::max(1.0, static_cast<double>(decision.asked.size()));
  const Prepared& prepared = scorer.prepared();
  const double links = links_reaching(findings.tallies, threshold);
  findings.overconfidence = kOverconfidence;
  findings.allowance =
      allowance_for(prepared, share_asked * prepared.values.size() / std::max(links, 1.0));
  findings.linked_nodes =
      share_asked * static_cast<double>(std::ranges::count_if(
                        decision.surest, [&](float one) { return one >= threshold; }));
  say_what_checks_them(prepared, links > 0, findings);

  Validation validation;
  if (scorer.model().hold_out) {
    validation = *scorer.model().hold_out;
    if (std::optional<Sampling>& sampling = validation.sampling)
      sampling = {share_asked * sampling->per_weight, share_asked * sampling->per_link};
    findings.validations[data::index_of(Relation::same_as)] = &validation;
  }
  QualityEstimate estimate = estimate_quality(findings, threshold);
  withdraw_if_vague(prepared.values, threshold, estimate);
  return estimate;
}

}  // namespace sameish::matching::records
