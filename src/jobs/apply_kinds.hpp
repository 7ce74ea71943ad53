// What `apply` does for each kind of model.
#pragma once

#include "core/error.hpp"
#include "core/sort.hpp"
#include "data/revision.hpp"
#include "jobs/application.hpp"
#include "jobs/match_files.hpp"

namespace sameish::jobs {

/// The data has the files that the options name, each of which exists.
ApplyResult apply_to_tables(ApplyData data, Application& application, Run& run);
ApplyResult apply_to_graphs(ApplyData data, Application& application, Run& run);
ApplyResult apply_to_clusters(ApplyData data, Application& application, Run& run);

/// Whether the given nodes are only searched for, and so change nothing.
inline bool only_searches(const ApplyOptions& options) {
  return options.top > 0 && options.save_model.empty() && !options.keep_model;
}

/// What the summary of every kind has.
Json addition_findings(std::string_view job, const ApplyResult& result, std::size_t saved);

/// Refuses an input whose rows, on the whole, reuse the ids of `source` for other things, and warns
/// of a few. `id` is one of those, and `remedies` are sentences, to which this adds --replace.
void object_to_reused_ids(const Place& place, std::span<const data::Revision> revisions,
                          std::string_view id, std::string_view source, std::string_view remedies,
                          Run& run);

/// Appends one of the targets to the nodes of the result.
void list_node(const MatchOutcome& outcome, std::uint32_t target, ApplyResult& result);

FileWriter listed_clusters_file(const ApplyResult& result);

FileWriter candidates_file(const ApplyResult& result);

/// Takes saved ids from 0, each with the one that it goes into, and adds them to the result.
FileWriter report_merges(std::span<const Pair> merges, ApplyResult& result);

/// Of these, the one that `asked` names. Refuses a name that is not that of just one.
std::uint32_t source_asked(std::span<const std::string> names, const std::string& asked);

/// Those with this name, or else with this file, or else with this stem.
std::vector<std::uint32_t> sources_named(std::span<const std::string> names,
                                         const std::string& name);

}  // namespace sameish::jobs
