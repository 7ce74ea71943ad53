#include "text/edit_distance.hpp"

#include <cstdint>
#include <string>
#include <utility>

#include "kernels/texts.hpp"
#include "text/plain_text.hpp"

namespace sameish::text {
namespace {

/// Puts the shorter first, and drops what both start and end with if it is too long for a pattern.
/// Returns whether it then is one.
template <class Text>
bool trim_to_fit(Text& a, Text& b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.size() > kernels::kLongestPattern) {
    while (!a.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
    while (!a.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  }
  return !a.empty() && a.size() <= kernels::kLongestPattern;
}

std::size_t distance_in_unicode(std::u32string_view a, std::u32string_view b) {
  if (!trim_to_fit(a, b)) return b.size();
  kernels::EditColumn column(a.size());
  for (const char32_t letter : b) {
    std::uint64_t places = 0;
    for (std::size_t at = 0; at < a.size(); ++at) places |= std::uint64_t{a[at] == letter} << at;
    column.advance(places);
  }
  return column.distance();
}

}  // namespace

std::size_t ascii_edit_distance(std::string_view a, std::string_view b) {
  return trim_to_fit(a, b) ? kernels::simd::byte_edits(a, b) : b.size();
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  if (is_ascii(a) && is_ascii(b)) return ascii_edit_distance(a, b);
  return distance_in_unicode(letters_of(a), letters_of(b));
}

}  // namespace sameish::text
