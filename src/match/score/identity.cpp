#include "match/score/identity.hpp"

#include <algorithm>
#include <utility>

#include "match/decide/candidate_pairs.hpp"
#include "match/decide/hold_out.hpp"
#include "match/score/aligner.hpp"
#include "match/score/examples.hpp"

namespace sameish::matching {
namespace {

/// With no known link and fewer matches than this, a ranker would be little more than its prior,
/// and the record model decides alone.
constexpr std::size_t kFewestSeeds = 10;
/// With fewer, one mistake would move the estimate by more than an eighth.
constexpr std::size_t kFewestHiddenGroups = 8;

/// Bounds on time, which a run for a few nodes has less of.
struct Effort {
  std::size_t held_out_groups;
  std::size_t rounds;
  std::size_t final_rounds;  ///< With all the known links.
};
constexpr Effort kForAllNodes{1000, 8, 3};
constexpr Effort kForSomeNodes{200, 2, 1};
/// Matches spread from the few names that two languages share, by one hop in a round.
constexpr Effort kFromSharedNames{1000, 20, 3};

/// Whether all matches must grow from those that are spelt alike in two languages.
bool grows_from_shared_names(const Problem& problem) {
  return problem.across_languages && problem.asks_all && problem.known_same == 0;
}

/// A known link helps to match its neighbours, which then vouch for it, so it looks better than a
/// link that is still to be found. Where there are enough, a quarter are therefore hidden from the
/// evidence, and returned as the ranker's examples. The limits were chosen on the evaluation sets.
std::vector<Match> hide_examples(Problem& problem, Random random) {
  if (!problem.asks_all || std::ranges::count(problem.pairing.has_duplicates, true) > 0) return {};
  const HiddenGroups groups(problem.same, {.one_in = 4, .least = 250, .most = 3000}, random);
  if (groups.nodes.empty()) return {};
  const Labels before = std::exchange(problem.same, groups.remaining);
  // A ranker that trains on hidden links already gives lower odds for partners that are hard to
  // find. A prior below 1, estimated from the matches found, would count that twice.
  problem.least_prior = 1;
  std::vector<Match> hidden = matches_within(before);
  std::erase_if(hidden, [&](const Match& match) {
    const Pairing& pairing = problem.pairing;
    return problem.same[match.a] == problem.same[match.b] ||
           !pairing.allows(pairing.pool_of(match.a), pairing.pool_of(match.b));
  });
  return hidden;
}

/// The aligner's candidates, calibrated, and averaged with the record model's.
std::vector<Candidate> weighed_candidates(const Aligner& aligner, const Seeds& seeds,
                                          const std::optional<Calibration>& calibration,
                                          float say_of_graph) {
  const Problem& problem = aligner.problem();
  std::vector<Candidate> ranked = aligner.candidates();
  for (Candidate& candidate : ranked) {
    if (calibration && candidate.probability >= kLeastProbability &&
        !problem.is_bare(candidate.link.from) && !problem.is_bare(candidate.link.to))
      candidate.probability = std::max(kLeastProbability, (*calibration)(candidate));
  }
  if (say_of_graph == 1 || !problem.by_literals) return ranked;
  std::vector<Candidate> both;
  std::ranges::set_union(ranked, seeds.candidates, std::back_inserter(both), {}, &Candidate::link,
                         &Candidate::link);
  std::erase_if(both, [&](const Candidate& candidate) {
    return problem.same[candidate.link.from] == problem.same[candidate.link.to];
  });
  for (auto& [link, probability, score] : both) {
    probability = std::lerp(probability_among(seeds.candidates, link.from, link.to),
                            probability_among(ranked, link.from, link.to), say_of_graph);
  }
  return both;
}

/// The graph's say starts at nothing, and grows as far as that finds the held-out links better.
/// `validation` is that of the ranker alone, and becomes that of the say that is returned.
float weigh_graph(const HiddenGroups& held, const Aligner& aligner, const Seeds& seeds,
                  const Calibration& calibration, Validation& validation) {
  float best = 1;
  if (seeds.matches.empty()) return best;
  for (const float say : {0.5F, 0.0F}) {
    Validation tried = judge_candidates(held, aligner.problem(),
                                        weighed_candidates(aligner, seeds, calibration, say));
    if (held_out_f1(tried) >= held_out_f1(validation))
      std::tie(best, validation) = std::pair(say, std::move(tried));
  }
  return best;
}

void conclude(const Aligner& aligner, const Seeds& seeds,
              const std::optional<Calibration>& calibration, float say_of_graph,
              Identity& identity) {
  identity.candidates = weighed_candidates(aligner, seeds, calibration, say_of_graph);
  // The record model's candidates know nothing of the rejected pairs.
  std::erase_if(identity.candidates, [&](const Candidate& candidate) {
    return std::ranges::binary_search(aligner.problem().cannot_link, ends_of(candidate.link));
  });
  identity.beliefs = aligner.beliefs();
  identity.matches_by_round = aligner.match_counts();
}

}  // namespace

Identity learn_identity(const Problem& problem, const Seeds& seeds, const EvidenceSet& evidence,
                        Random random, const OnProgress& progress) {
  Effort effort = problem.asks_all ? kForAllNodes : kForSomeNodes;
  const HiddenGroups held(
      problem.same, {.least = kFewestHiddenGroups, .most = effort.held_out_groups}, random.fork(1));
  Problem shown = problem;
  shown.same = held.remaining;
  if (grows_from_shared_names(problem)) {
    effort = kFromSharedNames;
    // The few matches found so far say nothing of how many nodes have a partner.
    shown.least_prior = 1;
  }
  for (const Item item : held.nodes) shown.asked[item] = true;
  const std::vector<Match> hidden = hide_examples(shown, random.fork(2).fork(0));
  Aligner aligner(evidence, std::move(shown), seeds, random.fork(2));
  if (!hidden.empty()) aligner.set_examples(hidden);

  Identity identity;
  if (!evidence.empty() && (problem.known_same > 0 || seeds.matches.size() >= kFewestSeeds))
    identity.rounds = aligner.run(effort.rounds, progress);

  std::optional<Calibration> calibration;
  // A ranker that the graph tells nothing is only a second model of the literals, and a worse one.
  // It has the whole say once the graph alone would find half of the seeds.
  float say_of_graph = seeds.can_tell ? std::min(1.0F, 2 * aligner.found_by_graph()) : 1;
  if (!held.nodes.empty()) {
    if (!hidden.empty()) {
      aligner.set_examples({});
      aligner.set_known(held.remaining);
      identity.rounds += aligner.run(1, progress);
    }
    identity.validation = judge_candidates(held, aligner.problem(), aligner.candidates());
    calibration = cross_calibrate(identity.validation);
    say_of_graph = weigh_graph(held, aligner, seeds, *calibration, identity.validation);
    aligner.set_known(problem.same);
    if (identity.rounds > 0) identity.rounds += aligner.run(effort.final_rounds, progress);
  }
  // Even with no round, the evidence must learn the matches to give their reasons.
  if (identity.rounds == 0) evidence.learn(aligner.beliefs());
  if (const std::optional<Ranker>& ranker = aligner.ranker())
    identity.model = {evidence.feature_names(), *ranker, calibration, aligner.problem().least_prior,
                      say_of_graph};
  conclude(aligner, seeds, calibration, say_of_graph, identity);
  return identity;
}

Identity apply_identity(const IdentityModel& model, Problem problem, const Seeds& seeds,
                        const EvidenceSet& evidence, Random random, const OnProgress& progress) {
  problem.least_prior = model.least_prior;
  Aligner aligner(evidence, std::move(problem), seeds, random.fork(2));
  aligner.set_ranker(model.ranker);
  Identity identity;
  identity.rounds = aligner.run(kForSomeNodes.rounds + kForSomeNodes.final_rounds, progress);
  identity.model = model;
  conclude(aligner, seeds, model.calibration, model.say_of_graph, identity);
  return identity;
}

}  // namespace sameish::matching
