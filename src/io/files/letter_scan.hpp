#pragma once

#include <cstdint>
#include <string_view>

namespace sameish::io {

/// Whether `is_special` holds for any letter. Nearly all text has none, so it is tried on sixteen
/// at a time with no branch, which the compiler turns into vectors.
template <class Test>
bool has_any(std::string_view text, const Test& is_special) {
  constexpr std::size_t kBlock = 16;
  std::uint8_t found = 0;
  if (text.size() < kBlock) {
    for (const char letter : text) found |= is_special(letter);
    return found != 0;
  }
  const auto scan = [&](const char* block) {
    for (std::size_t at = 0; at < kBlock; ++at) found |= is_special(block[at]);
  };
  for (std::size_t at = 0; at + kBlock < text.size(); at += kBlock) scan(&text[at]);
  scan(&text[text.size() - kBlock]);
  return found != 0;
}

}  // namespace sameish::io
