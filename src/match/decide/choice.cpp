#include "match/decide/choice.hpp"

#include <algorithm>

#include "match/decide/candidate_pairs.hpp"

namespace sameish::matching {

std::vector<Candidate> links_of_other_relations(std::span<const Candidate> candidates,
                                                const Problem& problem, const Decision& decision,
                                                double least) {
  std::vector<Candidate> links;
  std::ranges::copy_if(candidates, std::back_inserter(links), [&](const Candidate& one) {
    const auto [a, b, relation] = one.link;
    return relation != Relation::same_as && one.probability >= least &&
           decision.clusters[a] != decision.clusters[b] && (problem.asked[a] || problem.asked[b]) &&
           !(problem.clash && problem.clash(a, b));
  });
  if (links.empty()) return links;

  for (const auto& [a, b, probability] : merges_from(decision.merges, least))
    links.push_back({{a, b, Relation::same_as}, probability});
  sort_by(&Candidate::probability, links);
  std::vector<bool> is_served(problem.pairing.slots());
  std::erase_if(links, [&](const Candidate& candidate) {
    const auto [a, b, relation] = candidate.link;
    const std::size_t first = problem.pairing.slot_for(a, b);
    const std::size_t second = problem.pairing.slot_for(b, a);
    const bool is_needless = is_served[first] && is_served[second] && candidate.probability < 0.5F;
    is_served[first] = is_served[second] = true;
    return is_needless || relation == Relation::same_as;
  });
  return links;
}

std::vector<Candidate> Choice::all() const {
  std::vector<Candidate> both = links;
  both.insert(both.end(), implied.begin(), implied.end());
  return both;
}

Choice choose_links(std::span<const Candidate> candidates, const Problem& problem,
                    double threshold) {
  const CandidatePairs pairs(problem, candidates);
  const Decision decision = decide(pairs, pairs.asked(), threshold);
  Choice choice{{}, {}, decision.clusters};
  for (const auto& [a, b, probability, implied] : joined_pairs(pairs, decision).links)
    (implied ? choice.implied : choice.links).push_back({{a, b, Relation::same_as}, probability});
  std::ranges::copy(links_of_other_relations(candidates, problem, decision, threshold),
                    std::back_inserter(choice.links));
  sort_by(&Candidate::probability, choice.links);
  return choice;
}

}  // namespace sameish::matching
