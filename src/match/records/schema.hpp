// How the columns are read, and which of them are compared with each other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/labels.hpp"
#include "match/records/input.hpp"
#include "match/records/meaning.hpp"
#include "text/amounts.hpp"
#include "text/dates.hpp"

namespace sameish::matching::records {

struct ColumnFormat {
  Column column;
  std::uint32_t field = 0;
  FieldKind kind = FieldKind::text;
  Meaning meaning = Meaning::unknown;
  bool is_part = false;              ///< Of another column's cells, as parts.hpp says.
  std::uint32_t first_part = kNone;  ///< The first of its own parts' columns.
  text::DateOrder date_order = text::DateOrder::day_first;
  text::DecimalMark decimal_mark = text::DecimalMark::point;
  bool has_centuries = true;
  bool has_times = true;
};

/// Columns that are counterparts. A source has several only if they hold the same thing.
struct Field {
  std::string name;  ///< That of its first column.
  FieldKind kind = FieldKind::text;
  std::vector<std::uint32_t> columns;
  /// Dates are compared in no more detail than every column gives.
  bool has_centuries = true;
  bool has_times = true;
  Meaning meaning = Meaning::unknown;
  bool is_romanised = false;  ///< Whether its values come in several scripts.
};

struct Schema {
  std::vector<ColumnFormat> columns;  ///< As in `Records`, and then their parts.
  std::vector<Field> fields;          ///< The last is the one of kind `inner_codes`.
  /// The fields that incidental_fields.hpp finds. They are settled once the first values are read,
  /// and then hold for all the records that a model meets.
  std::optional<std::vector<std::uint32_t>> incidental{};
  Labels populations{};  ///< By source, as populations.hpp finds them.

  std::uint32_t population_of(std::uint32_t source) const {
    return populations.empty() ? source : populations[source];
  }
  std::size_t populations_among(std::size_t sources) const {
    return populations.empty() ? sources : std::ranges::max(populations) + 1;
  }
};

Schema infer_schema(const Records& records);

}  // namespace sameish::matching::records
