#pragma once

#include "jobs/previous_clusters.hpp"
#include "sameish/cluster.hpp"

namespace sameish::jobs {

/// Numbers that were given up still take room in a result.
inline constexpr std::uint64_t kLargestClusterNumber = 50'000'000;

/// Gives each cluster the number of the previous one that it continues, or else a new one, and
/// lists the nodes whose number differs. Of several heirs, the one with most of the old members
/// continues. Returns the highest number that has been used so far.
std::uint32_t keep_numbers(const PreviousClusters& previous, ClusterResult& result);

}  // namespace sameish::jobs
