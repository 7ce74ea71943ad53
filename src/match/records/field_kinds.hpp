// Tells what a column holds from its values, and reads a cell as that.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/records/schema.hpp"
#include "match/records/value.hpp"

namespace sameish::matching::records {

/// Of each column: whether it merely counts the records, as 1, 2, 3 or row-0, row-1 do.
std::vector<bool> find_row_numbers(const Records& records);

/// Fills in the kind and the spelling of a column from a sample of its cells.
void settle_format(std::span<const std::string_view> sample, ColumnFormat& format);

/// The kind as which two columns can be compared.
FieldKind common_kind(FieldKind a, FieldKind b);

/// Nothing for a placeholder or garbled text. What is not of the field's kind is read as text.
std::optional<Value> read_value(std::string_view cell, const ColumnFormat& format,
                                const Field& field);

}  // namespace sameish::matching::records
