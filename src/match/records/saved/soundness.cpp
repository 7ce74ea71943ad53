#include "match/records/saved/soundness.hpp"

#include <ranges>

#include "match/records/mixture.hpp"
#include "match/records/parts.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {
namespace {

bool is_table_of(const std::vector<ByLevel>& table, std::size_t features, double low, double high) {
  return table.size() == features && std::ranges::all_of(table, [&](const ByLevel& row) {
           return are_between(row, low, high);
         });
}

bool fits_fields(const Correction& correction, std::size_t fields) {
  return are_between(correction.by_context, -kMostSavedNumber, kMostSavedNumber) &&
         are_between(correction.by_comparison, -kMostSavedNumber, kMostSavedNumber) &&
         are_between(correction.by_word | std::views::transform(&SparseEntry::value),
                     -kMostSavedNumber, kMostSavedNumber) &&
         (correction.by_comparison.empty() ||
          correction.by_comparison.size() == 2 * fields * kLevels);
}

bool fits_fields(const Mixture& mixture, std::size_t fields) {
  const std::size_t features = 2 * fields;
  if (!is_between(mixture.log_prior, -kMostSavedNumber, kMostSavedNumber) ||
      !are_between(mixture.roles.sharing, 0, 1) || !fits_fields(mixture.correction, fields) ||
      !are_below(mixture.identifying, fields))
    return false;
  if (mixture.discounts.empty()) return mixture.lookalikes.empty();
  const auto is_class = [&](const PairClass& pairs) {
    return is_between(pairs.size, 1e-100, 1e100) &&
           is_table_of(pairs.levels, features, 1e-100, 1e100);
  };
  return mixture.discounts.size() == features &&
         are_between(mixture.discounts, 0, kMostSavedNumber) && is_class(mixture.matches) &&
         is_class(mixture.unrelated) && mixture.lookalikes.size() <= kMostLookalikeClasses &&
         std::ranges::all_of(mixture.lookalikes,
                             [&](const Lookalikes& one) { return is_class(one.pairs); }) &&
         (mixture.trust.empty() || is_table_of(mixture.trust, features, 0, 1));
}

/// Each column must be in the one field that it names.
bool is_sound_schema(const Schema& schema) {
  std::vector<std::size_t> listed(schema.columns.size());
  for (std::uint32_t number = 0; number < schema.fields.size(); ++number) {
    const Field& field = schema.fields[number];
    if (field.kind > FieldKind::inner_codes || field.meaning > kLastMeaning ||
        (field.kind == FieldKind::inner_codes) != field.columns.empty())
      return false;
    for (const std::uint32_t column : field.columns) {
      if (column >= listed.size() || schema.columns[column].field != number) return false;
      ++listed[column];
    }
  }
  return !schema.fields.empty() && are_between(listed, 1, 1) &&
         (!schema.incidental || are_below(*schema.incidental, schema.fields.size())) &&
         std::ranges::all_of(schema.columns, [&](const ColumnFormat& format) {
           const std::size_t parts = parts_of(format.meaning).size();
           return parts == 0 || format.first_part + parts <= listed.size();
         });
}

}  // namespace

bool has_sources(const Model& model, std::size_t sources) {
  const Labels& populations = model.schema.populations;
  return (populations.empty() ||
          (populations.size() == sources && populations == renumbered(populations))) &&
         model.mixtures.size() == block_count(model.schema.populations_among(sources));
}

bool is_sound(const Model& model) {
  const std::size_t fields = model.schema.fields.size();
  return is_sound_schema(model.schema) && fits_fields(model.inside, fields) &&
         fits_fields(model.across, fields) &&
         std::ranges::all_of(model.mixtures,
                             [&](const Mixture& mixture) { return fits_fields(mixture, fields); });
}

}  // namespace sameish::matching::records
