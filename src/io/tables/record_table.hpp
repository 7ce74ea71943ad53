// Tables as sources of `match`: records, or tab-separated triples.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "data/knowledge_graph.hpp"
#include "data/record_table.hpp"
#include "io/files/reading.hpp"
#include "io/input.hpp"
#include "io/tables/row_source.hpp"

namespace sameish::io {

/// Whether it is a table in memory, or its extension, or else `format`, names one.
bool is_table(const OpenInput& input, const Reading& reading);

/// Its rows and columns get their numbers from `names`. `file` is what ids are local to.
data::RecordTable read_records(const OpenInput& input, std::string_view file,
                               std::span<const std::string> id_columns, Reading& reading,
                               data::NameTable& names);
/// The same for rows that may be none.
data::RecordTable read_records(RowSource& table, std::string_view file,
                               std::span<const std::string> id_columns, data::NameTable& names);

/// The first of the `wanted` that the header has. With none wanted: "id", or an index.
std::optional<std::size_t> find_id_column(const RowSource& table,
                                          std::span<const std::string> wanted);
/// Of the present row. Without a column of ids, that is its number.
std::string id_of_row(const RowSource& table, std::optional<std::size_t> id_column);
[[noreturn]] void refuse_repeated_id(const Place& place, std::string_view id);
[[noreturn]] void refuse_no_records(const std::string& name);

/// A table whose rows are not yet nodes, and so need no ids.
struct PlainTable {
  data::RecordTable table;
  std::vector<std::size_t> lines;  ///< Of each row.
  bool starts_unnamed = false;     ///< As where pandas or R wrote its index.
};
PlainTable read_plain_table(const OpenInput& input, Reading& reading);

/// Marks them, in a table that `read_records` did not make.
void find_values(data::RecordTable& table);

/// A cell as the value that `read_records` makes of it; empty if it is missing.
std::string value_of_cell(const data::RecordTable& table, std::size_t row, std::size_t column);

/// A predicate's objects are nodes if any is an IRI or a subject, and else literals. An object in
/// double quotes is always a literal.
void read_triple_table(const OpenInput& input, std::string_view file, Reading& reading,
                       data::KnowledgeGraph& graph);

}  // namespace sameish::io
