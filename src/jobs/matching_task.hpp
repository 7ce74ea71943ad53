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
  /// Each node's source; kNone for one that is in several, or only in a --with file.
  std::vector<std::uint32_t> node_sources;
  std::vector<Link> links;  ///< Between places in `targets`; normalised, as are the rejected ones.
  std::vector<Link> rejected;
  std::vector<std::uint32_t> only;  ///< The places that --only lists.
  bool has_tables = false;
  bool exact_match = false;  ///< Whether the known links say exactMatch rather than sameAs.
};

MatchingTask read_task(const MatchingInputs& inputs, Run& run,
                       const std::filesystem::path& only = {});

/// Refuses a task that gives the R-GCN nothing to learn from.
void require_links(const MatchingTask& task);

/// Runs the rules, adds abstract inverses, and keeps what lies within `hops` of a target.
Neighbourhood infer_and_cut(const MatchingTask& task, const Rules& rules, std::size_t hops,
                            Run& run);

/// The options as the summary lists them.
Json describe(const MatchingInputs& inputs, const RgcnOptions& model);
/// The numbers of targets and of known links.
Json describe(const MatchingTask& task);

}  // namespace sameish
