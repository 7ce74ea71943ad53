// The n-grams and words of values and of records, and their weights.
#pragma once

#include <cstdint>
#include <span>

#include "core/function_ref.hpp"
#include "match/records/values.hpp"

namespace sameish::matching::records {

/// Hashed terms, rising in each row.
using TermRows = SparseRows<std::uint32_t>;

TermTable count_terms(const TermRows& rows);
/// Of a term that `count` of so many rows have.
float weight_among(std::size_t rows, float count);
TermRarity rarity_among(const TermRows& rows);

using WeightOfTerm = FunctionRef<float(std::uint32_t)>;

/// The heaviest of the terms, of length 1. `row` starts empty.
void weigh_row(std::span<const std::uint32_t> terms, WeightOfTerm weight,
               std::vector<SparseEntry>& row);
/// Adds the rows that `weighed` lacks, each by `weigh_row`.
void extend_weighed(const TermRows& rows, WeightOfTerm weight, SparseMatrix& weighed);

/// The share of a value's weight that a record may lack, and still have the value somewhere.
inline constexpr float kMostAbsentShare = 1 - 0.8F;

/// Whether a field's values are compared by their n-grams.
inline bool keeps_grams(FieldKind kind) { return kind != FieldKind::prose && !is_quantity(kind); }

/// Gives values that were just read their terms, weighed by how rare they are among them, and sets
/// the incidental fields aside. It holds no `record_grams`.
void add_terms(Schema& schema, const Guidance& guidance, Values& values);

/// For records that are too few to show what is rare: adds the terms of a field's new values.
void extend_terms(FieldValues& field, WeightOfTerm of_word, WeightOfTerm of_gram);
void extend_words(FieldValues& field, WeightOfTerm weight);  ///< Those alone.
void gather_record_words(Values& values);
SparseMatrix record_grams_of(const Values& values, WeightOfTerm weight);

/// The record's row of `Values::record_grams`, which is made in the empty `row` if none is held.
std::span<const SparseEntry> grams_of_record(const Values& values, std::uint32_t record,
                                             std::vector<SparseEntry>& row);
/// How alike the text of two whole records is, from 0 to 1.
float record_likeness(const Values& values, std::uint32_t a, std::uint32_t b);

}  // namespace sameish::matching::records
