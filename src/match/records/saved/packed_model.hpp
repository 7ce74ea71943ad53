// A model's members in the order of its file, as data/packing.hpp takes them.
#pragma once

#include "data/packing.hpp"
#include "match/records/model.hpp"
#include "match/records/values.hpp"

namespace sameish::matching::records {

template <class Archive>
void members(Archive& archive, ColumnFormat& format) {
  archive(format.column.source, format.column.name, format.column.is_id, format.field, format.kind,
          format.meaning, format.is_part, format.first_part, format.date_order, format.decimal_mark,
          format.has_centuries, format.has_times);
}

template <class Archive>
void members(Archive& archive, Field& field) {
  archive(field.name, field.kind, field.columns, field.has_centuries, field.has_times,
          field.meaning, field.is_romanised);
}

template <class Archive>
void members(Archive& archive, PairClass& pairs) {
  archive(pairs.size, pairs.levels);
}

template <class Archive>
void members(Archive& archive, Lookalikes& lookalikes) {
  archive(lookalikes.field, lookalikes.pairs, lookalikes.if_missing);
}

template <class Archive>
void members(Archive& archive, Correction& correction) {
  archive(correction.by_context, correction.by_comparison);
  archive.plain(correction.by_word);
}

template <class Archive>
void members(Archive& archive, Mixture& mixture) {
  archive(mixture.matches, mixture.unrelated, mixture.lookalikes, mixture.identifying,
          mixture.discounts, mixture.trust, mixture.roles.repeats, mixture.roles.sharing,
          mixture.roles.asker, mixture.correction, mixture.log_prior);
}

template <class Archive>
void members(Archive& archive, Model& model) {
  archive(model.schema.columns, model.schema.fields, model.mixtures, model.inside, model.across);
}

/// A model that is stored whole, with no head of saved tables to hold the rest of its schema.
struct BareModel : Model {};

template <class Archive>
void members(Archive& archive, BareModel& model) {
  archive(static_cast<Model&>(model), model.schema.incidental, model.schema.populations);
}

/// Its profile alone.
template <class Archive>
void members(Archive& archive, FieldValues& field) {
  archive(field.kind, field.meaning, field.compared, field.is_id, field.identifying, field.fill,
          field.collisions, field.mean_words, field.range, field.gram_rarity.of_one_row,
          field.word_rarity.of_one_row);
}

}  // namespace sameish::matching::records
