// One spelling for the many ways to type the same words.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sameish::text {

/// As `folded`, in UTF-8, with ø, ł, æ and the like in ASCII and HTML's entities read.
std::string plain_text(std::string_view text);

inline constexpr std::string_view kDigits = "0123456789";
constexpr bool is_digit(char32_t letter) { return letter >= '0' && letter <= '9'; }

std::string without_spaces(std::string_view text);

/// The code points of valid UTF-8, and their number.
std::u32string letters_of(std::string_view text);
std::size_t letter_count(std::string_view text);

bool is_ascii(std::string_view text);

}  // namespace sameish::text
