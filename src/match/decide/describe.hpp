// The last stage of every cohort: from a linkage to links with reasons, and clusters.
#pragma once

#include <span>
#include <string>

#include "match/decide/linkage.hpp"
#include "match/decide/problem.hpp"
#include "match/prediction.hpp"

namespace sameish::matching {

LinkageOptions linkage_options(const Problem& problem, const LinkOptions& options,
                               std::uint64_t seed);

/// Calls its second argument with the place and the reason of each pair, from any thread.
using ForEachReason =
    FunctionRef<void(std::span<const Pair>, FunctionRef<void(std::size_t, const std::string&)>)>;

/// `related` are the new links of other relations than sameAs, the likeliest first. Clusters are
/// widened along those and the known ones, as far as `options.cluster_by` says.
Prediction describe_linkage(const Problem& problem, Linkage linkage,
                            std::span<const Candidate> related, ForEachReason for_each_reason,
                            const LinkOptions& options);

}  // namespace sameish::matching
