#include "match/records/saved/head.hpp"

#include <algorithm>

#include "match/records/saved/packed_model.hpp"
#include "match/records/saved/soundness.hpp"

namespace sameish::matching::records {

template <class Archive>
void members(Archive& archive, ColumnStatistics& statistics) {
  archive(statistics.filled, statistics.unreadable, statistics.unseen, statistics.foreign,
          statistics.outside, statistics.low, statistics.high);
}

template <class Archive>
void members(Archive& archive, SavedHead& head) {
  archive(head.sources, head.threshold, head.links_per_record, head.exact_match, head.model,
          head.fields, head.record_grams.of_one_row, head.plan.fields, head.plan.titles, head.keys,
          head.must_agree, head.duplicates, head.reference, head.usual, head.statistics,
          head.fitted_records);
}

namespace {

bool is_sound(const TermRarity& rarity) {
  return is_between(rarity.of_one_row, kLeastWeight, kMostSavedNumber);
}

bool fits_its_schema(const SavedHead& head) {
  const Schema& schema = head.model.schema;
  const auto is_profile_of = [](const FieldValues& profile, const Field& field) {
    return profile.kind == field.kind && profile.meaning == field.meaning && profile.range >= 0 &&
           is_sound(profile.gram_rarity) && is_sound(profile.word_rarity);
  };
  return std::ranges::equal(head.fields, schema.fields, is_profile_of) &&
         head.statistics.size() == schema.columns.size() &&
         std::ranges::all_of(schema.columns, [&](const ColumnFormat& format) {
           return format.column.source < head.sources.size();
         });
}

bool is_sound(const SavedSource& source, std::size_t columns) {
  return source.columns.size() == source.header.size() &&
         source.id_column.value_or(0) < source.header.size() &&
         std::ranges::all_of(source.columns,
                             [&](std::uint32_t one) { return one == kNone || one < columns; });
}

}  // namespace

void write_head(data::SectionWriter& writer, const SavedHead& head) {
  data::add_packed(writer, "head", head);
  const Labels& populations = head.model.schema.populations;
  if (!populations.empty()) data::add_packed(writer, "populations", populations);
}

SavedHead read_head(const data::Sections& sections) {
  auto head = data::unpacked<SavedHead>(sections, "head");
  if (sections.find("populations"))
    head.model.schema.populations = data::unpacked<Labels>(sections, "populations");
  const Model& model = head.model;
  const std::size_t fields = head.fields.size();
  const auto require = [&](bool holds) {
    sections.require(holds, "its parts do not fit together");
  };
  require(!head.sources.empty() && head.fitted_records > 0 && is_between(head.threshold, 0, 1));
  require(!head.reference ||
          (*head.reference < head.sources.size() && model.schema.populations.empty()));
  require(is_sound(model) && fits_its_schema(head) && is_sound(head.record_grams));
  for (const SavedSource& source : head.sources)
    require(is_sound(source, model.schema.columns.size()));
  require(has_sources(model, head.sources.size()) && head.usual.size() == model.mixtures.size());
  for (std::size_t block = 0; block < model.mixtures.size(); ++block) {
    require(are_between(head.usual[block], 1e-9, 1e100));
    require(model.mixtures[block].discounts.empty() || head.usual[block].size() == fields);
  }
  for (const auto* list : {&head.plan.fields, &head.plan.titles, &head.keys, &head.must_agree}) {
    require(are_below(*list, fields));
    for (const std::uint32_t field : *list) require(!model.schema.fields[field].columns.empty());
  }
  for (const std::uint32_t field : head.plan.titles) require(keeps_grams(head.fields[field].kind));
  return head;
}

}  // namespace sameish::matching::records
