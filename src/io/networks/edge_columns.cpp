#include "io/networks/edge_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/strings.hpp"
#include "io/layer_formats.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/headings.hpp"

namespace sameish::io {
namespace {

using Row = TableReader::Row;

struct Role {
  std::string_view name;
  std::optional<std::size_t> EdgeColumns::*column;
  std::string_view headers;  ///< The likeliest first.
};

constexpr std::array<Role, 4> kRoles{{
    {"source", &EdgeColumns::source,
     "source from src sourceid sourcenode fromnode fromnodeid fromactor nodefrom sender origin "
     "ego"},
    {"target", &EdgeColumns::target,
     "target to dst dest targetid targetnode tonode tonodeid toactor nodeto receiver destination "
     "alter"},
    {"weight", &EdgeColumns::weight,
     "weight weights edgeweight value count freq frequency strength score similarity"},
    {"layer", &EdgeColumns::layer, "layer layerid layername relation edgetype network type"},
}};

std::optional<std::size_t> find_role(const Row& row, const Role& role) {
  return find_heading(row, role.headers);
}

bool names_both_ends(const Row& row) {
  return find_role(row, kRoles[0]) && find_role(row, kRoles[1]);
}

/// The opening rows, and what their cells hold.
struct Sample {
  std::vector<Row> rows;

  /// The number of cells that most rows have.
  std::size_t usual_width() const {
    std::vector<std::size_t> widths;
    widths.reserve(rows.size());
    for (const Row& row : rows) widths.push_back(row.size());
    std::ranges::sort(widths);
    return widths.empty() ? 0 : widths[widths.size() * 3 / 4];
  }
  /// Whether the column holds numbers and nothing else, from row `first` on.
  bool is_numeric(std::size_t column, std::size_t first = 0) const {
    bool any = false;
    for (std::size_t i = first; i < rows.size(); ++i) {
      if (column >= rows[i].size() || is_missing(rows[i][column])) continue;
      if (!cell_number(rows[i][column], ';')) return false;
      any = true;
    }
    return any;
  }
  bool starts_with_header() const {
    const Row& first = rows.front();
    if (names_both_ends(first) || first.front().empty()) return true;
    for (std::size_t column = 0; column < first.size(); ++column) {
      const bool is_word = !cell_number(first[column], ';') && !is_missing(first[column]);
      if (is_word && is_numeric(column, 1)) return true;
    }
    const auto heads = [&](std::size_t column) {
      return plain_heading(first[column]) == "weight" || plain_heading(first[column]) == "layer";
    };
    return (first.size() > 2 && heads(2)) ||
           (first.size() > 1 && plain_heading(first[0]) == "node1" &&
            plain_heading(first[1]) == "node2" && rows.size() > 1 &&
            !plain_heading(rows[1][0]).starts_with("node"));
  }
};

/// A header behind '#', as SNAP's files and NumPy's have.
Row commented_header(const TableReader& table) {
  const std::vector<std::string_view> lines = split(table.preamble(), '\n');
  if (lines.empty()) return {};
  const auto cells = split(lines.back(), table.separator());
  const Row row(cells.begin(), cells.end());
  return names_both_ends(row) ? row : Row();
}

void apply_given(std::string_view given, const Row& header, const std::string& file,
                 EdgeColumns& columns) {
  const std::vector<std::string_view> parts = split(given, ',');
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (parts[at] == "-") continue;
    const std::size_t equals = parts[at].find('=');
    const auto* role =
        std::ranges::find(kRoles, ascii_lower(parts[at].substr(0, equals)), &Role::name);
    if (role == kRoles.end()) {
      refuse(fmt::format("`columns`: '{}' is not source, target, weight or layer", parts[at]),
             "Give roles in order, as in source,target,-,weight, or with their columns, as in "
             "source=from,target=to");
    }
    const std::string wanted = equals == std::string::npos
                                   ? std::to_string(at + 1)
                                   : std::string(parts[at].substr(equals + 1));
    columns.*role->column = column_given(wanted, header, columns.width, "`columns`", file);
  }
}

std::vector<std::size_t> unused_columns(const EdgeColumns& columns, const Row& header) {
  std::vector<std::size_t> unused;
  for (std::size_t column = 0; column < columns.width; ++column) {
    const bool is_row_number = column == 0 && !header.empty() && header[0].empty();
    const auto uses = [&](const Role& role) { return columns.*role.column == column; };
    if (!is_row_number && column != columns.dictionary && std::ranges::none_of(kRoles, uses))
      unused.push_back(column);
  }
  return unused;
}

/// Without names, what follows the two ends is told by its cells: numbers weigh, and words name.
void guess_roles(const Sample& sample, const Row& header, const std::string& file, Reading& reading,
                 EdgeColumns& columns) {
  for (const std::size_t column : unused_columns(columns, header)) {
    auto& role = sample.is_numeric(column) ? columns.weight : columns.layer;
    if (role && !header.empty()) {
      role.reset();  // Neither is taken. The warning of unused columns names them.
      return;
    }
    if (role) {
      refuse(
          {file},
          fmt::format("without a header, the roles of its {} columns are unclear", columns.width),
          "Give them in order, as in `columns` layer,source,target,weight");
    }
    role = column;
  }
  const std::size_t at = columns.weight.value_or(0);
  const auto is_one = [&](const Row& row) { return row.size() <= at || row[at] == "1"; };
  const auto is_small = [&](const Row& row) { return row.size() > at && row[at].size() == 1; };
  if (columns.weight && !columns.layer && std::ranges::all_of(sample.rows, is_small) &&
      !std::ranges::all_of(sample.rows, is_one)) {
    reading.warn(
        fmt::format("{}: its third column is read as weights. If it holds layers, give "
                    "`columns` source,target,layer",
                    file));
  }
}

/// NetworkX writes an edge's attributes as a last cell such as {'weight': 2}.
void find_dictionary(const Sample& sample, EdgeColumns& columns) {
  const auto ends_with_one = [&](const Row& row) {
    return row.size() == columns.width && (row.back() == "{}" || row.back().starts_with("{'"));
  };
  if (columns.width > 2 && std::ranges::any_of(sample.rows, ends_with_one))
    columns.dictionary = columns.width - 1;
}

/// Whether the column's cells are all such as 2.0.
bool has_zero_fractions(const Sample& sample, std::size_t column, std::size_t first = 0) {
  return std::ranges::all_of(std::span(sample.rows).subspan(first), [&](const Row& row) {
    return column < row.size() && without_zero_fraction(row[column]) != row[column];
  });
}

/// Whether the header only numbers the columns, as R's V1, V2, V3 does.
bool only_numbers_columns(const Row& header) {
  std::size_t number = 0;
  for (const std::string& cell : header) {
    if (number == 0 && cell.empty()) continue;
    ++number;
    if (!is_one_of(cell, fmt::format("v{0} x{0} var{0}", number))) return false;
  }
  return true;
}

/// Gephi's "Type" says how an edge is directed.
bool tells_direction(const Sample& sample, std::size_t column) {
  return std::ranges::all_of(sample.rows, [&](const Row& row) {
    return column < row.size() && plain_heading(row[column]).ends_with("directed");
  });
}

}  // namespace

EdgeColumns find_edge_columns(const TableReader& table, const LayoutOptions& layout,
                              bool layer_first, Reading& reading) {
  const std::string file = table.place().file;
  Sample sample{table.opening_rows()};
  EdgeColumns columns;
  if (std::ranges::none_of(sample.rows, [](const Row& row) { return row.size() > 1; })) {
    refuse({file}, "no row has two nodes", "Give an edge to a row: a source, then a target");
  }
  Row header;
  if (table.has_header() || layout.header.value_or(sample.starts_with_header())) {
    header = table.header();
    sample.rows.erase(sample.rows.begin());
    columns.has_header = true;
  } else {
    header = commented_header(table);
    columns.header_in_doubt = !layout.header && header.empty() && !cell_number(sample.rows[0][0]);
  }
  columns.width = std::max(header.size(), sample.usual_width());
  find_dictionary(sample, columns);

  if (!layout.columns.empty()) {
    apply_given(layout.columns, header, file, columns);
  } else if (header.empty() && layer_first && columns.width >= 3) {
    apply_given(columns.width == 3 ? "layer,source,target" : "layer,source,target,weight", {}, file,
                columns);
  }
  // Roles that are given in order are all the roles; those given by name add to the header's.
  const bool complete = columns.source && columns.target;
  for (const Role& role : kRoles) {
    const auto found = find_role(header, role);
    if (complete || !found || columns.*role.column || tells_direction(sample, *found)) continue;
    if (std::ranges::count(unused_columns(columns, header), *found) > 0)
      columns.*role.column = found;
  }
  for (auto* end : {&columns.source, &columns.target}) {
    if (*end) continue;
    const std::vector<std::size_t> unused = unused_columns(columns, header);
    if (unused.empty()) {
      refuse({file}, "its columns do not give two ends for each edge",
             "Name them, as in `columns` source=from,target=to");
    }
    *end = unused.front();
  }
  columns.mixes_whole_numbers = has_zero_fractions(sample, columns.source.value_or(0)) !=
                                has_zero_fractions(sample, columns.target.value_or(1));

  if (!layout.columns.empty()) return columns;
  if (only_numbers_columns(header) && !complete)
    guess_roles(sample, header, file, reading, columns);
  std::vector<std::string> unused;
  for (const std::size_t column : unused_columns(columns, header)) {
    unused.push_back(column < header.size() ? header[column] : std::to_string(column + 1));
  }
  if (!unused.empty()) {
    reading.warn(
        fmt::format("{}: passed over the {}. To use one, give `columns` "
                    "weight=NAME or layer=NAME",
                    file, listed("column", unused)));
  }
  return columns;
}

bool looks_like_matrix(const TableReader& table) {
  const Sample sample{table.opening_rows()};
  if (sample.rows.size() < 3 || names_both_ends(sample.rows[0])) return false;
  const std::size_t width = sample.usual_width();
  const auto holds_fractions = [&](std::size_t column) {
    return sample.is_numeric(column, 1) && std::ranges::any_of(sample.rows, [&](const Row& row) {
             return column < row.size() && row[column].find('.') != std::string::npos;
           });
  };
  // The two ends of an edge are named alike.
  const bool are_both_whole = sample.is_numeric(0, 1) && has_zero_fractions(sample, 1, 1);
  if (holds_fractions(1) && !holds_fractions(0) && !are_both_whole) return true;
  for (std::size_t column = 1; column < width; ++column) {
    if (!sample.is_numeric(column, 1)) return false;
  }
  const Row header = table.header();
  const bool repeats_names = header.size() > 2 && header.front().empty() &&
                             !sample.rows[1].empty() && !sample.rows[2].empty() &&
                             header[1] == sample.rows[1][0] && header[2] == sample.rows[2][0];
  constexpr std::size_t kWidestEdgeList = 5;
  return repeats_names || width > kWidestEdgeList;
}

}  // namespace sameish::io
