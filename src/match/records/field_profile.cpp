#include "match/records/field_profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/strings.hpp"
#include "match/records/terms.hpp"
#include "text/grams.hpp"

namespace sameish::matching::records {
namespace {

/// A field with fewer than some twenty usual values is a category, and no name.
constexpr double kMostCollisions = 0.05;
/// A name has a word that only a few other names have. A description from a closed list has not.
constexpr double kMostSharersOfRarestWord = 5;
/// With so few values, the commonest is a usual one.
constexpr std::size_t kFewNames = 50;
/// Initials, states and sizes are no longer than this, in bytes.
constexpr double kAbbreviation = 3;
/// A field that far fewer records have than the best name, such as a middle name, is not
/// identifying.
constexpr double kLeastRelativeFill = 0.3;
/// For each record. With more, equal records say little more than chance does.
constexpr double kMostEqualsByChance = 0.05;

/// Counts the values and the fields' fill, over one of each set of equal records: a row that is
/// entered a thousand times does not make its name a common one.
double count_distinct_records(Values& values) {
  for (FieldValues& field : values.fields) {
    field.counts.assign(field.values.size(), 0);
    field.fill = 0;
  }
  double records = 0;
  for (std::uint32_t record = 0; record < values.size(); ++record) {
    if (values.originals[record] != record) continue;
    ++records;
    const auto row = values.entries.row(record);
    for (std::size_t at = 0; at < row.size(); ++at) {
      FieldValues& field = values.fields[row[at].field];
      ++field.counts[row[at].value];
      if (at == 0 || row[at - 1].field != row[at].field) ++field.fill;
    }
  }
  return records;
}

bool varies(const FieldValues& field) {
  return field.kind != FieldKind::row_number && field.values.size() > 1;
}

void measure(FieldValues& field) {
  double records = 0;
  double equal = 0;
  double words = 0;
  std::vector<double> numbers;
  for (std::size_t value = 0; value < field.values.size(); ++value) {
    const double count = field.counts[value];
    records += count;
    equal += count * (count - 1);
    words += count * field.values[value].typed_words;
    if (!std::isnan(field.values[value].number)) numbers.push_back(field.values[value].number);
  }
  // One thing that was entered many times does not make all names common.
  if (const double crowd = std::ranges::max(field.counts); field.values.size() > kFewNames) {
    equal -= crowd * (crowd - 1);
    field.collisions = equal / std::max(1.0, (records - crowd) * (records - crowd - 1));
  } else {
    field.collisions = equal / std::max(1.0, records * (records - 1));
  }
  field.mean_words = words / records;
  std::ranges::sort(numbers);
  if (!numbers.empty()) field.range = quantile(numbers, 0.99) - quantile(numbers, 0.01);
}

/// A list, as of partners or tags, says what a thing is related to, and not which thing it is.
bool holds_lists(const FieldValues& field) { return field.meaning == Meaning::list; }

bool holds_names(const FieldValues& field) {
  // Digits that are no code are measures in several spellings, such as 3:20 and 200.
  const auto is_digits = [](const Value& value) {
    return value.tight().find_first_not_of("0123456789") == std::string::npos;
  };
  if (2 * std::ranges::count_if(field.values, is_digits) > std::ssize(field.values)) return false;
  SparseRows<std::uint32_t> words;
  for (const Value& value : field.values) {
    for (const std::string_view word : split(value.words(), ' '))
      words.entries.push_back(text::hash_of(word));
    words.end_row();
  }
  const TermTable sharers = count_terms(words);
  std::vector<double> rarest(words.rows(), static_cast<double>(words.rows()));
  std::vector<double> lengths(words.rows());
  for (std::size_t value = 0; value < words.rows(); ++value) {
    for (const std::uint32_t word : words.row(value))
      rarest[value] = std::min<double>(rarest[value], sharers.of(word));
    lengths[value] = static_cast<double>(field.values[value].tight().size());
  }
  return median(rarest) <= kMostSharersOfRarestWord && median(lengths) > kAbbreviation;
}

/// With no field like a name, the text that is nearest to one stands in.
void choose_stand_in(std::vector<FieldValues>& fields) {
  FieldValues* nearest = nullptr;
  for (FieldValues& field : fields) {
    const bool is_text = field.kind == FieldKind::text || field.kind == FieldKind::prose;
    if (!field.compared || !is_text || field.fill < kLeastRelativeFill ||
        field.collisions > 4 * kMostCollisions)
      continue;
    const auto rank = [](const FieldValues& one) {
      return std::tuple(holds_lists(one), one.kind, one.collisions);
    };
    if (nearest == nullptr || rank(field) < rank(*nearest)) nearest = &field;
  }
  if (nearest != nullptr) nearest->identifying = true;
}

/// Categories and measures name a thing only all together, and only if a record is unlikely to have
/// an equal by chance. A lone closed list beside a note or two is left to name it.
void identify_by_all(std::vector<FieldValues>& fields, double records) {
  if (std::ranges::count(fields, true, &FieldValues::compared) < 3 &&
      std::ranges::any_of(fields, &FieldValues::identifying))
    return;
  double equals = records - 1;
  for (const FieldValues& field : fields)
    equals *= field.compared ? 1 - field.fill * (1 - field.collisions) : 1;
  for (FieldValues& field : fields)
    field.identifying = field.compared && equals < kMostEqualsByChance;
}

}  // namespace

bool is_closed_list(const FieldValues& field) {
  return 10 * std::ranges::count(field.counts, 1U) < std::ssize(field.counts) &&
         std::reduce(field.counts.begin(), field.counts.end(), std::size_t{0}) >=
             10 * field.counts.size();
}

void profile_fields(Values& values) {
  std::vector<FieldValues>& fields = values.fields;
  const double records = count_distinct_records(values);
  const bool any_varies = std::ranges::any_of(fields, varies);
  parallel_for(fields.size(), [&](std::size_t number) {
    FieldValues& field = fields[number];
    field.compared =
        any_varies ? varies(field) : field.kind != FieldKind::row_number && !field.values.empty();
    field.compared = field.compared && !is_compared_by_parts(field.meaning) && !field.is_incidental;
    field.identifying = false;
    if (!field.compared) return;
    field.fill /= records;
    measure(field);
    // In a few dozen records, two copies of each already collide more than a name should.
    const double allowed = kMostCollisions + 2 / records;
    field.identifying = field.kind == FieldKind::code || field.meaning == Meaning::given_name ||
                        field.meaning == Meaning::surname ||
                        (field.kind == FieldKind::text && field.collisions < allowed &&
                         !holds_lists(field) && holds_names(field));
  });
  double fullest = 0;
  for (const FieldValues& field : fields) {
    if (field.identifying && field.kind == FieldKind::text) fullest = std::max(fullest, field.fill);
  }
  for (FieldValues& field : fields)
    field.identifying = field.identifying && field.fill > kLeastRelativeFill * fullest;
  if (fullest == 0) choose_stand_in(fields);
  const auto is_open = [](const FieldValues& field) {
    return field.identifying && !is_closed_list(field);
  };
  if (std::ranges::none_of(fields, is_open)) identify_by_all(fields, records);
}

}  // namespace sameish::matching::records
