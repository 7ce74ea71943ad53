#pragma once

#include <string_view>

#include "data/name_table.hpp"
#include "io/files/reading.hpp"

namespace sameish::io {

/// Warns of the first two `names` that differ only in case, Unicode form, or a final "." or ".0".
/// `plural` says what they name.
void warn_of_like_names(const data::NameTable& names, std::string_view plural,
                        std::string_view file, Reading& reading);

}  // namespace sameish::io
