// What `match` and `apply` both do to a result.
#pragma once

#include "jobs/json.hpp"
#include "match/entities/entities.hpp"
#include "sameish/match.hpp"

namespace sameish::jobs {

/// Fills in the names, ids, labels and sources of the targets.
void describe_nodes(const matching::Entities& entities, MatchResult& result);

/// Keeps those of the wanted relations. Under a limit, a sameAs link goes if either end has that
/// many surer ones, and its group holds together without it.
void keep_wanted_links(const MatchOptions& options, std::vector<NewLink>& links);

/// The likeliest pairs of the review.
std::vector<NearMiss> near_misses_of(const matching::Entities& entities, const MatchResult& result);

Json count_by_relation(std::span<const NewLink> links);

}  // namespace sameish::jobs
