#include "jobs/recency.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "io/tables/cell_number.hpp"
#include "text/amounts.hpp"
#include "text/dates.hpp"

namespace sameish::jobs {
namespace {

/// Empty if the table has no such column.
std::vector<std::string_view> cells_under(std::string_view heading,
                                          const data::RecordTable& table) {
  const auto plain = [](std::string_view text) { return ascii_lower(trimmed(text)); };
  const auto found = std::ranges::find(table.header, plain(heading), plain);
  std::vector<std::string_view> cells;
  for (std::size_t row = 0; found != table.header.end() && row < table.rows.size(); ++row)
    cells.push_back(table.cell(row, found - table.header.begin()));
  return cells;
}

std::vector<double> as_seconds(std::span<const std::string_view> cells) {
  const text::DateOrder order = text::settle_date_order(cells);
  std::vector<double> seconds;
  for (const std::string_view cell : cells) {
    const bool is_year = cell.size() == 4 && io::cell_count(cell);
    const std::optional<text::Date> date =
        text::parse_date(is_year ? fmt::format("{}-01-01", cell) : std::string(cell), order);
    seconds.push_back(date ? 86'400.0 * text::days_of(*date) + date->seconds : kUndated);
  }
  return seconds;
}

std::vector<double> as_numbers(std::span<const std::string_view> cells) {
  const text::DecimalMark mark = text::settle_decimal_mark(cells);
  std::vector<double> numbers;
  for (const std::string_view cell : cells)
    numbers.push_back(text::parse_amount(cell, mark).value_or(kUndated));
  return numbers;
}

}  // namespace

std::vector<double> recency_by(const std::string& column,
                               std::span<const data::RecordTable> tables) {
  if (column.empty()) return {};
  std::vector<double> by_date(data::node_bound(tables), kUndated);
  std::vector<double> by_number = by_date;
  for (const data::RecordTable& table : tables) {
    // Each table has its own order of day and month, and its own decimal mark.
    const std::vector<std::string_view> cells = cells_under(column, table);
    const std::vector<double> seconds = as_seconds(cells);
    const std::vector<double> numbers = as_numbers(cells);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      by_date[table.rows[row]] = seconds[row];
      by_number[table.rows[row]] = numbers[row];
    }
  }
  if (std::ranges::count(by_number, kUndated) < std::ranges::count(by_date, kUndated))
    return by_number;
  return by_date;
}

std::vector<double> checked_recency_by(const std::string& column,
                                       std::span<const data::RecordTable> tables,
                                       Monitor& monitor) {
  if (column.empty()) return {};
  if (tables.empty())
    refuse("--latest picks the values of entities.csv, which only tables of records give",
           "Leave it out");
  std::vector<double> recency = recency_by(column, tables);
  NearestSpelling nearest(column);
  bool occurs = false;
  std::size_t read = 0;
  std::vector<std::string_view> unread;
  for (const data::RecordTable& table : tables) {
    for (const std::string& heading : table.header) nearest.offer(heading);
    const std::vector<std::string_view> cells = cells_under(column, table);
    occurs = occurs || !cells.empty();
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (recency[table.rows[row]] != kUndated) {
        ++read;
      } else if (!io::is_missing(cells[row])) {
        unread.push_back(cells[row]);
      }
    }
  }
  if (!occurs)
    refuse(fmt::format("--latest names '{}', and no table has such a column", column),
           fmt::format("The nearest is '{}'", nearest.best()));
  const std::string example = unread.empty() ? "" : shortened(unread.front(), 40);
  if (read <= unread.size())
    refuse(fmt::format("--latest names '{}', which holds {}", column,
                       unread.empty() ? "no values" : fmt::format("text such as '{}'", example)),
           "Name a column of dates or numbers");
  if (!unread.empty())
    monitor.warn(fmt::format("--latest cannot read {} of '{}', such as '{}'. Those count as oldest",
                             counted(unread.size(), "cell"), column, example));
  return recency;
}

void save_latest(const std::string& column, data::SectionWriter& writer) {
  if (!column.empty()) writer.add("latest", column);
}

std::string saved_latest(const data::Sections& model) {
  if (!model.find("latest")) return {};
  return std::string(data::as_text(data::StoredArray<char>(model, "latest").all()));
}

}  // namespace sameish::jobs
