// Learns from known links how two sources word one thing, as "X cancer" and "malignant neoplasm of
// X".
#pragma once

#include <map>

#include "match/ontology/term_evidence.hpp"

namespace sameish::matching::ontology {

/// By unordered pair of terms: the log odds that they are the same. Their names differ only by a
/// rewording that two or more known sameAs links show. The odds are those of that rewording among
/// the terms whose partners are known.
std::map<Pair, float> reworded_pairs(const Entities& entities, const Problem& problem,
                                     const Lexicon& lexicon);

}  // namespace sameish::matching::ontology
