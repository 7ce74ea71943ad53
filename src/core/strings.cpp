#include "core/strings.hpp"

#include <fmt/core.h>

#include <unicode/ustring.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

namespace sameish::inline core {
namespace {

/// Levenshtein distance, or any figure of at least `limit` once that is certain.
std::size_t edits_between(std::string_view a, std::string_view b, std::size_t limit) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
    if (*std::ranges::min_element(row) >= limit) return limit;
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string ascii_lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    const std::string_view part = trimmed(text.substr(start, end - start));
    if (!part.empty()) parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

std::string_view local_name(std::string_view iri) {
  return iri.substr(iri.find_last_of("#/:") + 1);
}

std::string percent_encoded(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 ||
        std::string_view("-._~").find(letter) != std::string_view::npos) {
      result += letter;
    } else {
      result += fmt::format("%{:02X}", byte);
    }
  }
  return result;
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, result.data(), static_cast<std::int32_t>(result.size()),
                &status);
  return status == U_INVALID_CHAR_FOUND ? std::string(text) : result;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::size_t end = std::min(text.size(), most);
  while (end < text.size() && (text[end] & 0xc0) == 0x80) ++end;
  std::string result(text.substr(0, end));
  std::ranges::replace_if(
      result, [](unsigned char letter) { return letter < ' '; }, ' ');
  return end < text.size() ? result + "…" : result;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byte_size(std::size_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size < 1e9 ? fmt::format("{:.0f} MB", size / 1e6) : fmt::format("{:.1f} GB", size / 1e9);
}

void NearestSpelling::offer(std::string_view name) {
  const bool shares_local_name = local_name(name) == local_name(wanted_);
  if (best_shares_local_name_ && !shares_local_name) return;
  const std::size_t limit =
      shares_local_name == best_shares_local_name_ ? best_edits_ : std::string::npos;
  const std::size_t edits = edits_between(wanted_, name, limit);
  if (edits >= limit) return;
  best_ = name;
  best_edits_ = edits;
  best_shares_local_name_ = shares_local_name;
}

}  // namespace sameish::inline core
