#include "jobs/cohort_results.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "match/records/matcher.hpp"

namespace sameish::jobs {
namespace {

/// Numbers its pairs as the whole run does.
void renumber_pairs(CohortResult& cohort) {
  const auto& members = cohort.members;
  const auto renumber = [&](std::uint32_t& a, std::uint32_t& b) { a = members[a], b = members[b]; };
  for (NewLink& link : cohort.result.links) renumber(link.from, link.to);
  for (ReviewPair& pair : cohort.result.review) renumber(pair.from, pair.to);
  for (RankedCandidate& ranked : cohort.result.candidates) renumber(ranked.node, ranked.candidate);
}

void add_explanations(CohortResult& cohort, CohortResult& whole) {
  const auto& members = cohort.members;
  for (auto& [link, ground] : cohort.grounds)
    whole.grounds[{members[link.from], members[link.to], link.relation}] = std::move(ground);
  for (auto& [pair, parts] : cohort.pictures.parts)
    whole.pictures.parts[make_pair_key(members[first_of(pair)], members[second_of(pair)])] = parts;
  for (auto& [term, link, confidence, reason] : cohort.pictures.alternatives)
    whole.pictures.alternatives.push_back({members[term],
                                           {members[link.from], members[link.to], link.relation},
                                           confidence,
                                           std::move(reason)});
  const std::string opening = cohort.name.empty() ? "" : cohort.name + ": ";
  const auto first_field = static_cast<std::uint32_t>(whole.result.fields.size());
  for (FieldReport& field : cohort.result.fields) {
    for (std::uint32_t& other : field.counterparts) other += first_field;
    whole.result.fields.emplace_back(std::move(field)).name.insert(0, opening);
  }
  for (report::FieldChart& chart : cohort.pictures.fields)
    whole.pictures.fields.emplace_back(std::move(chart)).name.insert(0, opening);
}

void join_clusters(std::span<const CohortResult> cohorts, std::size_t targets,
                   std::span<const data::Link> known, std::vector<Relation> cluster_by,
                   MatchResult& whole) {
  cluster_by.push_back(Relation::same_as);
  const data::RelationSet joins(cluster_by);
  DisjointSets clusters(targets);
  for (const auto& [from, to, relation] : known) {
    if (joins.contains(relation)) clusters.join(from, to);
  }
  std::vector<float> coherence(targets, 1);
  whole.cluster_confidence = coherence;
  for (const CohortResult& cohort : cohorts) {
    const SparseRows<std::uint32_t> groups = members_by_label(cohort.result.clusters);
    for (std::uint32_t node = 0; node < cohort.members.size(); ++node) {
      const std::uint32_t target = cohort.members[node];
      const std::uint32_t cluster = cohort.result.clusters[node];
      clusters.join(target, cohort.members[groups.row(cluster).front()]);
      coherence[target] = cohort.result.cluster_coherence[cluster];
      // One that is in two cohorts was alone in the first.
      const float own = cohort.result.cluster_confidence[node];
      float& confidence = whole.cluster_confidence[target];
      confidence = groups.row(cluster).size() > 1 ? own : std::min(confidence, own);
    }
  }
  whole.clusters = clusters.labels();
  whole.cluster_coherence.assign(std::ranges::max(whole.clusters) + 1, 1);
  for (std::size_t target = 0; target < coherence.size(); ++target) {
    float& own = whole.cluster_coherence[whole.clusters[target]];
    own = std::min(own, coherence[target]);
  }
}

/// Each cohort's questions keep their order, and come as often as it has questions.
std::vector<ReviewPair> questions_in_turn(std::span<const CohortResult> cohorts) {
  std::vector<std::pair<double, const ReviewPair*>> turns;
  for (const CohortResult& cohort : cohorts) {
    const std::vector<ReviewPair>& review = cohort.result.review;
    for (std::size_t at = 0; at < review.size(); ++at)
      turns.emplace_back(static_cast<double>(at) / static_cast<double>(review.size()), &review[at]);
  }
  std::ranges::stable_sort(turns, {}, [](const auto& turn) { return turn.first; });
  turns.resize(std::min(turns.size(), matching::kMostQuestions));
  std::vector<ReviewPair> review;
  review.reserve(turns.size());
  for (const auto& [turn, pair] : turns) review.push_back(*pair);
  return review;
}

void keep_best_candidates(std::size_t top, std::vector<RankedCandidate>& candidates) {
  std::ranges::stable_sort(candidates, {}, &RankedCandidate::node);
  std::vector<RankedCandidate> kept;
  for (auto first = candidates.begin(); first != candidates.end();) {
    const auto own =
        std::ranges::equal_range(first, candidates.end(), first->node, {}, &RankedCandidate::node);
    if (own.size() > top) std::ranges::stable_sort(own, std::greater(), &RankedCandidate::score);
    kept.insert(kept.end(), first, first + static_cast<std::ptrdiff_t>(std::min(top, own.size())));
    first = own.end();
  }
  candidates = std::move(kept);
}

/// The cohorts count by their links. One that cannot tell may have any share of them right.
void join_estimates(std::span<const CohortResult> cohorts, const MatchResult& main,
                    MatchResult& whole) {
  whole.threshold = main.threshold;
  whole.expected = main.expected;
  whole.estimate = main.estimate;
  for (std::size_t row = 0; row < whole.expected.size() && !main.links.empty(); ++row) {
    std::array<double, 6> sums{};
    double links = 0;
    for (const CohortResult& cohort : cohorts) {
      const MatchResult& own = cohort.result;
      // Terms that are placed have a threshold of their own.
      const double threshold = whole.expected[row].threshold;
      const auto at = std::ranges::lower_bound(
          own.expected, threshold == main.threshold ? own.threshold : threshold, {},
          &Expectation::threshold);
      if (at == own.expected.end()) continue;
      const Estimate::Ranges ranges = own.estimate.can_tell || !main.estimate.can_tell
                                          ? own.estimate.ranges[at - own.expected.begin()]
                                          : Estimate::Ranges();
      const std::array figures{at->precision,         at->recall,        ranges.precision_low,
                               ranges.precision_high, ranges.recall_low, ranges.recall_high};
      const auto weight = static_cast<double>(own.links.size());
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * figures[i];
      links += weight;
    }
    for (double& sum : sums) sum /= links;
    whole.expected[row] = {whole.expected[row].threshold, sums[0], sums[1]};
    whole.estimate.ranges[row] = {sums[2], sums[3], sums[4], sums[5]};
  }
}

Json joined_findings(std::span<const CohortResult> cohorts, const CohortResult& main) {
  Json findings = main.findings;
  findings["candidates"] = findings["held_out_links"] = 0;
  for (const CohortResult& cohort : cohorts) {
    for (const auto& [key, value] : cohort.findings.items()) {
      if (!findings.contains(key)) findings[key] = value;
    }
    for (const Json& kind : cohort.findings["evidence"]) {
      if (std::ranges::count(findings["evidence"], kind) == 0) findings["evidence"].push_back(kind);
    }
    for (const char* count : {"candidates", "held_out_links"})
      findings[count] =
          findings[count].get<std::size_t>() + cohort.findings[count].get<std::size_t>();
    const char* unnamed = cohort.result.terms ? "terms" : "other individuals";
    findings["cohorts"].push_back({{"name", cohort.name.empty() ? unnamed : cohort.name},
                                   {"targets", cohort.members.size()},
                                   {"new_links", cohort.result.links.size()}});
  }
  return findings;
}

}  // namespace

CohortResult joined_results(std::vector<CohortResult> cohorts, std::size_t targets,
                            std::span<const data::Link> known, const MatchOptions& options) {
  if (cohorts.size() == 1 && cohorts[0].members.size() == targets) return std::move(cohorts[0]);
  CohortResult whole;
  MatchResult& result = whole.result;
  std::ranges::for_each(cohorts, renumber_pairs);
  const CohortResult& main = *std::ranges::max_element(
      cohorts, {}, [](const CohortResult& cohort) { return cohort.result.links.size(); });
  whole.findings = joined_findings(cohorts, main);
  whole.lacks_a_start = std::ranges::all_of(cohorts, &CohortResult::lacks_a_start);
  whole.pictures.curves = main.pictures.curves;
  result.candidate_recall = main.result.candidate_recall;
  join_estimates(cohorts, main.result, result);
  join_clusters(cohorts, targets, known, options.cluster_by, result);
  result.review = questions_in_turn(cohorts);
  for (CohortResult& cohort : cohorts) {
    add_explanations(cohort, whole);
    std::ranges::move(cohort.parameters, std::back_inserter(whole.parameters));
    std::ranges::move(cohort.result.links, std::back_inserter(result.links));
    std::ranges::copy(cohort.result.candidates, std::back_inserter(result.candidates));
    result.held_out_links += cohort.result.held_out_links;
    if (cohort.result.terms) result.terms = cohort.result.terms;
  }
  std::ranges::stable_sort(result.links, std::greater(), &NewLink::confidence);
  keep_best_candidates(options.top, result.candidates);
  return whole;
}

}  // namespace sameish::jobs
