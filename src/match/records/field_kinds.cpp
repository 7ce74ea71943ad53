#include "match/records/field_kinds.hpp"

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
    sort_pairs(numbers);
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

void settle_format(std::span<const std::string_view> values, ColumnFormat& format) {
  const std::string& named = format.column.compare_as;
  Reading reading = named.empty() ? Reading() : reading_named(named);
  if (!values.empty()) {
    format.decimal_mark = text::settle_decimal_mark(values);
    const bool are_dates = settle_dates(values, format);
    if (named.empty() && format.column.is_id) {
      if (share_of(values, digit_count) >= kMostValues) reading.kind = FieldKind::code;
    } else if (named.empty()) {
      reading = guess_meaning(format.column.name, values,
                              are_dates ? FieldKind::date : kind_of(values, format.decimal_mark));
    }
  }
  format.kind = reading.kind;
  format.meaning = reading.meaning;
}

std::vector<std::string_view> telling_values(std::span<const std::string_view> cells) {
  std::vector<std::string_view> values;
  for (const std::string_view cell : cells) {
    if (!text::is_garbled(cell) && !text::is_placeholder(text::plain_text(cell)))
      values.push_back(trimmed(cell).substr(0, kMostBytes));
  }
  return values;
}

FieldKind common_kind(FieldKind a, FieldKind b) {
  if (a > b) std::swap(a, b);
  if (a == b || (a == FieldKind::text && b == FieldKind::prose)) return b;
  if (a >= FieldKind::code && b <= FieldKind::amount) return b;
  return FieldKind::text;
}

}  // namespace sameish::matching::records
