// Delimited tables of features. A column of words is a category, and becomes a column for each
// word.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/labels.hpp"
#include "core/strings.hpp"
#include "io/layer_formats.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/headings.hpp"

namespace sameish::io {
namespace {

using Row = TableReader::Row;

std::string_view cell_of(const Row& row, std::size_t column) {
  return column < row.size() ? std::string_view(row[column]) : std::string_view();
}

/// Also with spaces between the thousands, as in 1 005,4.
std::optional<float> feature_number(std::string_view cell, char separator) {
  if (const auto number = cell_number(cell, separator)) return number;
  std::string digits;
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const std::size_t first = cell.find_first_not_of("-+0123456789");
  if (first == cell.npos || first == 0 || first > 3 + (is_digit(cell[0]) ? 0 : 1))
    return std::nullopt;
  for (digits = cell.substr(0, first), cell.remove_prefix(first);;) {
    // The plain space, the no-break one, and its narrow and thin forms.
    constexpr std::string_view kSpaces[] = {" ", "\u00a0", "\u202f", "\u2009"};
    const auto* space =
        std::ranges::find_if(kSpaces, [&](auto one) { return cell.starts_with(one); });
    if (space == std::end(kSpaces)) break;
    const std::string_view group = cell.substr(space->size(), 3);
    if (group.size() < 3 || !std::ranges::all_of(group, is_digit)) return std::nullopt;
    digits += group;
    cell.remove_prefix(space->size() + 3);
  }
  if (digits.size() == first || (!cell.empty() && is_digit(cell[0]))) return std::nullopt;
  return cell_number(digits.append(cell), ';');
}

bool is_word(std::string_view cell) { return !feature_number(cell, ';') && !is_missing(cell); }

/// Whether most of the column's filled cells are words. A few among numbers are mistakes.
bool holds_words(std::span<const Row> rows, std::size_t column) {
  std::ptrdiff_t lead = 0;
  for (const Row& row : rows) {
    const std::string_view cell = cell_of(row, column);
    // Numbers in a form that is not read, such as "1,234.5" or "12 %", are not categories.
    const bool is_figure =
        !cell.empty() && cell.find_first_not_of("0123456789+-.,%$' ") == cell.npos;
    if (!is_missing(cell)) lead += is_word(cell) && !is_figure ? 1 : -1;
  }
  return lead > 0;
}

bool holds_distinct(std::span<const Row> rows, std::size_t column) {
  std::set<std::string_view> seen;
  return std::ranges::all_of(
      rows, [&](const Row& row) { return seen.insert(cell_of(row, column)).second; });
}

/// Words that hardly ever repeat, such as e-mail addresses, group no rows.
bool holds_unique_words(std::span<const Row> rows, std::size_t column) {
  // Among fewer, a category's words may all differ by chance.
  constexpr std::size_t kLeastWords = 12;
  std::set<std::string_view> words;
  std::size_t filled = 0;
  for (const Row& row : rows) {
    if (is_missing(cell_of(row, column))) continue;
    words.insert(cell_of(row, column));
    ++filled;
  }
  return filled >= kLeastWords && 10 * words.size() > 9 * filled;
}

bool holds_distinct_counts(std::span<const Row> rows, std::size_t column) {
  const auto has_count = [&](const Row& row) {
    return cell_count(cell_of(row, column)).has_value();
  };
  return std::ranges::all_of(rows, has_count) && holds_distinct(rows, column);
}

bool holds_dates(std::span<const Row> rows, std::size_t column) {
  const auto has_date = [&](const Row& row) { return is_date(cell_of(row, column)); };
  return std::ranges::all_of(
             rows,
             [&](const Row& row) { return has_date(row) || is_missing(cell_of(row, column)); }) &&
         std::ranges::any_of(rows, has_date);
}

bool heads_names(std::string_view cell) {
  const std::string name = ascii_lower(cell);
  return std::ranges::count(split("id name node sample item actor key index label iri uri", ' '),
                            name) > 0;
}

struct Layout {
  std::size_t rows_above = 0;
  std::size_t width = 0;
  Row header;
  std::optional<std::size_t> id;
  std::vector<bool> is_category;
  std::vector<bool> is_feature;  ///< All but the names, dates and row numbers.
  bool rows_are_features = false;
};

bool starts_with_header(std::span<const Row> rows, std::size_t width) {
  const Row& first = rows.front();
  const auto below = rows.subspan(1);
  if (first.size() > 1 && heads_names(first[0])) return true;
  const bool has_names =
      holds_words(below, 0) || (below.size() > 2 && holds_distinct_counts(below, 0));
  // R leaves out the cell above the names, and pandas leaves it empty.
  const auto is_longer = [&](const Row& row) { return row.size() > first.size(); };
  if (has_names && (first[0].empty() || std::ranges::all_of(below, is_longer))) return true;
  // pandas numbers the columns of a frame that has no names for them.
  const auto counts_from_zero = [&](std::size_t column) {
    return first[column] == std::to_string(column);
  };
  const auto has_fraction = [](const Row& row) {
    return !row.empty() && row[0].find('.') != std::string::npos;
  };
  if (first.size() > 1 && !below.empty() &&
      std::ranges::all_of(indices_below(first.size()), counts_from_zero) &&
      std::ranges::all_of(below, has_fraction))
    return true;
  bool all_words = true;
  for (std::size_t column = 0; column < width; ++column) {
    const bool words = holds_words(below, column);
    const std::string_view cell = cell_of(first, column);
    if ((!words || holds_dates(below, column)) && is_word(cell) && !is_date(cell)) return true;
    all_words &= words;
  }
  return all_words;
}

std::optional<std::size_t> find_id(std::span<const Row> rows, const Row& header,
                                   const std::string& file, Reading& reading) {
  const bool has_index = !header.empty() && header[0].empty();
  if (has_index && !holds_distinct_counts(rows, 0)) return 0;
  for (const std::string_view name : {"id", "node", "name", "sample"}) {
    const auto found = std::ranges::find(header, name, ascii_lower);
    const auto column = static_cast<std::size_t>(found - header.begin());
    if (found != header.end() && (!has_index || holds_distinct(rows, column))) return column;
  }
  if (has_index || (holds_dates(rows, 0) && holds_distinct(rows, 0))) return 0;
  const std::string first = ascii_lower(cell_of(header, 0));
  if ((holds_words(rows, 0) && !holds_dates(rows, 0)) || heads_names(first) ||
      first.ends_with("_id"))
    return 0;
  constexpr std::size_t kTellingRows = 5;
  if (rows.size() < kTellingRows || !holds_distinct_counts(rows, 0)) return std::nullopt;
  reading.warn(
      fmt::format("{}: its first column is read as the names of the rows, since it holds "
                  "distinct whole numbers. If it is a feature, give `id` none",
                  file));
  return 0;
}

Layout find_layout(const TableReader& table, const LayoutOptions& options, Reading& reading) {
  const std::string file = table.place().file;
  const std::vector<Row>& opening = table.opening_rows();
  if (opening.empty()) refuse({file}, "this file has no rows", "Check that it is the right file");
  Layout layout;
  layout.rows_are_features = options.transpose;
  std::span<const Row> rows = opening;
  for (const Row& row : rows) layout.width = std::max(layout.width, row.size());

  if (table.has_header() || options.header.value_or(starts_with_header(rows, layout.width))) {
    layout.header = table.header();
    rows = rows.subspan(1);
    layout.width = layout.header.size();
  }
  layout.rows_above = opening.size() - rows.size();
  if (options.id.empty()) {
    layout.id = find_id(rows, layout.header, file, reading);
  } else if (options.id != "none") {
    layout.id = column_given(options.id, layout.header, layout.width, "`id`", file);
  }
  std::vector<std::string> dates;
  std::vector<std::string> unique;
  for (std::size_t column = 0; column < layout.width; ++column) {
    const std::string heading(cell_of(layout.header, column));
    // pandas writes its index again each time that a frame is read and saved.
    const bool is_index = layout.id && !layout.header.empty() &&
                          ((column == 0 && heading.empty()) || heading.starts_with("Unnamed: 0")) &&
                          holds_distinct_counts(rows, column);
    const bool is_dates = column != layout.id && holds_dates(rows, column);
    const bool is_unique = !reading.keeps_unique_words && column != layout.id && !is_dates &&
                           holds_words(rows, column) && holds_unique_words(rows, column);
    if (is_dates || is_unique)
      (is_dates ? dates : unique).push_back(heading.empty() ? std::to_string(column + 1) : heading);
    layout.is_feature.push_back(column != layout.id && !is_index && !is_dates && !is_unique);
    layout.is_category.push_back(layout.is_feature.back() && holds_words(rows, column));
  }
  if (!unique.empty()) {
    reading.warn(fmt::format("{}: passed over the {}, where nearly every row has a word of its own",
                             file, listed("column", unique)));
  }
  if (!dates.empty()) {
    reading.warn(fmt::format("{}: passed over the dates of the {}. To use them, write numbers",
                             file, listed("column", dates)));
  }
  return layout;
}

class FeatureReader {
 public:
  FeatureReader(TableReader& table, Layout layout)
      : table_(table),
        layout_(std::move(layout)),
        plain_columns_(static_cast<std::size_t>(std::ranges::count(layout_.is_feature, true))) {}

  data::FeatureTable read() && {
    for (std::size_t row = 0; row < layout_.rows_above; ++row) table_.next();
    while (table_.next()) take_row();
    result_.format = "feature table";
    result_.columns = plain_columns_ + categories_.size();
    if (categories_.size() > 0) combine_repeats(result_.values);
    result_.categories = categories_.size();
    if (!layout_.header.empty()) {
      result_.named_by_index = layout_.id == 0 && layout_.header[0].empty();
      for (std::size_t column = 0; column < layout_.width; ++column) {
        if (layout_.is_feature[column]) result_.column_names.push_back(layout_.header[column]);
      }
      std::ranges::move(category_names_, std::back_inserter(result_.column_names));
    }
    return std::move(result_);
  }

 private:
  void take_row() {
    if (table_.cells().size() > layout_.width) {
      refuse(table_.place(),
             fmt::format("this row has {} cells, where those above have {}", table_.cells().size(),
                         layout_.width),
             "Put quotes round a cell that holds the separator");
    }
    std::uint32_t feature = 0;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      if (layout_.is_feature[column]) take_cell(column, feature++);
    }
    SparseMatrix& values = result_.values;
    std::string name(layout_.id ? table_.cell(*layout_.id) : "");
    // Features may share a name, as genes do a symbol. The row then tells them apart.
    while (layout_.rows_are_features && result_.nodes.find(name) != kNone)
      name += fmt::format(" (row {})", values.rows() + 1);
    if (layout_.id && name.empty()) {
      refuse(table_.place(), "this row has no name",
             "Name it, or give `id` none to number the rows");
    }
    const std::size_t row = layout_.id ? result_.nodes.intern(name) : values.rows();
    if (row == values.rows()) return values.end_row();

    const auto same = [](const SparseEntry& a, const SparseEntry& b) {
      return a.column == b.column &&
             (a.value == b.value || (std::isnan(a.value) && std::isnan(b.value)));
    };
    if (!std::ranges::equal(values.row(row),
                            std::span(values.entries).subspan(values.offsets.back()), same)) {
      refuse(table_.place(), fmt::format("'{}' names two rows that differ", name),
             "Keep one of them, name the right column with `id`, or give `id` none");
    }
    values.entries.resize(values.offsets.back());
  }

  void take_cell(std::size_t column, std::uint32_t feature) {
    const std::string_view cell = table_.cell(column);
    std::vector<SparseEntry>& entries = result_.values.entries;
    const auto number =
        layout_.is_category[column] ? std::nullopt : feature_number(cell, table_.separator());
    if (number) {
      if (*number != 0) entries.push_back({feature, *number});
    } else if (is_missing(cell)) {
      entries.push_back({feature, NAN});
    } else if (layout_.is_category[column]) {
      const std::uint32_t category = categories_.intern(fmt::format("{} {}", column, cell));
      if (category == category_names_.size() && !layout_.header.empty())
        category_names_.push_back(fmt::format("{} = {}", layout_.header[column], cell));
      entries.push_back({static_cast<std::uint32_t>(plain_columns_ + category), 1});
    } else {
      refuse(table_.place(),
             fmt::format("'{}' in column {} is not a finite number", cell, column + 1),
             "Write it as in 1234.5, or leave the cell empty; `header` and `id` name the first row "
             "and the column of names");
    }
  }

  TableReader& table_;
  Layout layout_;
  std::size_t plain_columns_;
  data::NameTable categories_;
  std::vector<std::string> category_names_;
  data::FeatureTable result_;
};

}  // namespace

data::FeatureTable read_feature_table(TableReader& table, const LayoutOptions& layout,
                                      Reading& reading) {
  Layout found = find_layout(table, layout, reading);
  std::vector<std::string> categories;
  for (std::size_t column = 0; column < found.width; ++column) {
    if (!found.is_category[column]) continue;
    categories.push_back(found.header.empty() ? std::to_string(column + 1) : found.header[column]);
  }
  const std::string file = table.place().file;
  if (!categories.empty() && layout.transpose) {
    refuse({file},
           fmt::format("the column '{}' holds words, so it cannot be a node", categories[0]),
           "Remove it, or leave out `transpose`");
  }
  if (!categories.empty()) {
    reading.warn(
        fmt::format("{}: the words of the {} are features, as categories. Remove a "
                    "column that holds the answer",
                    file, listed("column", categories)));
  }
  data::FeatureTable result = FeatureReader(table, std::move(found)).read();
  warn_of_total_row(result, file, reading);
  return result;
}

void warn_of_total_row(const data::FeatureTable& table, const std::string& file, Reading& reading) {
  const std::string_view last = table.nodes.size() > 0 ? table.nodes[table.nodes.size() - 1] : "";
  if (std::ranges::count(split("total,totals,grand total,sum,mean,average", ','),
                         ascii_lower(last)) > 0) {
    reading.warn(fmt::format(
        "{}: its last row, '{}', is read as data. Remove it if it sums up the others", file, last));
  }
}

}  // namespace sameish::io
