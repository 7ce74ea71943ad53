#include "match/records/conjunctions.hpp"

#include <algorithm>
#include <cmath>

#include "core/prefetch.hpp"
#include "core/random.hpp"
#include "match/records/rows_in_parallel.hpp"
#include "text/grams.hpp"

namespace sameish::matching::records {
namespace {

constexpr std::size_t kMostAtomsOfValue = 4;

/// The likeliest to be shared come first.
struct ValueAtoms {
  std::size_t count;
  std::array<std::uint64_t, kMostAtomsOfValue> hashes;
};

ValueAtoms atoms_of_value(const FieldValues& field, std::uint32_t number) {
  const Value& value = field.values[number];
  const std::string_view tight = value.tight();
  const auto bucket = [](double place, int grid) {
    return static_cast<std::uint64_t>(2 * std::llround(std::floor(place + grid / 2.0)) + grid);
  };
  // A phone's prefixes vary.
  if (field.kind == FieldKind::code)
    return {1,
            {text::hash_of(tight.substr(tight.size() - std::min<std::size_t>(tight.size(), 7)))}};
  const std::uint64_t whole = text::hash_of(tight);
  if (field.kind == FieldKind::amount && !std::isnan(value.number)) {
    // Two grids half a step apart: amounts within 4% share a bucket, and so do days within 8.
    // Past the field's range the scale is linear, as in the comparison.
    const double size = std::abs(value.number) + 1e-9;
    const double range = field.range > 0 ? field.range : size;
    const double place = (std::log(std::min(size, range)) + std::max(0.0, size / range - 1)) / 0.08;
    return {4, {bucket(place, 0), bucket(place, 1), whole, Random(bucket(16 * place, 0)).next()}};
  }
  if (field.kind == FieldKind::date && !std::isnan(value.number))
    return {3, {whole, bucket(value.number / 16, 0), bucket(value.number / 16, 1)}};
  if (is_quantity(field.kind)) return {1, {whole}};
  if (field.mean_words < 2) return {2, {whole, text::hash_of(tight.substr(0, 3)) + 1}};
  ValueAtoms atoms{
      3, {whole, text::hash_of(tight.substr(0, 6)) + 1, text::hash_of(tight.substr(0, 2)) + 2}};
  if (const auto words = field.words.row(number); !words.empty())
    atoms.hashes[atoms.count++] =
        std::ranges::max_element(words, {}, &SparseEntry::value)->column + 3;
  return atoms;
}

}  // namespace

Atoms atoms_of(const Values& values, std::span<const std::uint32_t> fields, std::uint32_t record) {
  // Records come in their order.
  constexpr std::uint32_t kAhead = 3;
  if (record + 2 * kAhead < values.size()) {
    for (const Entry entry : values.entries.row(record + 2 * kAhead)) {
      prefetch(&values.value(entry));
      prefetch(&values.value(entry) + 1);
    }
    for (const Entry entry : values.entries.row(record + kAhead))
      prefetch(values.value(entry).tight().data());
  }
  std::array<std::pair<std::uint32_t, ValueAtoms>, kMostAtoms> lists;
  std::uint8_t filled = 0;
  for (const std::uint32_t field : fields) {
    const auto own = values.entries_of(record, field);
    if (!own.empty()) lists[filled++] = {field, atoms_of_value(values.fields[field], own[0].value)};
    if (filled == kMostAtoms) break;
  }
  // Each field's first atom, then each one's second.
  Atoms atoms;
  for (std::size_t turn = 0; turn < kMostAtomsOfValue; ++turn) {
    for (std::uint8_t place = 0; place < filled && atoms.count < kMostAtoms; ++place) {
      const auto& [field, list] = lists[place];
      if (turn >= list.count) continue;
      atoms.hashes[atoms.count] = Random(list.hashes[turn]).fork(field).next();
      atoms.fields[atoms.count++] = place;
    }
  }
  return atoms;
}

void add_conjunctions(const Values& values, std::span<const std::uint32_t> fields,
                      std::uint32_t record, std::vector<std::uint32_t>& terms) {
  atoms_of(values, fields, record).for_each_term([&](std::uint64_t hash, bool is_term) {
    if (is_term) terms.push_back(first_of(hash));
  });
  text::keep_distinct(terms);
}

TermRows conjunctions_of(const Values& values, std::span<const std::uint32_t> fields) {
  TermRows terms;
  extend_rows(terms, values.size(), [&](std::size_t record, std::vector<std::uint32_t>& row) {
    add_conjunctions(values, fields, static_cast<std::uint32_t>(record), row);
  });
  return terms;
}

}  // namespace sameish::matching::records
