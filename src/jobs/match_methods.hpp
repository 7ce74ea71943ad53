#pragma once

#include "jobs/matching_task.hpp"
#include "sameish/match.hpp"

namespace sameish {

/// Each fills in the result but for its nodes and its summary, and returns its findings for that.
Json match_with_rgcn(const MatchOptions& options, const MatchingTask& task, Run& run,
                     MatchResult& result);
Json match_automatically(const MatchOptions& options, const MatchingTask& task, Run& run,
                         MatchResult& result);

}  // namespace sameish
