// An earlier result of `match`, whose cluster ids a new one takes over.
#pragma once

#include <filesystem>

#include "io/links/link_files.hpp"
#include "jobs/json.hpp"
#include "jobs/previous_clusters.hpp"
#include "jobs/result_files.hpp"
#include "match/task.hpp"
#include "sameish/match.hpp"

namespace sameish::jobs {

struct PreviousMatch : PreviousClusters {
  std::filesystem::path folder;
  std::vector<data::Link> links;  ///< Known and new, between its nodes; normalised.
};

/// Refuses a folder that is no result of `match`.
PreviousMatch read_previous_match(const std::filesystem::path& folder);

/// Gives the result's clusters their ids, and lists its changes. Returns findings for the summary.
/// Refuses a previous result that has none of its nodes.
Json follow_previous(const PreviousMatch& previous, const matching::Task& task,
                     MatchResult& result);

/// changes.tsv.
FileWriter changes_file(std::vector<MatchChange> changes);

}  // namespace sameish::jobs
