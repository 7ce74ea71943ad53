// A task's nodes as records: each with its literals, by predicate.
#pragma once

#include <span>

#include "match/records/schema.hpp"
#include "match/task.hpp"
#include "sameish/match.hpp"

namespace sameish::matching {

/// Whether the targets have literals, and no neighbour but their classes. Rows of tables do.
bool has_only_literals(const Entities& entities);

/// Its cells are borrowed from the task.
struct RecordInput {
  records::Records records;
  records::Guidance guidance;
};

/// Record i is `nodes[i]`, and those start with the task's targets. A node that is in several
/// sources, or in none, is given no cells.
RecordInput record_input(const Task& task, std::span<const data::NodeId> nodes,
                         Duplicates duplicates);

bool has_columns_of(const records::Schema& schema, const records::Records& records);

/// Numbers the columns as a schema of other records does, and drops those that it lacks.
void take_columns_of(const records::Schema& schema, RecordInput& input);

}  // namespace sameish::matching
