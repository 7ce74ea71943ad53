#include "match/records/comparer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/prefetch.hpp"
#include "match/records/terms.hpp"
#include "search/term_search.hpp"
#include "text/codes.hpp"
#include "text/edit_distance.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::records {
namespace {

/// Unrelated words already differ in about this share of their letters.
constexpr double kEditsOfStrangers = 0.6;
/// Longer text differs by words that are added or moved, which edits measure badly.
constexpr std::size_t kLongestEdited = 40;
/// The share of a value's weight that must be in the other record for the value to be there.
constexpr float kFoundShare = 0.8F;
/// The least level at which quantities are near enough for their order to mean something.
constexpr Level kNear = 3;
/// So few values of a field stay in the processor's cache.
constexpr std::size_t kCachedValues = 2000;

double similarity_of_terms(const SparseMatrix& terms, std::uint32_t a, std::uint32_t b) {
  const search::Overlap overlap = search::overlap_of(terms.row(a), terms.row(b));
  // One text often says all that the other does, and more.
  const double contained = std::max(overlap.of_first, overlap.of_second);
  return std::max<double>(overlap.product, (overlap.product + contained) / 2);
}

std::size_t edits_between(const Value& a, const Value& b) {
  return (a.is_ascii() && b.is_ascii() ? text::ascii_edit_distance : text::edit_distance)(
      a.tight(), b.tight());
}

bool is_within_one_edit(const Value& a, const Value& b) {
  const auto gap = std::abs(std::ssize(a.tight()) - std::ssize(b.tight()));
  return (gap <= 1 || !a.is_ascii() || !b.is_ascii()) && edits_between(a, b) <= 1;
}

Level compare_texts(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  const Value* first = &field.values[a];
  const Value* second = &field.values[b];
  if (first->tight().size() > second->tight().size()) std::swap(first, second);
  const std::string_view shorter = first->tight();
  const std::string_view longer = second->tight();
  double similarity = 0;
  if (longer.size() <= kLongestEdited || longer.size() <= shorter.size() + 3) {
    const auto edits = static_cast<double>(edits_between(*first, *second));
    const auto letters =
        static_cast<double>(second->is_ascii() ? longer.size() : text::letter_count(longer));
    if (edits == 1 && letters > 1) return kOneEdit;
    if (longer.size() <= kLongestEdited) similarity = 1 - edits / letters / kEditsOfStrangers;
  }
  if (keeps_grams(field.kind))
    similarity = std::max(similarity, similarity_of_terms(field.grams, a, b));
  if (field.kind == FieldKind::prose)
    similarity = std::max(similarity, similarity_of_terms(field.words, a, b));
  // An initial, an abbreviation, or text that was cut to fit.
  if (field.kind == FieldKind::text && longer.starts_with(shorter)) {
    const double kept = static_cast<double>(shorter.size()) / static_cast<double>(longer.size());
    similarity = std::max(similarity, (1 + kept) / 2);
  }
  return level_of_similarity(similarity);
}

Level compare_quantities(const FieldValues& field, const Value& a, const Value& b) {
  const double gap = std::abs(a.number - b.number);
  // Years and latitudes are far from 0, and near each other only on the scale of their range.
  const double size = std::min(std::max(std::abs(a.number), std::abs(b.number)), field.range);
  if (field.kind != FieldKind::date && a.number * b.number < 0) return 0;
  const Level level = field.kind == FieldKind::date ? level_of_days(gap) : level_of_gap(gap / size);
  if (field.kind == FieldKind::amount || (field.kind == FieldKind::date && level >= kSimilar - 1))
    return level;
  const bool one_edit = is_within_one_edit(a, b);
  return one_edit && std::max(a.tight().size(), b.tight().size()) > 1 ? kOneEdit : level;
}

bool is_inside(const Values& values, Entry entry, std::uint32_t record) {
  const FieldValues& field = values.fields[entry.field];
  if (field.kind != FieldKind::text || field.values[entry.value].tight().size() < 3) return false;
  float absent = 0;
  for (const auto& [word, weight] : field.words.row(entry.value)) {
    if (!values.has_word(record, word)) absent += weight * weight;
    if (absent > 1 - kFoundShare) return false;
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

/// The mean, over the shorter list, of each value's best level with the other.
Level compare_lists(const FieldValues& field, std::span<const Entry> a, std::span<const Entry> b) {
  if (a.size() + b.size() == 2) return compare_values(field, a[0].value, b[0].value);
  if (a.size() > b.size()) std::swap(a, b);
  std::size_t sum = 0;
  for (const Entry first : a) {
    Level best = 0;
    for (const Entry second : b)
      best = std::max(best, compare_values(field, first.value, second.value));
    sum += best;
  }
  return static_cast<Level>(sum / a.size());
}

/// A record's values lie apart, each behind an offset. Fetching one step for many records at once
/// lets the waits overlap.
void fetch_ahead(const Values& values, std::span<const Pair> pairs) {
  const auto for_each_entry = [&](const auto& visit) {
    for (const Pair pair : pairs) {
      for (const auto& [field, value] : values.entries.row(second_of(pair))) {
        if (values.fields[field].values.size() > kCachedValues) visit(values.fields[field], value);
      }
    }
  };
  for (const Pair pair : pairs) {
    prefetch(values.entries.row(second_of(pair)).data());
    prefetch(&values.word_bits[second_of(pair)]);
  }
  for_each_entry([](const FieldValues& field, std::uint32_t value) {
    prefetch(&field.values[value]);
    prefetch(&field.words.offsets[value]);
    if (keeps_grams(field.kind)) prefetch(&field.grams.offsets[value]);
  });
  for_each_entry([](const FieldValues& field, std::uint32_t value) {
    prefetch(field.values[value].tight().data());
    prefetch(field.words.row(value).data());
    if (!keeps_grams(field.kind) || field.grams.row(value).empty()) return;
    prefetch(&field.grams.row(value).front());
    prefetch(&field.grams.row(value).back());
  });
}

}  // namespace

Level compare_values(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  if (a == b) return kExact;
  const Value& first = field.values[a];
  const Value& second = field.values[b];
  if (field.kind == FieldKind::code && text::same_code(first.tight(), second.tight()))
    return kExact;
  if (field.is_id && field.kind == FieldKind::code) return 0;
  if (!std::isnan(first.number + second.number)) return compare_quantities(field, first, second);
  return compare_texts(field, a, b);
}

void compare_records(const Values& values, const SparseRows<InnerCode>& codes, std::uint32_t a,
                     std::uint32_t b, std::vector<Comparison>& pattern) {
  const bool across = values.sources[a] != values.sources[b];
  auto rest_of_a = values.entries.row(a);
  auto rest_of_b = values.entries.row(b);
  while (!rest_of_a.empty() || !rest_of_b.empty()) {
    const std::uint32_t number = std::min(rest_of_a.empty() ? kNone : rest_of_a[0].field,
                                          rest_of_b.empty() ? kNone : rest_of_b[0].field);
    const auto of_a = take_field(rest_of_a, number);
    const auto of_b = take_field(rest_of_b, number);
    const FieldValues& field = values.fields[number];
    if (!field.compared || (field.is_id && !across)) continue;
    if (of_a.empty() || of_b.empty()) {
      if (field.kind != FieldKind::text) continue;
      const bool found =
          of_a.empty() ? is_inside(values, of_b[0], a) : is_inside(values, of_a[0], b);
      pattern.push_back(comparison_of(side_aspect(number), found ? 1 : 0));
      continue;
    }
    Level level = compare_lists(field, of_a, of_b);
    if (level < kSimilar) level = std::max(level, level_if_moved(values, a, of_a[0], b, of_b[0]));
    pattern.push_back(comparison_of(main_aspect(number), level));
    if (across && is_quantity(field.kind) && level >= kNear && level < kOneEdit) {
      const bool rises = values.value(of_b[0]).number > values.value(of_a[0]).number;
      pattern.push_back(comparison_of(side_aspect(number), rises ? 1 : 0));
    }
  }
  if (const auto level = compare_inner_codes(values, codes, a, b)) {
    const auto last = static_cast<std::uint32_t>(values.fields.size() - 1);
    pattern.push_back(comparison_of(main_aspect(last), *level));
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
