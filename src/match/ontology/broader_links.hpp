// Broader links across sources, from the equivalences, the two hierarchies and the names.
#pragma once

#include <map>

#include "match/ontology/term_evidence.hpp"

namespace sameish::matching::ontology {

inline constexpr std::size_t kBroaderPatterns = 7;

struct BroaderLink {
  float probability = 0;
  std::size_t pattern = 0;
  Ground::Kind kind = Ground::Kind::hierarchy;
  std::string reason;
};
using BroaderLinks = std::map<data::Link, BroaderLink>;

/// `chosen` are the new links. Each pattern, such as "under the partner of its parent", has a rate
/// of being right. Pairs that have a link already are among the result.
BroaderLinks derive_broader_links(const Entities& entities, const Problem& problem,
                                  const Lexicon& lexicon, std::span<const Candidate> chosen);

}  // namespace sameish::matching::ontology
