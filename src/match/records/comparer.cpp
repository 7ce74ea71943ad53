#include "match/records/comparer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/prefetch.hpp"
#include "match/records/terms.hpp"
#include "match/records/value_comparison.hpp"

namespace sameish::matching::records {
namespace {

/// The least level at which quantities are near enough for their order to mean something.
constexpr Level kNear = 3;
/// So few values of a field stay in the processor's cache.
constexpr std::size_t kCachedValues = 2000;

bool is_inside(const Values& values, Entry entry, std::uint32_t record) {
  const FieldValues& field = values.fields[entry.field];
  const Value& value = field.values[entry.value];
  if (value.key_word && (values.word_bits[record] & word_bit(*value.key_word)) == 0) return false;
  if (field.kind != FieldKind::text || value.tight().size() < 3) return false;
  float absent = 0;
  for (const auto& [word, weight] : field.words.row(entry.value)) {
    if (!values.has_word(record, word)) absent += weight * weight;
    if (absent > kMostAbsentShare) return false;
  }
  return true;
}

/// Values may stand in each other's columns, as a given name and a surname often do.
Level level_if_moved(const Values& values, std::uint32_t a, Entry of_a, std::uint32_t b,
                     Entry of_b) {
  if (!is_inside(values, of_a, b)) {
    if (!is_inside(values, of_b, a)) return 0;
    std::swap(a, b);
    std::swap(of_a, of_b);
  }
  const Value& other = values.value(of_b);
  const auto is_near = [&](Entry entry) { return is_within_one_edit(values.value(entry), other); };
  if (is_inside(values, of_b, a) ||
      (other.tight().size() > 2 && std::ranges::any_of(values.entries.row(a), is_near)))
    return kOneEdit;
  // One word alone may be anywhere by chance: my surname is your given name.
  return values.value(of_a).typed_words > 1 ? kSimilar - 1 : 0;
}

/// House numbers and flats tell apart only what is in one street. Among other addresses they would
/// repeat what the street says.
bool are_in_other_streets(const Values& values, std::uint32_t a, std::uint32_t b) {
  bool have_streets = false;
  for (const Entry of_a : values.entries.row(a)) {
    const FieldValues& field = values.fields[of_a.field];
    if (field.meaning != Meaning::address) continue;
    for (const Entry of_b : values.entries_of(b, of_a.field)) {
      if (compare_values(field, of_a.value, of_b.value) >= kSimilar) return false;
      have_streets = true;
    }
  }
  return have_streets;
}

/// A record's values lie apart, each behind an offset. Fetching one step for many records at once
/// lets the waits overlap.
void fetch_ahead(const Values& values, std::span<const Pair> pairs) {
  const auto for_each_entry = [&](const auto& visit) {
    for (const Pair pair : pairs) {
      for (const auto& [number, value] : values.entries.row(second_of(pair))) {
        const FieldValues& field = values.fields[number];
        if (field.values.size() > kCachedValues) visit(field, value);
      }
    }
  };
  for (const Pair pair : pairs) {
    prefetch(values.entries.row(second_of(pair)).data());
    prefetch(&values.word_bits[second_of(pair)]);
  }
  for_each_entry([](const FieldValues& field, std::uint32_t value) {
    prefetch(&field.values[value]);
    prefetch(&field.values[value] + 1);
    if (keeps_grams(field.kind)) prefetch(&field.grams.offsets[value]);
  });
  for_each_entry([](const FieldValues& field, std::uint32_t value) {
    prefetch(field.values[value].tight().data());
    if (!keeps_grams(field.kind) || field.grams.row(value).empty()) return;
    prefetch(&field.grams.row(value).front());
    prefetch(&field.grams.row(value).back());
  });
}

}  // namespace

void compare_records(const Values& values, const SparseRows<InnerCode>& codes, std::uint32_t a,
                     std::uint32_t b, std::vector<Comparison>& pattern) {
  const bool across = values.sources[a] != values.sources[b];
  std::optional<bool> other_streets;
  auto rest_of_a = values.entries.row(a);
  auto rest_of_b = values.entries.row(b);
  while (!rest_of_a.empty() || !rest_of_b.empty()) {
    const std::uint32_t number = std::min(rest_of_a.empty() ? kNone : rest_of_a[0].field,
                                          rest_of_b.empty() ? kNone : rest_of_b[0].field);
    const auto of_a = take_field(rest_of_a, number);
    const auto of_b = take_field(rest_of_b, number);
    const FieldValues& field = values.fields[number];
    if (!field.compared || (field.is_id && values.slices[a] == values.slices[b])) continue;
    if (of_a.empty() || of_b.empty()) {
      if (field.kind != FieldKind::text) continue;
      const bool found =
          of_a.empty() ? is_inside(values, of_b[0], a) : is_inside(values, of_a[0], b);
      pattern.push_back(comparison_of(side_feature(number), found ? 1 : 0));
      continue;
    }
    if (is_dwelling(field.meaning)) {
      if (!other_streets) other_streets = are_in_other_streets(values, a, b);
      if (*other_streets) continue;
    }
    Level level = compare_lists(field, of_a, of_b);
    if (level < kSimilar) level = std::max(level, level_if_moved(values, a, of_a[0], b, of_b[0]));
    pattern.push_back(comparison_of(main_feature(number), level));
    if (across && is_quantity(field.kind) && level >= kNear && level < kOneEdit) {
      const bool rises = values.value(of_b[0]).number > values.value(of_a[0]).number;
      pattern.push_back(comparison_of(side_feature(number), rises ? 1 : 0));
    }
  }
  if (const auto level = compare_inner_codes(values, codes, a, b)) {
    const auto last = static_cast<std::uint32_t>(values.fields.size() - 1);
    pattern.push_back(comparison_of(main_feature(last), *level));
  }
}

Compared compare_pairs(const Values& values, const SparseRows<InnerCode>& codes,
                       std::span<const Pair> pairs, bool with_likeness) {
  constexpr std::size_t kFetched = 16;
  Compared result;
  std::vector<Comparison>& comparisons = result.patterns.entries;
  // Equal rows stand together, so the few latest pairs are enough to compare them only once.
  std::array<std::size_t, 256> latest{};
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    if (at % kFetched == 0)
      fetch_ahead(values, pairs.subspan(at, std::min(kFetched, pairs.size() - at)));
    const Pair original = values.original_of(pairs[at]);
    const std::size_t earlier =
        std::exchange(latest[(first_of(original) + 31 * second_of(original)) % latest.size()], at);
    const bool repeats = earlier < at && values.original_of(pairs[earlier]) == original;
    const std::uint32_t a = first_of(pairs[at]);
    const std::uint32_t b = second_of(pairs[at]);
    if (repeats) {
      const std::vector<std::size_t>& offsets = result.patterns.offsets;
      for (std::size_t one = offsets[earlier]; one < offsets[earlier + 1]; ++one)
        comparisons.push_back(comparisons[one]);
    } else {
      compare_records(values, codes, a, b, comparisons);
    }
    result.patterns.end_row();
    if (with_likeness)
      result.likeness.push_back(repeats ? result.likeness[earlier] : record_likeness(values, a, b));
  }
  return result;
}

}  // namespace sameish::matching::records
