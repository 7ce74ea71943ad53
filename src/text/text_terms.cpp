#include "text/text_terms.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/strings.hpp"
#include "text/dates.hpp"
#include "text/grams.hpp"
#include "text/plain_text.hpp"
#include "text/words.hpp"

namespace sameish::text {
namespace {

/// What a long text has beyond this says little about which node it describes. It bounds the time
/// for one literal.
constexpr std::size_t kMostBytes = 2000;

/// Most other marks, as in the scripts of India, spell a vowel.
bool is_accent(UChar32 letter) {
  const UBlockCode block = ublock_getCode(letter);
  return u_charType(letter) == U_NON_SPACING_MARK &&
         (block == UBLOCK_COMBINING_DIACRITICAL_MARKS || block == UBLOCK_HEBREW ||
          block == UBLOCK_ARABIC);
}

/// A date whose day and month cannot be told apart is none.
std::optional<Date> plain_date(std::string_view text) {
  const std::optional<Date> day_first = parse_date(text, DateOrder::day_first);
  const std::optional<Date> month_first = parse_date(text, DateOrder::month_first);
  const bool is_dotted = text.find('.') != text.npos;  // Then the day comes first.
  if (day_first && month_first && day_first != month_first && !is_dotted) return std::nullopt;
  const std::optional<Date> date = day_first ? day_first : month_first;
  return date && date->has_century ? date : std::nullopt;
}

std::string spelled(const Quantity& quantity) {
  if (!quantity.is_date) return fmt::format("{}", quantity.value);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(quantity.value)))};
  return fmt::format("{} {} {}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

}  // namespace

std::u32string folded(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::Normalizer2* const normaliser =
      icu::Normalizer2::getInstance(nullptr, "nfkc_cf", UNORM2_DECOMPOSE, status);
  const icu::UnicodeString letters = normaliser->normalize(
      icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())}), status);
  std::u32string result;
  bool apart = false;
  for (std::int32_t at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UChar32 point = letters.char32At(at);
    if (point == '\'' || point == 0x2019 || (point > 0x7f && is_accent(point))) continue;
    if ((U_GET_GC_MASK(point) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) == 0) {
      apart = true;
      continue;
    }
    const auto letter =
        static_cast<char32_t>(u_isdigit(point) ? '0' + u_charDigitValue(point) : point);
    if (!result.empty() && (apart || is_digit(letter) != is_digit(result.back()))) result += U' ';
    result += letter;
    apart = false;
  }
  return result;
}

std::optional<Quantity> quantity_of(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  // Longer runs of digits are identifiers, which a double would confuse.
  constexpr std::size_t kMostDigits = 15;
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(text, is_digit));
  if (digits == 0) return std::nullopt;
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    const std::optional<Date> date = plain_date(text);
    return date ? std::optional(Quantity{static_cast<double>(days_of(*date)), true}) : std::nullopt;
  }
  if (!std::isfinite(value) || (digits > kMostDigits && text.find('.') == text.npos))
    return std::nullopt;
  return Quantity{value, false};
}

TextTerms terms_of(std::string_view text) {
  TextTerms terms;
  terms.quantity = quantity_of(text);
  const std::string plain =
      plain_text(terms.quantity ? spelled(*terms.quantity) : text.substr(0, kMostBytes));
  std::string words;
  for (std::string_view word : split(plain, ' ')) {
    if (!word.empty() && is_digit(word.front())) {
      word.remove_prefix(std::min(word.find_first_not_of('0'), word.size() - 1));
      terms.numbers.push_back(hash_of(word));
    }
    append_word(words, word);
  }
  keep_distinct(terms.numbers);
  terms.whole = hash_of(words);
  terms.grams = gram_hashes(words);
  terms.words = word_hashes(words);
  return terms;
}

float likeness_of(const TextTerms& a, const TextTerms& b) {
  // Any factor just under 1 would do: it leaves 1 to equal texts.
  constexpr float kNearlyEqual = 0.99F;
  if (a.quantity && b.quantity && a.quantity->is_date == b.quantity->is_date) {
    const double gap = std::abs(a.quantity->value - b.quantity->value);
    if (gap == 0) return 1;
    // Half alike at a gap of a month, or of one part in fifty. Both are round figures.
    const double unit =
        a.quantity->is_date
            ? 30
            : std::max(std::abs(a.quantity->value), std::abs(b.quantity->value)) / 50;
    return kNearlyEqual * static_cast<float>(unit / (unit + gap));
  }
  if (a.grams.empty() || b.grams.empty()) return 0;
  if (a.whole == b.whole) return 1;
  std::size_t shared = 0;
  for (std::size_t i = 0, j = 0; i < a.grams.size() && j < b.grams.size();) {
    const std::uint32_t first = a.grams[i];
    const std::uint32_t second = b.grams[j];
    shared += first == second ? 1 : 0;
    i += first <= second ? 1 : 0;
    j += second <= first ? 1 : 0;
  }
  return kNearlyEqual * static_cast<float>(shared) /
         std::sqrt(static_cast<float>(a.grams.size() * b.grams.size()));
}

}  // namespace sameish::text
