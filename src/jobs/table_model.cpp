#include "jobs/table_model.hpp"

#include "core/error.hpp"
#include "io/models/model_writer.hpp"
#include "io/tables/record_table.hpp"
#include "match/matcher.hpp"
#include "match/records/saved/format_1.hpp"
#include "match/records/saved/packed_row.hpp"
#include "match/records/saved/saving.hpp"

namespace sameish::jobs {
namespace {

matching::records::SavedSource saved_source(const data::RecordTable& table, std::string name,
                                            const matching::records::Schema& schema) {
  return {std::move(name),
          table.file,
          table.header,
          table.id_column,
          schema_columns_of(table, schema),
          table.id_column ? 0 : table.rows.size()};
}

}  // namespace

Labels schema_columns_of(const data::RecordTable& table, const matching::records::Schema& schema) {
  Labels columns;
  for (const std::string& heading : table.header) {
    const auto found = std::ranges::find_if(schema.columns, [&](const auto& format) {
      return !format.is_part && format.column.source == table.source &&
             format.column.name == heading;
    });
    columns.push_back(found == schema.columns.end()
                          ? kNone
                          : static_cast<std::uint32_t>(found - schema.columns.begin()));
  }
  return columns;
}

bool is_saved_as_tables(const matching::Task& task, const MatchOptions& options) {
  return task.tables.size() == task.sources && options.inputs.with.empty() &&
         options.cluster_by.empty() && options.encoder.empty() &&
         matching::records_decide_alone(task, options);
}

void require_savable_tables(const matching::Entities& entities) {
  std::size_t rows = 0;
  for (const data::RecordTable& table : entities.tables) rows += table.rows.size();
  if (rows == entities.targets.size()) return;
  refuse(
      "no model can be saved: some rows are no targets, or two tables share an id that is an IRI",
      "Leave out --targets and give each row an id of its own, or leave out --save-model");
}

std::unique_ptr<io::ModelFile> upgraded_if_earlier(const io::ModelFile& model,
                                                   const OnProgress& progress) {
  if (model.version() > 1) return nullptr;
  std::string bytes;
  io::ModelWriter writer(io::Destination(bytes), model.job(), model.kind());
  matching::records::upgrade_format_1(model, writer, progress);
  writer.commit();
  return std::make_unique<io::ModelFile>(std::move(bytes), model.name());
}

void write_table_model(const matching::RecordModel& model, const MatchOutcome& outcome,
                       const MatchOptions& options, data::SectionWriter& writer,
                       const OnProgress& progress) {
  const matching::Entities& entities = outcome.entities;
  matching::records::SavedHead head{
      {}, outcome.result.threshold, link_limit(options), outcome.result.exact_match};
  std::vector<std::uint32_t> row_of(entities.graph.names.size());
  for (const data::RecordTable& table : entities.tables) {
    head.sources.push_back(
        saved_source(table, outcome.source_names[table.source], model.learned.schema));
    for (std::uint32_t row = 0; row < table.rows.size(); ++row) row_of[table.rows[row]] = row;
  }
  const auto pack = [&](std::uint32_t target, std::string& packed) {
    const data::NodeId node = entities.targets[target];
    const data::RecordTable& table = entities.tables[entities.node_sources[node]];
    matching::records::pack_cell(outcome.result.ids[target], packed);
    for (std::size_t column = 0; column < table.header.size(); ++column)
      matching::records::pack_cell(io::value_of_cell(table, row_of[node], column), packed);
  };
  save_fitted(model.scorer.pairs(), std::move(head),
              {outcome.result.clusters, outcome.result.cluster_confidence, pack}, writer, progress);
}

}  // namespace sameish::jobs
