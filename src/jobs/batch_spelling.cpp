#include "jobs/batch_spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "core/statistics.hpp"
#include "io/tables/record_table.hpp"

namespace sameish::jobs {
namespace {

using matching::records::FieldKind;
using text::Date;
using text::DateOrder;
using ColumnCells = std::span<const std::string_view>;

std::vector<Date> dates_among(ColumnCells cells, DateOrder order) {
  std::vector<Date> dates;
  for (const std::string_view cell : cells) {
    if (const auto date = text::parse_date(cell, order)) dates.push_back(*date);
  }
  return dates;
}

bool depends_on_order(std::string_view cell) {
  return text::parse_date(cell, DateOrder::day_first) !=
         text::parse_date(cell, DateOrder::month_first);
}

/// A spreadsheet counts days since 1899, and the time as a fraction.
std::optional<Date> serial_date(std::string_view cell) {
  constexpr double kLastSerial = 99'999;  // Six digits may be a date without separators.
  constexpr int kSecondsOfDay = 86'400;
  const double serial = text::parse_amount(cell, text::DecimalMark::point).value_or(0);
  if (serial < 1 || serial > kLastSerial) return std::nullopt;
  const std::int64_t seconds = std::llround(serial * kSecondsOfDay);
  // Excel has a 29 February 1900, which is its day 60.
  const std::chrono::sys_days start = std::chrono::year(1899) / 12 / (serial < 60 ? 31 : 30);
  const std::chrono::year_month_day day = start + std::chrono::days(seconds / kSecondsOfDay);
  return Date{static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
              static_cast<int>(static_cast<unsigned>(day.day())), true,
              static_cast<int>(seconds % kSecondsOfDay)};
}

/// Four digits may be a year, so they do not show it.
bool shows_serial(std::string_view cell) { return cell.size() > 4 && serial_date(cell); }

/// A pattern takes the year, the month and the day.
std::string written(const Date& date, const std::string& pattern) {
  std::string text = fmt::format(fmt::runtime(pattern), date.year, date.month, date.day);
  if (date.seconds == 0) return text;
  return fmt::format("{} {:02}:{:02}:{:02}", text, date.seconds / 3600, date.seconds / 60 % 60,
                     date.seconds % 60);
}

/// Of those that the model reads rightly, the one that most of its cells have.
std::string pattern_of(const SavedColumn& saved) {
  const DateOrder order = saved.format.date_order;
  std::vector<std::string> patterns{"{0:04}-{1:02}-{2:02}", "{0:04}/{1:02}/{2:02}"};
  if (order == DateOrder::year_first) patterns.emplace_back("{0:04}{1:02}{2:02}");
  const int first = order == DateOrder::month_first ? 1 : 2;
  for (const char mark : {'/', '.', '-'}) {
    for (const char* width : {":02", ""})
      patterns.push_back(
          fmt::format("{{{0}{2}}}{3}{{{1}{2}}}{3}{{0:04}}", first, 3 - first, width, mark));
  }
  return std::ranges::max(patterns, {}, [&](const std::string& pattern) {
    return std::ranges::count_if(saved.sample, [&](std::string_view cell) {
      const std::optional<Date> date = text::parse_date(cell, order);
      return date && written(*date, pattern) == cell;
    });
  });
}

/// How the new rows of one column write their dates.
class BatchDates {
 public:
  BatchDates(ColumnCells cells, const SavedColumn& saved)
      : cells_(cells),
        saved_(saved),
        order_(saved.format.date_order),
        dates_(dates_among(cells, order_)),
        saved_dates_(dates_among(saved.sample, order_)) {
    const DateOrder own = text::settle_date_order(cells);
    if (std::vector<Date> dates = dates_among(cells, own); dates.size() > dates_.size()) {
      order_ = own;
      dates_ = std::move(dates);
    }
    are_serials_ = std::ranges::count_if(cells, shows_serial) > std::ssize(dates_);
  }

  bool are_unlike_saved() const {
    const bool lack_centuries =
        2 * std::ranges::count(dates_, false, &Date::has_century) > std::ssize(dates_);
    return are_serials_ || order_ != saved_.format.date_order || alone_depend_on_order() ||
           (lack_centuries && saved_.format.has_centuries);
  }

  /// Whether they may be day first or month first, and the saved ones give no precedent.
  bool are_in_doubt() const {
    return alone_depend_on_order() && dates_among(cells_, DateOrder::day_first).size() ==
                                          dates_among(cells_, DateOrder::month_first).size();
  }

  std::vector<std::string> respelled() const {
    const std::string pattern = pattern_of(saved_);
    const double usual = usual_year();
    std::vector<std::string> texts;
    for (const std::string_view cell : cells_) {
      std::optional<Date> date = text::parse_date(cell, order_);
      if (!date && are_serials_) date = serial_date(cell);
      if (date && !date->has_century)
        date->year += 100 * static_cast<int>(std::lround((usual - date->year) / 100));
      texts.push_back(date ? written(*date, pattern) : std::string(cell));
    }
    return texts;
  }

 private:
  bool alone_depend_on_order() const {
    return 2 * std::ranges::count_if(cells_, depends_on_order) > std::ssize(dates_) &&
           !saved_dates_.empty() && std::ranges::none_of(saved_.sample, depends_on_order);
  }

  /// A year of two digits is in the century that brings it nearest to this.
  double usual_year() const {
    if (saved_dates_.empty()) return 2000;
    std::vector<double> years;
    years.reserve(saved_dates_.size());
    for (const Date& date : saved_dates_) years.push_back(date.year);
    std::ranges::sort(years);
    return (quantile(years, 0.05) + quantile(years, 0.95)) / 2;
  }

  ColumnCells cells_;
  const SavedColumn& saved_;
  DateOrder order_;
  std::vector<Date> dates_;
  std::vector<Date> saved_dates_;
  bool are_serials_ = false;
};

/// Empty unless more of them are amounts under the other decimal mark.
std::vector<std::string> respelled_amounts(ColumnCells cells, text::DecimalMark saved) {
  std::vector<std::string> texts;
  std::ptrdiff_t gain = 0;
  for (const std::string_view cell : cells) {
    std::string& swapped = texts.emplace_back(cell);
    for (char& letter : swapped) {
      if (letter == '.' || letter == ',') letter = letter == '.' ? ',' : '.';
    }
    const bool is_amount = text::parse_amount(swapped, saved).has_value();
    gain += (is_amount ? 1 : 0) - (text::parse_amount(cell, saved) ? 1 : 0);
    if (!is_amount) swapped = cell;
  }
  return gain > 0 ? texts : std::vector<std::string>();
}

/// Empty if the column can stay as it is.
std::vector<std::string> respelled_column(const data::RecordTable& rows, const SavedColumn& saved,
                                          std::string_view name, Monitor& monitor) {
  const FieldKind kind = saved.format.kind;
  if (saved.given == rows.id_column ||
      (kind != FieldKind::date && kind != FieldKind::amount && kind != FieldKind::number))
    return {};
  std::vector<std::string> values;
  values.reserve(rows.rows.size());
  for (std::size_t row = 0; row < rows.rows.size(); ++row)
    values.push_back(io::value_of_cell(rows, row, saved.given));
  const std::vector<std::string_view> cells(values.begin(), values.end());
  if (kind != FieldKind::date) return respelled_amounts(cells, saved.format.decimal_mark);
  const BatchDates dates(cells, saved);
  if (dates.are_in_doubt()) {
    monitor.warn(
        fmt::format("{}: the dates of '{}', such as '{}', do not show whether the day or the month "
                    "is first, and are read {} first. To be sure, write them as YYYY-MM-DD",
                    name, rows.header[saved.given], *std::ranges::find_if(cells, depends_on_order),
                    saved.format.date_order == DateOrder::month_first ? "month" : "day"));
  }
  return dates.are_unlike_saved() ? dates.respelled() : std::vector<std::string>();
}

}  // namespace

void spell_as_saved(data::RecordTable& rows, std::span<const SavedColumn> columns,
                    std::string_view name, Monitor& monitor) {
  std::map<std::size_t, std::vector<std::string>> respelled;
  for (const SavedColumn& saved : columns) {
    std::vector<std::string> texts = respelled_column(rows, saved, name, monitor);
    if (!texts.empty()) respelled[saved.given] = std::move(texts);
  }
  if (respelled.empty()) return;
  const data::RecordTable given = rows;
  rows.clear_rows();
  rows.rows = given.rows;
  rows.has_decimal_commas = false;
  rows.with_points = {};
  for (std::size_t row = 0; row < given.rows.size(); ++row) {
    for (std::size_t column = 0; column < given.header.size(); ++column) {
      const std::string value = respelled.contains(column) ? respelled[column][row]
                                                           : io::value_of_cell(given, row, column);
      rows.add_cell(value.empty() ? given.cell(row, column) : value);
    }
  }
}

}  // namespace sameish::jobs
