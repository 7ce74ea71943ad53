// Refuses a task that will not fit, before the work. Propagation, the R-GCN and a table's search
// add estimates of their own, once they know their sizes.
#pragma once

#include "match/task.hpp"

namespace sameish::matching {

/// Where the record model decides alone.
void require_memory_for_records(const Entities& entities);
void require_memory_for_graph(const Task& task);

}  // namespace sameish::matching
