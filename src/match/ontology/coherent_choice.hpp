// Chooses links between terms, and no set of them that is incoherent.
#pragma once

#include "match/decide/choice.hpp"
#include "match/prediction.hpp"

namespace sameish::matching::ontology {

struct CoherentChoice {
  Choice choice;
  std::vector<DroppedLink> dropped;
};

/// Takes those that it drops out of the `candidates`.
CoherentChoice choose_coherent_links(const Entities& entities, const Problem& problem,
                                     double threshold, std::vector<Candidate>& candidates);

}  // namespace sameish::matching::ontology
