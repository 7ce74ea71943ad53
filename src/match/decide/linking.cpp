#include "match/decide/linking.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "match/decide/candidate_pairs.hpp"
#include "match/decide/describe.hpp"

namespace sameish::matching {
namespace {

/// The record model's lookalikes, less those of its links that the graph has overruled.
Allowance lookalikes_left(const Seeds& seeds, const Decision& decision, double links) {
  const Labels clusters = decision.clusters_at(0.5);
  const auto overruled = static_cast<double>(std::ranges::count_if(
      seeds.matches, [&](const Match& match) { return clusters[match.a] != clusters[match.b]; }));
  const auto per_link = [&](double lookalikes) {
    return std::max(0.0, lookalikes - overruled) / std::max(1.0, links);
  };
  return {per_link(seeds.lookalikes), per_link(seeds.most_lookalikes)};
}

void say_what_checks_the_links(const EstimateBasis& basis, double links, Findings& findings) {
  const Seeds* seeds = basis.seeds;
  findings.can_tell = true;
  if (basis.of_terms) {
    findings.rests_on =
        "probabilities that were calibrated on public ontologies; no known link checks it";
  } else if (seeds != nullptr && seeds->can_tell &&
             2 * static_cast<double>(seeds->matches.size()) >= links) {
    findings.rests_on =
        "the model's probabilities, with an allowance for lookalikes; no known link checks it";
  } else {
    findings.can_tell = false;
    findings.rests_on =
        links == 0 ? "no literal or known link shows what a match looks like"
                   : "there are too few known links to hold some out, and no literals check them";
  }
}

/// `findings` are those of sameAs, and `related` the other links that any threshold would give.
/// Only those of `options.relations` count.
QualityEstimate estimate_all_links(const Decision& decision, Findings findings,
                                   std::span<const Candidate> related, const EstimateBasis& basis,
                                   const LinkOptions& options) {
  /// Chosen on the evaluation sets.
  constexpr double kOverconfidence = 3;
  if (basis.seeds != nullptr)
    findings.allowance =
        lookalikes_left(*basis.seeds, decision, links_reaching(findings.tallies, 0.5));
  for (const auto& [link, probability, score] : related)
    findings.tallies.push_back({probability, 1, false, link.relation});

  const data::RelationSet wanted(options.relations);
  std::erase_if(findings.tallies, [&](const Tally& one) { return !wanted.contains(one.relation); });
  findings.missed = basis.missed + (wanted.contains(Relation::same_as) ? findings.missed : 0);
  findings.overconfidence = kOverconfidence;
  for (const Relation relation : options.relations)
    findings.validations[data::index_of(relation)] = basis.validations[data::index_of(relation)];
  say_what_checks_the_links(basis, links_reaching(findings.tallies, options.threshold), findings);
  return estimate_quality(findings, options.threshold);
}

}  // namespace

std::vector<Candidate> best_of_each_pair(const Problem& problem,
                                         std::span<const Candidate> candidates) {
  SparseRows<Candidate> by_first_end = group_by_row<Candidate>(problem.targets, [&](auto add) {
    for (const Candidate& candidate : candidates) {
      if (problem.asked[candidate.link.from] || problem.asked[candidate.link.to])
        add(first_of(ends_of(candidate.link)), candidate);
    }
  });
  // One relation for each pair: the likeliest.
  parallel_for(problem.targets, [&](std::size_t item) {
    std::ranges::stable_sort(by_first_end.row(item), {}, [](const Candidate& candidate) {
      return std::pair(ends_of(candidate.link), -candidate.probability);
    });
  });
  std::vector<Candidate> best = std::move(by_first_end.entries);
  const auto repeats = std::ranges::unique(
      best, {}, [](const Candidate& candidate) { return ends_of(candidate.link); });
  best.erase(repeats.begin(), repeats.end());
  return best;
}

std::vector<bool> unlinked_targets(const Problem& problem, const Choice& choice) {
  std::vector<bool> unlinked(problem.pairing.items());
  std::fill_n(unlinked.begin(), problem.targets, true);
  for (const data::Link& link : problem.known) unlinked[link.from] = unlinked[link.to] = false;
  for (const Candidate& chosen : choice.links)
    unlinked[chosen.link.from] = unlinked[chosen.link.to] = false;
  return unlinked;
}

std::vector<RankedCandidate> rank_candidates(const Problem& problem,
                                             std::span<const Candidate> candidates,
                                             std::span<const NewLink> links, std::size_t top) {
  const auto for_each_candidate = [&](VisitCandidate visit) {
    for (const auto& [link, probability, score] : candidates)
      visit(ends_of(link), {score, probability});
  };
  std::vector<Pair> linked;
  linked.reserve(links.size());
  for (const NewLink& link : links) linked.push_back(unordered_pair(link.from, link.to));
  return best_candidates(problem.asked, for_each_candidate, std::move(linked), top);
}

Prediction link_candidates(const Problem& problem, std::span<const Candidate> candidates,
                           const EvidenceSet& reasons, const EstimateBasis& basis,
                           const LinkOptions& options, std::uint64_t seed,
                           const OnProgress& progress) {
  std::vector<Candidate> related;
  const auto estimate = [&](const Decision& decision, Findings findings) {
    related = links_of_other_relations(candidates, problem, decision,
                                       std::min<double>(options.threshold, kLeastProbability));
    findings.known = problem.known;
    return estimate_all_links(decision, std::move(findings), related, basis, options);
  };
  Linkage linkage = link_pairs(CandidatePairs(problem, candidates),
                               linkage_options(problem, options, seed), estimate, progress);
  sort_links(linkage.links);
  linkage.candidates = candidates.size();
  std::erase_if(related, [&](const Candidate& one) { return one.probability < options.threshold; });

  // A node on its own is only as sure of that as a link that would cluster it is unlikely.
  const data::RelationSet joins(options.cluster_by);
  const std::vector<std::size_t> sizes = count_by_label(linkage.clusters);
  for (const auto& [link, probability, score] : candidates) {
    for (const Item end : {link.from, link.to}) {
      if (joins.contains(link.relation) && sizes[linkage.clusters[end]] == 1)
        linkage.confidence[end] = std::min(linkage.confidence[end], 1 - probability);
    }
  }

  const auto for_each_reason = [&](std::span<const Pair> pairs, auto take) {
    parallel_ranges(pairs.size(), 1024, [&](std::size_t begin, std::size_t end) {
      progress(begin, pairs.size());
      for (std::size_t at = begin; at < end; ++at)
        take(at, reasons.reason(first_of(pairs[at]), second_of(pairs[at])));
    });
  };
  Prediction prediction =
      describe_linkage(problem, std::move(linkage), related, for_each_reason, options);
  prediction.candidates = rank_candidates(problem, candidates, prediction.links, options.top);
  return prediction;
}

}  // namespace sameish::matching
