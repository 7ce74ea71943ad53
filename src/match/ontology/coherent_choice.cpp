#include "match/ontology/coherent_choice.hpp"

#include <algorithm>

#include "match/ontology/coherence.hpp"

namespace sameish::matching::ontology {

CoherentChoice choose_coherent_links(const Entities& entities, const Problem& problem,
                                     double threshold, std::vector<Candidate>& candidates) {
  CoherentChoice result;
  // A dropped link frees its terms for others, which are checked in their turn.
  for (bool is_coherent = false; !is_coherent;) {
    result.choice = choose_links(candidates, problem, threshold);
    std::vector<Candidate> links = result.choice.links;
    // A broader link rests on an equivalence, and may not displace one.
    std::ranges::stable_partition(
        links, [](const Candidate& one) { return one.link.relation == Relation::same_as; });
    std::vector<data::Link> dropped;
    for (const auto& [candidate, unsatisfiable, disjoint] :
         find_conflicts(*entities.terms, entities.kinds, entities.targets, problem.known, links)) {
      dropped.push_back(candidate.link);
      result.dropped.push_back({candidate.link, candidate.probability, unsatisfiable, disjoint});
    }
    std::ranges::sort(dropped);
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return std::ranges::binary_search(dropped, candidate.link);
    });
    is_coherent = dropped.empty();
  }
  return result;
}

}  // namespace sameish::matching::ontology
