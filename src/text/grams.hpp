// The words and n-grams of text as `plain_text` gives it. Each list of hashes is sorted and
// distinct. Saved models hold the hashes, so they may not change.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sameish::text {

std::uint32_t hash_of(std::string_view text);

/// Each ideograph counts as one.
std::vector<std::string> split_words(std::string_view plain);

/// Of three letters, inside each word with a space round it; of one and two among ideographs.
std::vector<std::uint32_t> gram_hashes(std::string_view plain);

/// The `hash_of` each word; each ideograph counts as one.
std::vector<std::uint32_t> word_hashes(std::string_view plain);

/// These two append the same hashes, in any order and with repeats.
void append_gram_hashes(std::string_view plain, std::vector<std::uint32_t>& hashes);
void append_word_hashes(std::string_view plain, std::vector<std::uint32_t>& hashes);
void keep_distinct(std::vector<std::uint32_t>& hashes);

}  // namespace sameish::text
