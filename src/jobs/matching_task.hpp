#pragma once

#include <vector>

#include "graph/links.hpp"
#include "graph/neighbourhood.hpp"
#include "jobs/run.hpp"
#include "sameish/matching_inputs.hpp"
#include "sameish/rgcn_options.hpp"
#include "sameish/rules.hpp"

namespace sameish {

/// What `match` and `study` work on.
struct MatchingTask {
  KnowledgeGraph graph;   ///< Its edges have moved to `edges`.
  PredicateTables edges;  ///< Without the known links.
  std::vector<NodeId> targets;
  /// Each target's source; kNone for one that is in several, or only in a --with file.
  std::vector<std::uint32_t> sources;
  std::vector<Link> links;   ///< Between places in `targets`; normalised, and not empty.
  bool exact_match = false;  ///< Whether the known links say exactMatch rather than sameAs.
};

MatchingTask read_task(const MatchingInputs& inputs, Run& run);

/// Runs the rules, adds abstract inverses, and keeps what lies within `hops` of a target.
Neighbourhood infer_and_cut(const MatchingTask& task, const Rules& rules, std::size_t hops,
                            Run& run);

/// The options as the summary lists them.
Json describe(const MatchingInputs& inputs, const RgcnOptions& model);
/// The numbers of targets and of known links.
Json describe(const MatchingTask& task);

}  // namespace sameish
