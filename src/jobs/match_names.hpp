// What `match` does about names: those in IRIs, those of terms, and their embeddings.
#pragma once

#include "jobs/run.hpp"
#include "match/entities/entities.hpp"
#include "match/prediction.hpp"

namespace sameish::jobs {

/// Refuses an encoder that the host cannot run, before any work is done.
void require_encoder(const MatchOptions& options, const Run& run);

/// These add them to a task whose targets are all terms, or all individuals.
void add_names(const MatchOptions& options, matching::Entities& entities, Run& run);
void add_meanings(const MatchOptions& options, matching::Entities& entities, Run& run);

/// Counts the terms and warns of incoherent links. Returns both, as findings for the summary.
Json report_terms(const matching::Entities& entities, const matching::Prediction& prediction,
                  MatchResult& result, Run& run);

}  // namespace sameish::jobs
