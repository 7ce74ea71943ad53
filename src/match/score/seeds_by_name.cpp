#include "match/score/seeds.hpp"

#include <algorithm>

#include "match/ontology/term_alignment.hpp"

namespace sameish::matching {
namespace {

/// Sorted. Known links are left out, as they are of the record model, so that some can be held out.
std::vector<Candidate> candidates_by_name(const Entities& entities, Problem problem,
                                          kernels::Backend backend, const OnProgress& progress) {
  problem.same = indices_below(problem.same.size());
  problem.known_same = 0;
  const ontology::Terms names = ontology::read_terms(entities.graph, {});
  ontology::TermEvidence evidence(entities, names);
  std::vector<Candidate> candidates =
      ontology::align_terms(entities, problem, evidence, backend, progress).candidates;
  std::erase_if(candidates,
                [](const Candidate& one) { return one.probability < kLeastProbability; });
  return candidates;
}

}  // namespace

void add_seeds_by_name(const Entities& entities, const RecordModel* records, Problem& problem,
                       kernels::Backend backend, Seeds& seeds, const OnProgress& progress) {
  if (!problem.aligns ||
      !(entities.has_iri_names || entities.across_languages || entities.meanings))
    return;
  std::vector<bool> is_seeded(problem.pairing.items());
  for (const Match& match : seeds.matches) is_seeded[match.a] = is_seeded[match.b] = true;
  std::vector<Candidate> added = candidates_by_name(entities, problem, backend, progress);
  std::erase_if(added, [&](const Candidate& candidate) {
    const auto [a, b, relation] = candidate.link;
    // In one language, the other literals may show that two of one name differ.
    const bool differ = records != nullptr && !entities.across_languages && !entities.meanings &&
                        records->scorer.score(a, b).match_weight < 0;
    return is_seeded[a] || is_seeded[b] || differ;
  });

  for (const auto& [link, probability, score] : added) {
    if (probability <= 0.5F) continue;
    seeds.matches.push_back({link.from, link.to, probability});
    seeds.examples.push_back(seeds.matches.back());
  }
  for (std::vector<Match>* matches : {&seeds.matches, &seeds.examples})
    std::ranges::sort(*matches, {}, &Match::ends);
  problem.by_literals = [by_records = problem.by_literals, added](Item a, Item b) {
    return std::max(probability_among(added, a, b), by_records ? by_records(a, b) : 0);
  };
  std::ranges::copy(added, std::back_inserter(seeds.candidates));
  std::ranges::sort(seeds.candidates, {},
                    [](const Candidate& one) { return std::pair(one.link, -one.probability); });
  const auto repeats = std::ranges::unique(seeds.candidates, {}, &Candidate::link);
  seeds.candidates.erase(repeats.begin(), repeats.end());
}

}  // namespace sameish::matching
