// Saves what `match` learned of tables.
#pragma once

#include "data/sections.hpp"
#include "io/models/model_file.hpp"
#include "jobs/match_files.hpp"
#include "match/score/record_model.hpp"

namespace sameish::jobs {

/// Whether the record model is all that a run learns. If not, its tables are saved as graphs are.
bool is_saved_as_tables(const matching::Task& task, const MatchOptions& options);

/// Refuses, before any work, a task whose model `apply` could not use as the run does.
void require_savable_tables(const matching::Entities& entities);

/// A model of tables in the present format, if this one is of an earlier one. Else null.
std::unique_ptr<io::ModelFile> upgraded_if_earlier(const io::ModelFile& model,
                                                   const OnProgress& progress);

void write_table_model(const matching::RecordModel& model, const MatchOutcome& outcome,
                       const MatchOptions& options, data::SectionWriter& writer,
                       const OnProgress& progress);

/// As `SavedSource::columns`.
Labels schema_columns_of(const data::RecordTable& table, const matching::records::Schema& schema);

}  // namespace sameish::jobs
