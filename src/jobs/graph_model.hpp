// Saves what `match` found in graphs or ontologies.
#pragma once

#include "jobs/match_files.hpp"
#include "match/store/saved_graphs.hpp"

namespace sameish::jobs {

/// Refuses, before any work, a task whose model `apply` could not add to.
void require_savable_graphs(std::span<const data::RecordTable> tables, const MatchOptions& options);

/// The task's targets and decisions, and the result's links and clusters.
matching::SavedLinks links_to_save(const matching::Task& task, const MatchResult& result);

}  // namespace sameish::jobs
