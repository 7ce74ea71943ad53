// The pairs of terms that are worth comparing, in a time that is linear in the terms.
#pragma once

#include "kernels/backend.hpp"
#include "match/decide/average_linkage.hpp"
#include "match/ontology/term_evidence.hpp"

namespace sameish::matching::ontology {

/// Whether the two could be the same, for all that the user has said, and are not known to be.
bool may_be_same(const Entities& entities, const Problem& problem, Item a, Item b);

/// Calls `search(asking, offered)` for each two sources that may be paired, in both directions:
/// once with their properties, and once with their other terms.
void for_each_search(const Entities& entities, const Pairing& pairing,
                     FunctionRef<void(Members, Members)> search);

/// These two append unordered pairs. `found` has a row for each of those `asking`.
void add_found(Members asking, const SparseRows<Item>& found, std::vector<Pair>& pairs);
void add_nearest_texts(const SparseMatrix& texts, Members asking, Members offered, std::size_t k,
                       std::vector<Pair>& pairs);

/// Those with an equal name or reference or a shared instance, and each term's nearest by n-grams,
/// by definition and by meaning; sorted.
std::vector<Pair> candidate_pairs(const Entities& entities, const Problem& problem,
                                  const TermEvidence& evidence, kernels::Backend backend);

}  // namespace sameish::matching::ontology
