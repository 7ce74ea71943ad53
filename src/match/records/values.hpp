// The records as they are compared: each distinct value once, with its terms.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/labels.hpp"
#include "core/sort.hpp"
#include "core/sparse_matrix.hpp"
#include "match/records/level_memo.hpp"
#include "match/records/term_table.hpp"
#include "match/records/value.hpp"

namespace sameish::matching::records {

struct Entry {
  std::uint32_t field = 0;
  std::uint32_t value = 0;  ///< A place among the field's values.

  friend auto operator<=>(const Entry&, const Entry&) = default;
};

/// So that a row of terms that all rows have still has a length.
inline constexpr float kLeastWeight = 1e-8F;

/// What each term weighs: the log of how few rows have it.
struct TermRarity {
  TermTable weights;
  float of_one_row = 1;  ///< The greatest weight, which a term that no row has gets too.

  float operator()(std::uint32_t term) const { return weights.of(term); }
  /// For a term that may be new.
  float or_rarest(std::uint32_t term) const {
    const float weight = weights.of(term);
    return weight > 0 ? weight : of_one_row;
  }
};

struct FieldValues {
  FieldKind kind = FieldKind::text;
  Meaning meaning = Meaning::unknown;
  std::vector<Value> values;
  std::vector<std::uint32_t> counts;  ///< Of each value: the records that have it.
  /// Of each value, weighted by rarity in the field and of length 1: its n-grams, and its words.
  SparseMatrix grams;
  SparseMatrix words;
  TermRarity gram_rarity;
  TermRarity word_rarity;
  LevelMemo levels;

  bool compared = false;       ///< Not if it is constant, a row number or incidental.
  bool is_incidental = false;  ///< As incidental_fields.hpp says.
  bool is_id = false;
  /// Whether it names a thing, so that matches mostly agree on it and unrelated seldom do.
  bool identifying = false;
  double fill = 0;        ///< The share of the records that have it.
  double collisions = 0;  ///< The chance that two records that have it are equal in it.
  double mean_words = 0;
  double range = 0;  ///< Of a quantity, without the outer hundredths.
};

/// Tells most words that a record lacks without a search.
constexpr std::uint64_t word_bit(std::uint32_t word) { return std::uint64_t{1} << word % 64; }

/// Records are numbered in `content_order`, so those of one source stand together.
struct Values {
  std::vector<std::uint32_t> places;   ///< Of each record, in the input.
  std::vector<std::uint32_t> numbers;  ///< The inverse of `places`.
  std::vector<std::uint32_t> sources;  ///< Slices of one population are one source here.
  std::vector<std::uint32_t> slices;   ///< The sources as they were given.
  std::vector<FieldValues> fields;
  SparseRows<Entry> entries;               ///< Of each record, sorted.
  SparseRows<std::uint32_t> record_words;  ///< The hashes of all its words, sorted.
  std::vector<std::uint64_t> word_bits;    ///< The `word_bit` of each of those.
  /// The first record of its source with the same values, which compares just as it does.
  Labels originals;
  /// Of all its text, weighted and of length 1. A large table holds no rows here.
  SparseMatrix record_grams;
  TermRarity gram_rarity;

  std::uint32_t size() const { return static_cast<std::uint32_t>(places.size()); }
  const Value& value(Entry entry) const { return fields[entry.field].values[entry.value]; }
  std::span<const Entry> entries_of(std::uint32_t record, std::uint32_t field) const {
    return std::ranges::equal_range(entries.row(record), field, {}, &Entry::field);
  }
  bool has_word(std::uint32_t record, std::uint32_t word) const {
    return (word_bits[record] & word_bit(word)) != 0 &&
           std::ranges::binary_search(record_words.row(record), word);
  }
  /// The same for all pairs that compare alike.
  Pair original_of(Pair pair) const {
    return make_pair_key(originals[first_of(pair)], originals[second_of(pair)]);
  }
};

/// Takes the entries up to those of `field` off the front, and returns those of `field`.
inline std::span<const Entry> take_field(std::span<const Entry>& entries, std::uint32_t field) {
  while (!entries.empty() && entries.front().field < field) entries = entries.subspan(1);
  std::size_t count = 0;
  while (count < entries.size() && entries[count].field == field) ++count;
  return std::exchange(entries, entries.subspan(count)).first(count);
}

/// Of each of these hashes: the place of the first that equals it.
Labels firsts_of_equal(std::span<const std::uint64_t> hashes);
/// Of each record: the first of its source that has its values in the fields that are `wanted`.
Labels firsts_with_values(const Values& values, FunctionRef<bool(std::uint32_t)> wanted);
Labels originals_of(const Values& values);

/// What is known of a field, without its values and its terms.
FieldValues profile_of(const FieldValues& field);

/// With no terms yet.
Values read_values(const Records& records, const Schema& schema);

/// Whether a field's values are titles or addresses, rather than names, which have up to three
/// words.
inline bool is_wordy(const FieldValues& field) {
  return field.kind == FieldKind::text && field.mean_words >= 4;
}

/// Whether things are named by such a field.
bool has_titles(const Values& values);

}  // namespace sameish::matching::records
