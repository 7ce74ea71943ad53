#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "jobs/field_reports.hpp"
#include "jobs/match_files.hpp"
#include "jobs/match_methods.hpp"
#include "jobs/match_names.hpp"
#include "jobs/wanted_files.hpp"
#include "match/matcher.hpp"

namespace sameish::jobs {
namespace {

void warn_of(const matching::Diagnostics& how, const matching::Prediction& prediction,
             const matching::Task& task, double threshold, Run& run) {
  for (const Relation relation : how.too_rare)
    run.warn(fmt::format(
        "there are too few known {} links to learn that relation from; give ten or more",
        to_string(relation)));
  if (how.known_share < 1) {
    run.warn(
        fmt::format("among the nodes that have known links, about {:.0f}% of the true links seem "
                    "to be known; the confidences allow for that",
                    100 * how.known_share));
  }
  if (prediction.unmatched > 0)
    run.warn(fmt::format("{} targets have no link: nothing ties them to a node that is still free",
                         prediction.unmatched));
  // A model's own links check nothing.
  if (prediction.estimate.held_out_links == 0 || !task.found.empty()) return;
  const matching::ExpectedScore& own = prediction.estimate.at(threshold);
  if (own.precision.value * own.recall.value < 0.1) {
    run.warn(
        fmt::format("the links held out were found with a precision of only {:.2f} and a recall of "
                    "{:.2f}. More known links, or names through --with, would help",
                    own.precision.value, own.recall.value));
  }
}

void warn_of_incidental_fields(const matching::RecordModel& records, Run& run) {
  for (const std::uint32_t field : records.scorer.incidental_fields()) {
    run.warn(fmt::format(
        "'{}' was not compared, since records that are otherwise alike seldom agree in it. If it "
        "does tell two things apart, give it to --must-agree",
        records.learned.schema.fields[field].name));
  }
}

}  // namespace

CohortResult match_one_cohort(const MatchOptions& options, const matching::Task& task,
                              const matching::Parameters& saved, Run& run) {
  CohortResult found;
  MatchResult& result = found.result;
  result.threshold = options.threshold.value_or(kUsualThreshold);
  const bool has_page = is_wanted(options, kPageFile);
  const bool wants_reasons =
      has_page || is_wanted(options, "matches") || is_wanted(options, "mappings");
  auto [prediction, parameters, records, how] = matching::match_cohort(
      task, options,
      {result.threshold, options.top, options.cluster_by, options.relations, link_limit(options),
       !options.threshold, wants_reasons, has_page || is_wanted(options, "review")},
      run.backend(), Random(run.options().seed), run, saved);
  result.threshold = prediction.threshold.value_or(result.threshold);
  warn_of(how, prediction, task, result.threshold, run);
  if (records && task.tables.size() == task.sources) warn_of_incidental_fields(*records, run);

  if (!how.matches_by_round.empty())
    found.pictures.curves.push_back({"rounds", 0, how.matches_by_round, {}});
  if (!how.tree_losses.empty()) found.pictures.curves.push_back({"trees", 0, how.tree_losses, {}});
  found.lacks_a_start = how.lacks_a_start;
  found.findings = Json{{"evidence", how.evidence},
                        {"sources_with_duplicates", how.has_duplicates},
                        {"seeds", how.seeds},
                        {"rounds", how.rounds},
                        {"candidates", prediction.pairs_weighed},
                        {"held_out_links", prediction.estimate.held_out_links}};
  if (task.terms) found.findings.update(report_terms(task, prediction, result, run));
  found.pictures.alternatives = std::move(prediction.alternatives);
  found.grounds = std::move(prediction.grounds);
  matching::move_into(result, std::move(prediction));
  if (records) describe_fields(records->scorer, records->learned.schema, result, found.pictures);
  if (records && has_page)
    describe_pairs(records->scorer, records->learned.schema, result, found.pictures);
  if (result.held_out_links > 0) {
    found.findings["candidate_recall"] = result.candidate_recall;
    found.findings["known_share"] = how.known_share;
  }
  found.parameters.push_back(std::move(parameters));
  if (task.tables.size() == task.sources && (options.keep_model || !options.save_model.empty()))
    found.records = std::move(records);
  return found;
}

}  // namespace sameish::jobs
