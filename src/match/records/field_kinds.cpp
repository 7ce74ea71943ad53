#include "match/records/field_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "core/statistics.hpp"
#include "core/strings.hpp"
#include "text/codes.hpp"
#include "text/placeholders.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::records {
namespace {

/// A column is of a kind if this share of its values are; the rest are mistyped or misplaced.
constexpr double kMostValues = 0.8;
/// Fewer for dates: one wrong digit often spoils one, and little else passes for one.
constexpr double kMostDates = 0.6;
/// Numbers are amounts if this share have a sign, a currency or a fraction. Many prices have none.
constexpr double kLeastMeasured = 0.1;
/// Beyond about a line, text describes a thing and no longer names it.
constexpr double kProseLetters = 100;
/// What a long text has beyond this says little about which thing it describes.
constexpr std::size_t kMostBytes = 2000;

template <class Test>
double share_of(std::span<const std::string_view> values, const Test& test) {
  return static_cast<double>(std::ranges::count_if(values, test)) /
         static_cast<double>(values.size());
}

std::size_t digit_count(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char letter) { return letter >= '0' && letter <= '9'; }));
}

bool settle_dates(std::span<const std::string_view> values, ColumnFormat& format) {
  format.date_order = text::settle_date_order(values);
  std::vector<text::Date> dates;
  for (const std::string_view value : values) {
    if (const auto date = text::parse_date(value, format.date_order)) dates.push_back(*date);
  }
  if (static_cast<double>(dates.size()) < kMostDates * static_cast<double>(values.size()))
    return false;
  // A few short years are slips of the finger.
  format.has_centuries =
      50 * std::ranges::count(dates, false, &text::Date::has_century) < std::ssize(dates);
  format.has_times = 2 * std::ranges::count(dates, 0, &text::Date::seconds) < std::ssize(dates);
  return true;
}

FieldKind kind_of(std::span<const std::string_view> values, text::DecimalMark mark) {
  const auto amount = [&](std::string_view value) { return text::parse_amount(value, mark); };
  const bool numeric =
      share_of(values, [&](auto value) { return amount(value).has_value(); }) >= kMostValues;
  const double measured = share_of(values, [&](std::string_view value) {
    const auto number = amount(value);
    return number && (*number < 0 || *number != std::floor(*number) ||
                      value.find_first_not_of("0123456789 +.") != value.npos);
  });
  if (numeric && measured >= kLeastMeasured) return FieldKind::amount;

  std::vector<double> lengths;
  for (const std::string_view value : values)
    lengths.push_back(static_cast<double>(text::letter_count(text::code_of(value))));
  const double usual = median(lengths);
  if (numeric) {
    // Counts and sizes vary in length. Years and postcodes do not, and phones are long.
    const auto fixed = static_cast<double>(std::ranges::count(lengths, usual));
    const bool is_fixed = fixed >= kMostValues * static_cast<double>(values.size());
    return (usual >= 4 && is_fixed) || usual >= 8 ? FieldKind::code : FieldKind::number;
  }
  const double phones = share_of(values, [](std::string_view value) {
    return digit_count(value) >= 7 && digit_count(value) + 3 >= text::code_of(value).size();
  });
  // Codes with letters are told from text by their even length.
  const double coded = share_of(values, [&](std::string_view value) {
    const std::size_t letters = text::code_of(value).size();
    return std::abs(static_cast<double>(letters) - usual) <= 1 && 3 * digit_count(value) >= letters;
  });
  if (usual >= 4 && std::max(phones, coded) >= kMostValues) return FieldKind::code;
  return spread_of(lengths).mean > kProseLetters ? FieldKind::prose : FieldKind::text;
}

Value quantity(double number, const std::string& spelling) {
  Value value(spelling, spelling, {});
  value.number = number;
  return value;
}

std::optional<Value> date_value(text::Date date, const Field& field) {
  // What databases store for a date that is not known.
  const bool is_new_year = date.month == 1 && date.day == 1;
  if (date.year == 9999 || (is_new_year && (date.year == 1 || date.year == 1900)))
    return std::nullopt;
  if (!field.has_centuries) date.year = 1950 + (date.year + 50) % 100;
  if (!field.has_times) date.seconds = 0;
  return quantity(text::days_of(date) + date.seconds / 86400.0, text::digits_of(date));
}

}  // namespace

std::vector<bool> find_row_numbers(const Records& records) {
  struct Counter {
    std::vector<std::uint64_t> numbers;
    std::string_view prefix;
    bool counts = true;
  };
  std::vector<Counter> counters(records.columns.size());
  for (const auto& [column, cell] : records.cells.entries) {
    Counter& counter = counters[column];
    if (!counter.counts) continue;
    const std::size_t start = cell.find_last_not_of(text::kDigits) + 1;
    if (counter.numbers.empty()) counter.prefix = cell.substr(0, start);
    const char* const end = cell.data() + cell.size();
    const auto parsed = std::from_chars(cell.data() + start, end, counter.numbers.emplace_back());
    counter.counts =
        parsed.ec == std::errc() && cell.substr(0, start) == counter.prefix &&
        (records.columns[column].is_id || counter.numbers.back() <= 2 * records.sources.size());
  }
  std::vector<bool> result;
  for (std::size_t column = 0; column < counters.size(); ++column) {
    std::vector<std::uint64_t>& numbers = counters[column].numbers;
    if (!counters[column].counts || numbers.empty()) {
      result.push_back(false);
      continue;
    }
    std::ranges::sort(numbers);
    const bool distinct = std::ranges::adjacent_find(numbers) == numbers.end();
    const std::uint64_t span = numbers.back() - numbers.front();
    // Ids that fill a tenth of their range agree by chance, however they came about. Another column
    // may hold years or house numbers, so it must fill half, and count from the start.
    result.push_back(distinct &&
                     (records.columns[column].is_id ? span < 10 * numbers.size()
                                                    : numbers.back() <= 2 * numbers.size()));
  }
  return result;
}

void settle_format(std::span<const std::string_view> sample, ColumnFormat& format) {
  std::vector<std::string_view> values;
  for (const std::string_view cell : sample) {
    if (!text::is_garbled(cell) && !text::is_placeholder(text::plain_text(cell)))
      values.push_back(trimmed(cell).substr(0, kMostBytes));
  }
  if (values.empty()) return;
  format.decimal_mark = text::settle_decimal_mark(values);
  if (format.column.is_id) {
    format.kind = share_of(values, digit_count) >= kMostValues ? FieldKind::code : FieldKind::text;
  } else {
    format.kind =
        settle_dates(values, format) ? FieldKind::date : kind_of(values, format.decimal_mark);
  }
}

FieldKind common_kind(FieldKind a, FieldKind b) {
  if (a > b) std::swap(a, b);
  if (a == b || (a == FieldKind::text && b == FieldKind::prose)) return b;
  if (a >= FieldKind::code && b <= FieldKind::amount) return b;
  return FieldKind::text;
}

std::optional<Value> read_value(std::string_view cell, const ColumnFormat& format,
                                const Field& field) {
  cell = trimmed(cell).substr(0, kMostBytes);
  if (field.kind == FieldKind::date) {
    if (const auto date = text::parse_date(cell, format.date_order))
      return date_value(*date, field);
  } else if (field.kind == FieldKind::amount || field.kind == FieldKind::number) {
    if (const auto amount = text::parse_amount(cell, format.decimal_mark))
      return quantity(*amount, fmt::format("{}", *amount));
  }
  if (text::is_garbled(cell)) return std::nullopt;
  std::string words = text::plain_text(cell);
  if (text::is_placeholder(words)) return std::nullopt;
  if (field.kind == FieldKind::code) words = text::code_of(cell);
  const bool is_text = field.kind == FieldKind::text;
  Value value(words, text::without_spaces(words), is_text ? text::codes_inside(cell) : "");
  if (is_text) {
    value.typed_words = static_cast<std::uint16_t>(split(cell, ' ').size());
    value.is_list = cell.find('&') == cell.npos && cell.find_first_of(";|") != cell.npos;
  }
  return value;
}

}  // namespace sameish::matching::records
