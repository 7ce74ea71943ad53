// Names nodes by the words of their IRIs.
#pragma once

#include "match/entities/entities.hpp"
#include "sameish/match.hpp"

namespace sameish::matching {

/// The predicate of those names. Its local name makes them the labels of nodes that have no other.
inline constexpr std::string_view kIriName = "urn:sameish:iri#name";

/// Adds a name to the targets that have no label, or to all. A row of a table gets none, and nor
/// does a node whose IRI ends in a code or a serial number. Returns how many were named.
std::size_t add_iri_names(IriNames wanted, Entities& entities);

/// The predicate of labels that were spelled anew in Latin letters.
inline constexpr std::string_view kRomanised = "urn:sameish:iri#romanised";

/// Whether the matcher made the literals of this predicate itself.
inline bool is_derived_name(std::string_view predicate) {
  return predicate == kIriName || predicate == kRomanised;
}

/// Adds that spelling to each target whose label is in another script.
void add_romanised_names(Entities& entities);

/// Those at its end. Empty for a code or a hash.
std::string words_of_iri(std::string_view iri);

}  // namespace sameish::matching
