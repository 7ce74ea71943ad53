#include "sameish/match.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/files/byte_stream.hpp"
#include "io/input.hpp"
#include "jobs/graph_model.hpp"
#include "jobs/match_checks.hpp"
#include "jobs/match_files.hpp"
#include "jobs/match_methods.hpp"
#include "jobs/match_names.hpp"
#include "jobs/match_results.hpp"
#include "jobs/match_roles.hpp"
#include "jobs/match_summary.hpp"
#include "jobs/model_output.hpp"
#include "jobs/options/setting.hpp"
#include "jobs/parts/match_in_parts.hpp"
#include "jobs/previous_match.hpp"
#include "jobs/recency.hpp"
#include "jobs/table_model.hpp"
#include "jobs/wanted_files.hpp"
#include "match/entities/named_fields.hpp"
#include "match/matcher.hpp"
#include "report/match_page.hpp"

namespace sameish::jobs {
namespace {

/// Tables stay columns wherever the record model is all that reads them.
matching::Task read_named_task(MatchingData data, const MatchOptions& options,
                               matching::HeldGraphs* held, Run& run) {
  matching::Task task = read_task(std::move(data), options.inputs, run, held);
  const bool has_columns = std::ranges::any_of(task.tables, &data::RecordTable::holds_values);
  if (has_columns && (!options.encoder.empty() || !matching::records_decide_alone(task, options) ||
                      (held != nullptr && !options.cluster_by.empty())))
    run.timed("read", [&] { move_tables_to_graph(task); });
  matching::apply_named_fields(options, task);
  return task;
}

/// Suggests a setting only where the user has narrowed it.
void warn_of_no_links(const MatchOptions& options, bool found_other_relations, Run& run) {
  if (found_other_relations) return run.warn("no new link has a relation that --relations lists");
  run.warn(options.threshold > kUsualThreshold
               ? "no new link was found. Lower --threshold, or list the nearest misses with --top"
               : "no new link was found. To list the nearest misses, give --top");
}

MatchResult run_match(MatchingData data, MatchOptions options, Files files, Run& run) {
  if (data.only) options.only = io::path_of(*data.only);
  if (!data.only && !options.only.empty()) data.only = options.only;
  data = with_files(std::move(data), options.inputs);
  check_options(options);
  settle_roles(options);
  require_encoder(options, run);
  ModelOutput model_output(options.save_model, options.keep_model, options.output,
                           run.options().force);
  if (model_output.wanted() && (options.method == MatchMethod::rgcn || data.only)) {
    refuse(
        "no model can be saved with --method rgcn, which has no place for a new node, or with "
        "--only, which leaves most nodes unmatched",
        "Leave that out, or --save-model");
  }
  connect_to_scheduler(options, run);
  run.claim(options.output);
  if (const std::optional<std::size_t> memory = memory_for_parts(data, options, run))
    return match_in_parts(std::move(data), options, *memory, run);
  const MemoryLimit limit(options.memory);
  std::optional<PreviousMatch> previous;
  if (!options.previous.empty())
    previous = run.timed("read", [&] { return read_previous_match(options.previous); });

  matching::HeldGraphs held;
  matching::Task task =
      read_named_task(std::move(data), options, model_output.wanted() ? &held : nullptr, run);
  const auto outcome = std::make_shared<MatchOutcome>();
  outcome->recency = checked_recency_by(options.latest, task.tables, run);
  check_options_against(task, options);
  const bool of_tables = model_output.wanted() && is_saved_as_tables(task, options);
  if (of_tables) {
    require_savable_tables(task);
  } else if (model_output.wanted()) {
    require_savable_graphs(task.tables, options);
    for (const data::RecordTable& table : task.tables) held.sources[table.source].table = table;
  }
  std::ranges::transform(options.inputs.sources, std::back_inserter(outcome->source_names),
                         io::display_name);
  outcome->method = options.method;
  MatchResult& result = outcome->result;
  const bool by_rgcn = options.method == MatchMethod::rgcn;
  if (by_rgcn) options.threshold = options.threshold.value_or(0);

  // A result in memory has its reasons and its review, whatever is written.
  MatchOptions of_work = options;
  if (files == Files::kept) of_work.write.clear();
  CohortResult found =
      by_rgcn ? match_with_rgcn(options, task, run) : match_automatically(of_work, task, run);
  result = std::move(found.result);
  outcome->grounds = std::move(found.grounds);
  // A saved model goes on choosing the threshold of its terms.
  const MatchOptions as_given = options;
  options.threshold = result.threshold = options.threshold.value_or(result.threshold);
  result.known_links = task.links.size();
  describe_nodes(task, result);
  matching::SavedLinks saved_links;
  if (model_output.wanted() && !of_tables) saved_links = links_to_save(task, result);
  saved_links.parameters = std::move(found.parameters);
  const bool found_some = !result.links.empty();
  keep_wanted_links(options, result.links);
  if (previous) {
    found.findings.update(follow_previous(*previous, task, result));
    for (std::size_t place = 0; place < saved_links.targets.size(); ++place)
      saved_links.targets[place].cluster = result.clusters[place];
    saved_links.next_cluster = found.findings["last_cluster_id"];
  }
  result.totals = totals_of(result);
  if (!by_rgcn && !options.limit_links) warn_of_large_group(result, run);
  if (result.links.empty()) {
    result.near_misses = near_misses_of(task, result);
    warn_of_no_links(as_given, found_some, run);
  }

  Json summary = match_summary(task, result, found.findings, options.method);
  outcome->take(std::move(task));
  const auto page = [outcome, pictures = std::move(found.pictures),
                     seed = run.options().seed](Monitor& monitor) {
    return report::match_page(outcome->entities, outcome->known.links, outcome->result, pictures,
                              Random(seed), monitor);
  };
  std::vector<FileWriter> writers = match_files(outcome, options.top > 0);
  if (previous) writers.push_back(changes_file(result.changes));
  if (const auto unwritten = leave_out_unwanted(options, writers, run); !unwritten.empty())
    summary["unwritten"] = unwritten;
  const ResultFiles delivered = run.draft(listed_options(options), summary, std::move(writers),
                                          is_wanted(options, kPageFile) ? page : PageMaker());
  const auto write_model = [&](data::SectionWriter& writer) {
    save_latest(options.latest, writer);
    if (!of_tables)
      return matching::write_graphs(outcome->entities.graph, held, saved_links, as_given, writer);
    write_table_model(*found.records, *outcome, options, writer, run.progress("save"));
  };
  result.model =
      model_output.commit(run, "match", of_tables ? kTableModel : kGraphModel, write_model);
  return handed_over(result, delivered, files);
}

}  // namespace
}  // namespace sameish::jobs

namespace sameish {

MatchResult match(const MatchOptions& options, const RunOptions& run_options) {
  return jobs::run_job("match", run_options, [&](jobs::Run& run) {
    return jobs::run_match({}, options, jobs::Files::dropped, run);
  });
}

MatchResult match_data(MatchingData data, const MatchOptions& options,
                       const RunOptions& run_options) {
  return jobs::run_job("match", run_options, [&](jobs::Run& run) {
    return jobs::run_match(std::move(data), options, jobs::Files::kept, run);
  });
}

}  // namespace sameish
