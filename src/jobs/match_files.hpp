#pragma once

#include "jobs/matching_task.hpp"
#include "sameish/match.hpp"

namespace sameish {

void write_match_files(const MatchOptions& options, const MatchingTask& task,
                       const MatchResult& result, ResultFolder& folder);

}  // namespace sameish
