// The triples of each input as they were read, before any link or ignored predicate left them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/knowledge_graph.hpp"
#include "data/record_table.hpp"

namespace sameish::matching {

/// Its numbers are those of a graph that is kept beside it.
struct HeldTriples {
  std::string name;
  std::vector<data::Triple> edges;
  std::vector<data::Triple> attributes;
  std::optional<data::RecordTable> table{};  ///< Of a source that has cells, and no triples.
};

struct HeldGraphs {
  std::vector<HeldTriples> sources;
  std::vector<HeldTriples> further;
};

}  // namespace sameish::matching
