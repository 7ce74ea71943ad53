// Poses what `match` and `study` work on: the inputs, their targets, and the known links.
#pragma once

#include "jobs/source_reading.hpp"
#include "match/store/saved_graphs.hpp"
#include "match/task.hpp"

namespace sameish::jobs {

/// `given` has the links and the lists of nodes. The targets of a `saved` model are among the
/// task's, but its links are not.
matching::Task pose_task(ReadInputs read, MatchingData given, const MatchingInputs& inputs,
                         Run& run, const matching::SavedLinks& saved = {});

/// Takes what `with_files` gives. `held`, unless it is null, gets the inputs as they were read.
matching::Task read_task(MatchingData data, const MatchingInputs& inputs, Run& run,
                         matching::HeldGraphs* held = nullptr);

/// The numbers of targets and of known links.
Json task_counts(const matching::Task& task);

}  // namespace sameish::jobs
