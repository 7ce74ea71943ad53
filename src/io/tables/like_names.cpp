#include "io/tables/like_names.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>

#include "io/tables/cell_number.hpp"

namespace sameish::io {

void warn_of_like_names(const data::NameTable& names, std::string_view plural,
                        std::string_view file, Reading& reading) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
  data::NameTable plain_names;
  for (std::uint32_t at = 0; at < names.size(); ++at) {
    std::string plain;
    folding->normalize(icu::UnicodeString::fromUTF8(without_zero_fraction(names[at])), status)
        .toUTF8String(plain);
    plain.erase(plain.find_last_not_of(". ") + 1);
    if (const std::uint32_t first = plain_names.intern(plain); first != at) {
      reading.warn(fmt::format("{}: '{}' and '{}' are two {}. If they are one, spell them alike",
                               file, names[first], names[at], plural));
      return;
    }
  }
}

}  // namespace sameish::io
