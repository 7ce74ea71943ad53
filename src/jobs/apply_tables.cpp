// `apply` on a model of tables.
#include <fmt/core.h>

#include "jobs/apply_kinds.hpp"
#include "jobs/recency.hpp"
#include "jobs/removal.hpp"
#include "jobs/table_candidates.hpp"
#include "jobs/table_decisions.hpp"
#include "jobs/table_ids.hpp"
#include "jobs/table_model.hpp"
#include "jobs/table_outcome.hpp"
#include "match/records/saved/packed_row.hpp"
#include "match/records/saved/saving.hpp"
#include "match/records/saved/teaching.hpp"

namespace sameish::jobs {
namespace {

/// From here on, most of what a model holds is data that it has never learned from.
constexpr std::size_t kMostGrowth = 4;

std::unique_ptr<io::ModelFile> upgraded_with_warning(const io::ModelFile& model, Run& run) {
  if (model.version() > 1) return nullptr;
  run.warn(
      "the model is of an earlier release, so its weights are learned again from its rows. Its "
      "clusters keep their ids. A model that this run saves needs no such step");
  return run.timed("upgrade", [&] { return upgraded_if_earlier(model, run.progress("upgrade")); });
}

Removal remove_rows(std::vector<Input> lists, matching::records::Batch& batch, Digest& digest,
                    Run& run) {
  Removal removal;
  const auto named = [&](std::string_view id) { return records_named(id, batch.saved()); };
  for (Input& list : lists) removal.read({std::move(list), run.reading()}, named, digest, run);
  batch.remove(removal.nodes());
  for (const std::uint32_t record : batch.given()) {
    if (!batch.is_removed(record)) continue;
    refuse(fmt::format("the row '{}' is both given and to be removed",
                       matching::records::id_in(batch.row_of(record))),
           "Take it out of the input, or out of the list of --remove");
  }
  return removal;
}

void warn_of_drift(const matching::records::Batch& batch, const matching::records::Added& added,
                   std::span<const GivenTable> tables, Run& run) {
  const matching::records::SavedHead& head = batch.saved().head;
  for (const auto& [number, symptom, fitted, now] : added.drift) {
    const auto lacks_it = [number = number](const GivenTable& given) {
      return std::ranges::count(given.missing, number) > 0;
    };
    if (std::ranges::any_of(tables, lacks_it)) continue;
    const matching::records::Column& column = head.model.schema.columns[number].column;
    run.warn(fmt::format(
        "the new rows of {} no longer look like those that the model was fitted on: in '{}', "
        "{:.0f}% of the cells {}, against {:.0f}% then. Check that column, or match all rows again",
        head.sources[column.source].name, column.name, 100 * now, symptom, 100 * fitted));
  }
  if (batch.size() > kMostGrowth * head.fitted_records) {
    run.warn(fmt::format(
        "the model was fitted on {}, and now has {}. Matching them all again would learn more",
        counted(head.fitted_records, "row"), batch.size()));
  }
}

Json table_findings(const matching::records::Batch& batch, const matching::records::Added& added,
                    const ApplyResult& result) {
  const matching::records::SavedTables& saved = batch.saved();
  Json findings = addition_findings("match", result, saved.size());
  findings["counts"].update({{"known_links", {{"sameAs", batch.known().size() / 2}}},
                             {"rejected_links", batch.rejected().size() / 2},
                             {"new_links", {{"sameAs", added.links.size()}}},
                             {"new_clusters", added.clusters.next - saved.clusters()},
                             {"merged_clusters", added.clusters.merges.size()}});
  findings["threshold"] = saved.head.threshold;
  findings["candidates"] = added.candidates;
  for (const auto& source : saved.head.sources)
    findings["sources"].push_back({{"name", source.name}, {"file", source.file}});
  return findings;
}

ApplyResult listed_result(const TableOutcome& outcome) {
  const MatchResult& found = outcome.result;
  ApplyResult result;
  result.new_nodes = outcome.listed;
  for (std::uint32_t node = 0; node < outcome.clustered; ++node) {
    list_node(outcome, node, result);
    if (node < outcome.listed) result.confidence.push_back(found.cluster_confidence[node]);
  }
  result.links = found.links;
  result.exact_match = found.exact_match;
  return result;
}

}  // namespace

ApplyResult apply_to_tables(ApplyData data, Application& application, Run& run) {
  const ApplyOptions& options = application.options();
  const std::unique_ptr<io::ModelFile> upgraded = upgraded_with_warning(application.model(), run);
  matching::records::SavedTables saved(upgraded ? *upgraded : application.model());
  const bool is_given_more = !data.inputs.empty() || !data.links.empty();
  data::NamelessRows nameless(application.model());
  GivenRows rows = run.timed("read", [&] {
    return read_given_rows(std::move(data.inputs), options, saved, nameless, run);
  });
  matching::records::Batch batch(saved, std::move(rows.rows));
  const Removal removal = remove_rows(std::move(data.remove), batch, rows.digest, run);
  run.timed("read", [&] { read_decisions(std::move(data.links), rows.tables, batch, run); });
  rows.digest.add(batch.known()).add(batch.rejected());
  if (auto repeated = application.repeat_if_same(rows.digest)) return std::move(*repeated);
  removal.object_to_unknown(is_given_more, run);

  if (!batch.known().empty() || !batch.rejected().empty()) {
    run.timed("learn",
              [&] { teach_saved(saved, batch, run.options().seed, run.progress("learn")); });
  }
  if (options.lists_all) batch.list_all();
  const auto addition = run.timed("link", [&] {
    return std::make_unique<const matching::records::Addition>(batch, run.options().seed,
                                                               run.progress("link"));
  });
  warn_of_drift(batch, addition->added(), rows.tables, run);
  Json joined = Json::array();
  for (const GivenTable& given : rows.tables)
    joined.push_back({{"input", given.name}, {"source", rows.sources[given.table.source].name}});
  const auto outcome = run.timed("explain", [&] {
    return std::make_shared<TableOutcome>(
        describe_addition(batch, *addition, std::move(rows.tables)));
  });
  const std::string latest = saved_latest(application.model());
  outcome->recency = recency_by(latest, outcome->entities.tables);

  ApplyResult result = listed_result(*outcome);
  result.given = {batch.size() - saved.size(), rows.revisions.changed, rows.revisions.unchanged};
  result.removed = batch.removed().size();
  Json findings = table_findings(batch, addition->added(), result);
  findings["joined"] = std::move(joined);
  std::vector<FileWriter> files = match_files(outcome, false);
  // The weights are the model's, and were in the result that it came with.
  std::erase_if(files, [](const FileWriter& file) { return file.name == "fields.tsv"; });
  files.push_back(report_merges(addition->added().clusters.merges, result));
  if (options.top > 0) {
    files.push_back(run.timed(
        "search", [&] { return list_candidates(batch, rows.queries, options.top, result, run); }));
  }
  const auto page = [outcome](Monitor&) {
    return report::links_page(outcome->entities, {}, outcome->result, outcome->pictures);
  };
  return application.conclude({std::move(result), std::move(findings), std::move(files), page},
                              [&](data::SectionWriter& writer) {
                                save_grown(batch, *addition, std::move(rows.sources), writer,
                                           run.progress("save"));
                                for (const auto& [places, hashes] : rows.nameless)
                                  nameless.add(hashes, select(batch.given(), places));
                                nameless.write(writer, batch.next_numbers());
                                save_latest(latest, writer);
                              });
}

}  // namespace sameish::jobs
