#pragma once

#include <string_view>

#include "graph/name_table.hpp"
#include "io/reading.hpp"

namespace sameish {

/// Warns of the first two `names` that differ only in case, Unicode form or a final full stop.
/// `plural` says what they name.
void warn_of_like_names(const NameTable& names, std::string_view plural, std::string_view file,
                        Reading& reading);

}  // namespace sameish
