#include "text/grams.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <xxhash.h>

#include <string>

#include "kernels/texts.hpp"
#include "text/plain_text.hpp"
#include "text/words.hpp"

namespace sameish::text {
namespace {

bool is_ideograph(char32_t letter) {
  return letter > 0x7f && u_hasBinaryProperty(static_cast<UChar32>(letter), UCHAR_IDEOGRAPHIC);
}

std::uint32_t gram_hash(std::uint64_t first, std::uint64_t second, std::uint64_t third) {
  // A code point has 21 bits, and the multiplier is that of Fibonacci hashing.
  const std::uint64_t mixed = (first << 42 | second << 21 | third) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint32_t>((mixed ^ mixed >> 29) * 0x9e3779b97f4a7c15 >> 32);
}

template <class Letter>
void append_grams(std::basic_string_view<Letter> letters, std::vector<std::uint32_t>& hashes) {
  char32_t before = ' ';
  for (std::size_t at = 0; at < letters.size(); ++at) {
    const auto letter = static_cast<char32_t>(letters[at]);
    const char32_t after = at + 1 < letters.size() ? static_cast<char32_t>(letters[at + 1]) : U' ';
    if (is_ideograph(letter)) {
      hashes.push_back(gram_hash(0, letter, 0));
      hashes.push_back(gram_hash(0, letter, after));
    } else if (letter != ' ') {
      hashes.push_back(gram_hash(before, letter, after));
    }
    before = letter;
  }
}

}  // namespace

std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
}

std::vector<std::string> split_words(std::string_view plain) {
  const std::u32string letters = letters_of(plain);
  std::vector<std::string> words;
  bool is_open = false;
  std::size_t at = 0;
  for (const char byte : plain) {
    if (!U8_IS_TRAIL(byte)) {
      const char32_t letter = letters[at++];
      if (letter != ' ' && (is_ideograph(letter) || !is_open)) words.emplace_back();
      is_open = letter != ' ' && !is_ideograph(letter);
    }
    if (byte != ' ') words.back() += byte;
  }
  return words;
}

void append_gram_hashes(std::string_view plain, std::vector<std::uint32_t>& hashes) {
  if (is_ascii(plain)) return append_grams(plain, hashes);
  append_grams<char32_t>(letters_of(plain), hashes);
}

void append_word_hashes(std::string_view plain, std::vector<std::uint32_t>& hashes) {
  while (!plain.empty()) {
    const std::string_view word = take_word(plain);
    const std::size_t before = hashes.size();
    if (!is_ascii(word)) {
      for (const char32_t letter : letters_of(word)) {
        if (is_ideograph(letter)) hashes.push_back(gram_hash(0, letter, 0));
      }
    }
    if (hashes.size() == before && !word.empty()) hashes.push_back(hash_of(word));
  }
}

void keep_distinct(std::vector<std::uint32_t>& hashes) {
  hashes.resize(kernels::simd::sort_distinct(hashes));
}

std::vector<std::uint32_t> gram_hashes(std::string_view plain) {
  std::vector<std::uint32_t> hashes;
  hashes.reserve(plain.size());
  append_gram_hashes(plain, hashes);
  keep_distinct(hashes);
  return hashes;
}

std::vector<std::uint32_t> word_hashes(std::string_view plain) {
  std::vector<std::uint32_t> hashes;
  append_word_hashes(plain, hashes);
  keep_distinct(hashes);
  return hashes;
}

}  // namespace sameish::text
