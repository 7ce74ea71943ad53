#pragma once

#include "match/records/values.hpp"

namespace sameish::matching::records {

/// Whether nearly every value recurs, as countries and years do. Names have one-offs.
bool is_closed_list(const FieldValues& field);

/// Fills in each field's statistics from its values and their counts, and picks the identifying
/// fields. If all fields together cannot tell things apart, none is.
void profile_fields(Values& values);

}  // namespace sameish::matching::records
