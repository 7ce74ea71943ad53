// Which classes hold one kind of thing, so that a person is never compared with a film.
#pragma once

#include <string>

#include "data/links.hpp"
#include "match/entities/entities.hpp"

namespace sameish::matching {

/// The targets of some classes that are like each other, and unlike those of any other cohort.
struct Cohort {
  std::string name;                    ///< That of its commonest class.
  std::vector<std::uint32_t> members;  ///< Places among the targets, in rising order.
};

/// The largest first. Classes are alike if they share a name, an ancestor or a tenth of the smaller
/// one's instances, or if `same_terms` or a known link joins them. A target is in no cohort if it
/// has no class, or one whose like is in no other source: its partner could be anything.
std::vector<Cohort> cohorts_by_class(const Entities& entities, std::span<const data::Link> links,
                                     std::span<const Pair> same_terms);

}  // namespace sameish::matching
