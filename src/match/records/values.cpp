#include "match/records/values.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "match/records/content_order.hpp"
#include "match/records/field_profile.hpp"
#include "match/records/value_reader.hpp"

namespace sameish::matching::records {

Labels firsts_of_equal(std::span<const std::uint64_t> hashes) {
  std::vector<Pair> keys(hashes.size());
  for (std::uint32_t at = 0; at < keys.size(); ++at)
    keys[at] = make_pair_key(first_of(hashes[at]), at);
  sort_pairs(keys);
  Labels firsts = indices_below(keys.size());
  std::vector<std::uint32_t> distinct;  // Of those that share the upper half.
  for (std::size_t at = 1; at < keys.size(); ++at) {
    if (first_of(keys[at]) != first_of(keys[at - 1])) {
      distinct.clear();
      continue;
    }
    if (distinct.empty()) distinct.push_back(second_of(keys[at - 1]));
    const std::uint32_t place = second_of(keys[at]);
    const auto equal = std::ranges::find(distinct, hashes[place],
                                         [&](std::uint32_t other) { return hashes[other]; });
    firsts[place] = equal == distinct.end() ? distinct.emplace_back(place) : *equal;
  }
  return firsts;
}

Labels firsts_with_values(const Values& values, FunctionRef<bool(std::uint32_t)> wanted) {
  std::vector<std::uint64_t> hashes(values.size());
  parallel_ranges(hashes.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t record = begin; record < end; ++record) {
      hashes[record] = Random(make_pair_key(kNone, values.sources[record])).next();
      for (const auto& [field, value] : values.entries.row(record))
        hashes[record] += wanted(field) ? Random(make_pair_key(field, value)).next() : 0;
    }
  });
  return firsts_of_equal(hashes);
}

Labels originals_of(const Values& values) {
  return firsts_with_values(values, [&](std::uint32_t field) {
    return values.fields[field].kind != FieldKind::row_number &&
           !values.fields[field].is_incidental;
  });
}

Values read_values(const Records& records, const Schema& schema) {
  Values values;
  const Labels populations =
      schema.populations.empty() ? records.sources : select(schema.populations, records.sources);
  values.places = content_order(records, populations, schema.columns);
  values.numbers.resize(values.size());
  for (std::uint32_t record = 0; record < values.size(); ++record)
    values.numbers[values.places[record]] = record;
  values.sources = select(populations, values.places);
  values.slices = select(records.sources, values.places);
  for (const Field& field : schema.fields) {
    FieldValues& added = values.fields.emplace_back();
    added.kind = field.kind;
    added.meaning = field.meaning;
    // Names that serve several sources as ids tell two rows of one source apart as well.
    const bool are_shared_names = field.kind == FieldKind::text && field.columns.size() > 1;
    added.is_id =
        !are_shared_names && std::ranges::any_of(field.columns, [&](std::uint32_t column) {
          return schema.columns[column].column.is_id;
        });
  }
  ValueReader(schema).read(records.cells, values.places, values.fields, values.entries);
  values.originals = originals_of(values);
  profile_fields(values);
  return values;
}

FieldValues profile_of(const FieldValues& field) {
  FieldValues profile;
  profile.kind = field.kind;
  profile.meaning = field.meaning;
  profile.gram_rarity.of_one_row = field.gram_rarity.of_one_row;
  profile.word_rarity.of_one_row = field.word_rarity.of_one_row;
  profile.compared = field.compared;
  profile.is_id = field.is_id;
  profile.identifying = field.identifying;
  profile.fill = field.fill;
  profile.collisions = field.collisions;
  profile.mean_words = field.mean_words;
  profile.range = field.range;
  return profile;
}

bool has_titles(const Values& values) {
  return std::ranges::any_of(
      values.fields, [](const FieldValues& field) { return field.identifying && is_wordy(field); });
}

}  // namespace sameish::matching::records
