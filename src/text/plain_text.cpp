#include "text/plain_text.hpp"

#include <unicode/translit.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/strings.hpp"
#include "text/text_terms.hpp"

namespace sameish::text {
namespace {

void append_letter(std::string& text, char32_t letter) {
  icu::UnicodeString(static_cast<UChar32>(letter)).toUTF8String(text);
}

/// ICU's Latin-ASCII spelling of each letter up to the end of the IPA block, or nothing. The
/// transform is slow and not to be shared between threads, so it is run once.
const std::vector<std::string>& latin_spellings() {
  static const std::vector<std::string> kSpellings = [] {
    std::vector<std::string> spellings(0x2b0);
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::Transliterator> transform(
        icu::Transliterator::createInstance("Latin-ASCII", UTRANS_FORWARD, status));
    for (UChar32 point = 0x80; transform && point < std::ssize(spellings); ++point) {
      icu::UnicodeString letter(point);
      transform->transliterate(letter);
      std::string spelling;
      spellings[point] = ascii_lower(letter.toUTF8String(spelling));
    }
    return spellings;
  }();
  return kSpellings;
}

/// What stands for "amp" in "&amp;". An accented letter gives its base, since accents are folded.
bool append_entity(std::string& text, std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.size() > 1 && (name[1] == 'x' || name[1] == 'X');
    std::uint32_t point = 0;
    const char* const end = name.data() + name.size();
    if (std::from_chars(name.data() + (hex ? 2 : 1), end, point, hex ? 16 : 10).ptr != end ||
        point > 0x10ffff)
      return false;
    append_letter(text, point);
    return true;
  }
  constexpr std::array<std::string_view, 9> kAccents{"acute", "grave", "uml",   "circ", "tilde",
                                                     "cedil", "ring",  "slash", "caron"};
  constexpr std::array<std::string_view, 10> kMarks{"amp",   "lt",    "gt",  "quot",  "nbsp",
                                                    "ndash", "mdash", "reg", "trade", "copy"};
  if (!name.empty() && std::ranges::count(kAccents, name.substr(1)) > 0) {
    text += name[0];
  } else if (std::ranges::count(kMarks, name) > 0) {
    text += ' ';
  } else if (name == "szlig") {
    text += "ss";
  } else if (name != "apos" && name != "rsquo") {
    return false;
  }
  return true;
}

std::string without_entities(std::string_view text) {
  constexpr std::size_t kLongestName = 8;
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t length =
        text[at] == '&' ? text.substr(at + 1, kLongestName + 1).find(';') : text.npos;
    if (length != text.npos && append_entity(result, text.substr(at + 1, length))) {
      at += length + 1;
    } else {
      result += text[at];
    }
  }
  return result;
}

/// What `folded` gives for ASCII, many times faster.
std::string plain_ascii(std::string_view text) {
  std::string result;
  bool apart = false;
  for (const char byte : text) {
    const char letter = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    const bool digit = letter >= '0' && letter <= '9';
    if (!digit && (letter < 'a' || letter > 'z')) {
      apart = apart || letter != '\'';
      continue;
    }
    if (!result.empty() && (apart || digit != (result.back() <= '9'))) result += ' ';
    result += letter;
    apart = false;
  }
  return result;
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string decoded;
  if (text.find('&') != text.npos) text = decoded = without_entities(text);
  if (is_ascii(text)) return plain_ascii(text);
  std::string result;
  for (const char32_t letter : folded(text)) {
    if (letter < 0x80) {
      result += static_cast<char>(letter);
    } else if (letter < latin_spellings().size() && !latin_spellings()[letter].empty()) {
      result += latin_spellings()[letter];
    } else {
      append_letter(result, letter);
    }
  }
  return result;
}

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase(result, ' ');
  return result;
}

std::u32string letters_of(std::string_view text) {
  std::u32string letters;
  for (const char signed_byte : text) {
    const auto byte = static_cast<unsigned char>(signed_byte);
    if (U8_IS_TRAIL(byte) && !letters.empty()) {
      letters.back() = letters.back() << 6 | (byte & 0x3fU);
    } else {
      const unsigned payload = byte < 0x80   ? 0x7fU
                               : byte < 0xe0 ? 0x1fU
                               : byte < 0xf0 ? 0xfU
                                             : 0x7U;
      letters += static_cast<char32_t>(byte & payload);
    }
  }
  return letters;
}

std::size_t letter_count(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return !U8_IS_TRAIL(byte); }));
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

}  // namespace sameish::text
