// The links of all relations that a threshold gives among candidates, with nothing said about them.
#pragma once

#include <span>
#include <vector>

#include "match/decide/decision.hpp"
#include "match/decide/problem.hpp"

namespace sameish::matching {

/// Those between two of the decision's clusters, the likeliest first. Below a probability of a
/// half, one is taken only for a node that has no link with that source.
std::vector<Candidate> links_of_other_relations(std::span<const Candidate> candidates,
                                                const Problem& problem, const Decision& decision,
                                                double least);

struct Choice {
  std::vector<Candidate> links;    ///< The likeliest first.
  std::vector<Candidate> implied;  ///< sameAs that is improbable alone, and follows from its group.
  Labels groups;

  /// The links, and then the implied ones.
  std::vector<Candidate> all() const;
};

Choice choose_links(std::span<const Candidate> candidates, const Problem& problem,
                    double threshold);

}  // namespace sameish::matching
