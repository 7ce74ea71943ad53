// Gathers the known and the rejected links from the user's files and from the graph, and settles
// what they say against each other.
#pragma once

#include "io/links/link_table.hpp"
#include "jobs/source_reading.hpp"
#include "match/knowledge.hpp"
#include "match/store/saved_graphs.hpp"

namespace sameish::jobs {

/// The links are between nodes, and leave the graph. Those of the files make their ends targets.
/// Of a `saved` model, only the rejections and the nodes with no match count.
matching::Knowledge settle_links(std::vector<Input> files, const io::NodeSpellings& spellings,
                                 const matching::SavedLinks& saved, ReadInputs& read,
                                 std::vector<bool>& is_target, Run& run);

}  // namespace sameish::jobs
