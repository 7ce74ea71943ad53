#include "io/tables/record_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "core/function_ref.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "data/record_names.hpp"
#include "io/files/compression.hpp"
#include "io/rdf/rdf_format.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/headings.hpp"
#include "io/tables/record_rows.hpp"
#include "io/tables/table_reader.hpp"

namespace sameish::io {

namespace fs = std::filesystem;

namespace {

/// Where semicolons separate, a comma between digits is a decimal one.
std::string with_decimal_point(std::string_view cell) {
  std::string text(cell);
  if (std::ranges::count(text, ',') == 1 && text.find_first_not_of("+-0123456789,") == text.npos)
    std::ranges::replace(text, ',', '.');
  return text;
}

constexpr std::string_view kHowToGiveIds =
    "Give each row an id of its own, or name another column with `id`";
constexpr std::size_t kCellsOfBatch = 32'768;

/// By cell. The row numbers that pandas and R write say nothing of a record.
std::vector<bool> values_among(const data::RecordTable& table, bool starts_unnamed) {
  std::vector<bool> is_value;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::size_t column = 0; column < table.header.size(); ++column) {
      const std::string_view cell = table.cell(row, column);
      const bool is_index = column == 0 && starts_unnamed && cell_count(cell);
      is_value.push_back(column != table.id_column && !is_index && !is_missing_text(cell));
    }
  }
  return is_value;
}

void add_decimal_points(data::RecordTable& table) {
  for (std::size_t row = 0; row < table.rows.size() && table.has_decimal_commas; ++row) {
    for (std::size_t column = 0; column < table.header.size(); ++column) {
      const std::string value = with_decimal_point(table.cell(row, column));
      table.with_points.add(value == table.cell(row, column) ? "" : value, table.file);
    }
  }
}

/// Some rows on their way into a table. One thread reads them while another describes earlier ones.
struct RowBatch {
  data::RecordTable table;  ///< Its rows are numbers in `names`.
  std::vector<std::string_view> ids{};
  data::NameTable names{};

  void describe(bool starts_unnamed) {
    for (const std::string_view id : ids)
      table.rows.push_back(names.intern(data::record_name(table.file, id)));
    table.is_value = values_among(table, starts_unnamed);
  }

  void add_to(data::RecordTable& whole, data::NameTable& all_names) const {
    const std::vector<data::NodeId> nodes = select(all_names.intern_all(names), table.rows);
    whole.rows.insert(whole.rows.end(), nodes.begin(), nodes.end());
    whole.is_value.insert(whole.is_value.end(), table.is_value.begin(), table.is_value.end());
    for (std::size_t row = 0; row < ids.size(); ++row) {
      for (std::size_t column = 0; column < table.header.size(); ++column)
        whole.add_cell(table.cell(row, column));
    }
  }
};

}  // namespace

bool is_table(const OpenInput& input, const Reading& reading) {
  if (input.in_memory()) return input.table() != nullptr;
  const fs::path& path = input.path();
  const auto names_table = [](std::string_view name) {
    return std::ranges::count(split("tsv csv psv txt tab sssom", ' '), ascii_lower(name)) > 0;
  };
  const std::string extension = format_extension(path);
  if (rdf_format_named(extension) || fs::is_directory(path)) return false;
  return names_table(reading.format) ||
         (names_table(extension) && (extension != "txt" || !rdf_format_named(reading.format)));
}

std::optional<std::size_t> find_id_column(const RowSource& table,
                                          std::span<const std::string> wanted) {
  const std::vector<std::string>& header = table.header();
  if (header.size() == 3 && data::looks_like_iri(header[0]) && data::looks_like_iri(header[1]))
    refuse(table.place(), "this looks like a triple, not a header",
           "Give `triples` for tab-separated triples");
  const auto column_named = [&](std::string_view name) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(header, ascii_lower(name), ascii_lower);
    if (found == header.end()) return std::nullopt;
    return static_cast<std::size_t>(found - header.begin());
  };
  if (wanted.empty()) {
    if (const auto column = column_named("id") ? column_named("id") : column_named("#id"))
      return column;
    // The index of pandas and R is the first column. An unnamed one further on holds values.
    return !header.empty() && header[0].empty() ? std::optional<std::size_t>(0) : std::nullopt;
  }
  for (const std::string& name : wanted) {
    if (const auto column = column_named(name)) return column;
  }
  refuse(table.place(), fmt::format("no column is called '{}'", fmt::join(wanted, "' or '")),
         fmt::format("Give `id` one of {}; a list may name one for each file",
                     fmt::join(header, ", ")));
}

std::string id_of_row(const RowSource& table, std::optional<std::size_t> id_column) {
  std::string id = id_column ? std::string(table.cell(*id_column)) : std::to_string(table.number());
  if (id.empty()) refuse(table.place(), "this row has no id", kHowToGiveIds);
  return id;
}

void refuse_repeated_id(const Place& place, std::string_view id) {
  refuse(place, fmt::format("an earlier row has the id '{}' too", id), kHowToGiveIds);
}

void refuse_no_records(const std::string& name) {
  refuse({name}, "this table has a header and no records", "Check that it is the right file");
}

data::RecordTable read_records(const OpenInput& input, std::string_view file,
                               std::span<const std::string> id_columns, Reading& reading,
                               data::NameTable& names) {
  RecordRows table(input, reading);
  data::RecordTable read = read_records(table, file, id_columns, names);
  if (read.rows.empty()) refuse_no_records(input.name());
  return read;
}

data::RecordTable read_records(RowSource& table, std::string_view file,
                               std::span<const std::string> id_columns, data::NameTable& names) {
  const std::vector<std::string>& header = table.header();
  const std::optional<std::size_t> id_column = find_id_column(table, id_columns);
  data::RecordTable read;
  read.file = file;
  read.has_decimal_commas = table.has_decimal_commas();
  read.id_column = id_column;
  read.id_is_evidence = !id_columns.empty();
  read.header = distinct_headings(header);
  for (const std::string& heading : read.header)
    read.predicates.push_back(names.intern(data::column_name(file, heading)));

  data::NameTable ids;
  const auto read_row = [&](RowBatch& batch) {
    const std::uint32_t row = ids.size();
    const std::string id = id_of_row(table, id_column);
    if (ids.intern(id) < row) refuse_repeated_id(table.place(), id);
    batch.ids.push_back(ids[row]);
    for (std::size_t column = 0; column < header.size(); ++column)
      batch.table.add_cell(table.cell(column));
  };
  const data::RecordTable layout = read;
  bool has_more = true;
  parallel_pipeline([&]() -> PipelineItem {
    const auto batch = std::make_shared<RowBatch>(RowBatch{layout});
    while (batch->ids.size() * header.size() < kCellsOfBatch && has_more &&
           (has_more = table.next()))
      read_row(*batch);
    if (batch->ids.empty()) return {};
    return {[&, batch] { batch->describe(header[0].empty()); },
            [&, batch] { batch->add_to(read, names); }};
  });
  add_decimal_points(read);
  return read;
}

void find_values(data::RecordTable& table) {
  const std::vector<std::string> unnamed = distinct_headings(std::vector<std::string>(1));
  table.is_value = values_among(table, table.header[0] == unnamed[0]);
  add_decimal_points(table);
}

PlainTable read_plain_table(const OpenInput& input, Reading& reading) {
  RecordRows table(input, reading);
  const std::vector<std::string>& header = table.header();
  PlainTable read{{}, {}, !header.empty() && header[0].empty()};
  read.table.has_decimal_commas = table.has_decimal_commas();
  read.table.header = distinct_headings(header);
  while (table.next()) {
    read.lines.push_back(table.place().line);
    for (std::size_t column = 0; column < header.size(); ++column)
      read.table.add_cell(table.cell(column));
  }
  read.table.rows.resize(read.lines.size(), kNone);
  return read;
}

std::string value_of_cell(const data::RecordTable& table, std::size_t row, std::size_t column) {
  const std::string_view cell = table.cell(row, column);
  if (column == table.id_column) return std::string(cell);
  if (is_missing_text(cell)) return {};
  return table.has_decimal_commas ? with_decimal_point(cell) : std::string(cell);
}

void read_triple_table(const OpenInput& input, std::string_view file, Reading& reading,
                       data::KnowledgeGraph& graph) {
  data::NameTable cells;
  std::vector<data::Triple> rows;
  const auto take = [&](const std::vector<std::string_view>& parts, FunctionRef<Place()> place) {
    if (parts.empty() || (parts.size() < 3 && (rows.empty() || parts[0].starts_with('#')))) return;
    if (rows.empty() &&
        std::ranges::count(split("subject head s source", ' '), ascii_lower(parts[0])) > 0)
      return;
    if (parts.size() != 3) {
      refuse(place(), fmt::format("this row has {}", counted(parts.size(), "cell")),
             "Give a subject, a predicate and an object, with tabs between");
    }
    rows.push_back({cells.intern(parts[0]), cells.intern(parts[1]), cells.intern(parts[2])});
  };
  if (input.in_memory()) {
    TableReader table(input, reading);
    if (table.has_header()) table.next();
    while (table.next())
      take({table.cells().begin(), table.cells().end()}, [&] { return table.place(); });
  } else {
    LineReader lines(input.path(), reading);
    for (std::string_view line; lines.next(line);)
      take(split(line, '\t'), [&] { return lines.place(); });
  }
  if (rows.empty())
    refuse({input.name()}, "no row has three cells with tabs between",
           "Give a subject, a predicate and an object in each row, or leave out `triples`");

  std::vector<bool> is_node(cells.size());
  for (std::uint32_t cell = 0; cell < cells.size(); ++cell)
    is_node[cell] = data::looks_like_iri(data::record_name("", cells[cell]));
  for (const data::Triple& row : rows) is_node[row.subject] = true;
  std::vector<bool> joins_nodes(cells.size());
  for (const data::Triple& row : rows)
    joins_nodes[row.predicate] = joins_nodes[row.predicate] || is_node[row.object];
  for (const auto& [subject, predicate, object] : rows) {
    const data::NodeId from = graph.names.intern(data::record_name(file, cells[subject]));
    const std::string own_name = data::record_name(file, cells[predicate]);
    const data::NodeId by = graph.names.intern(
        data::looks_like_iri(own_name) ? own_name : data::column_name(file, cells[predicate]));
    std::string_view text = cells[object];
    const bool quoted = text.starts_with('"') && text.rfind('"') > 0;
    if (joins_nodes[predicate] && !quoted) {
      graph.edges.push_back({from, by, graph.names.intern(data::record_name(file, text))});
    } else {
      if (quoted) text = text.substr(1, text.rfind('"') - 1);
      graph.attributes.push_back({from, by, graph.intern_literal({text, {}, {}})});
    }
  }
}

}  // namespace sameish::io
