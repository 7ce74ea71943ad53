#include "match/records/value_comparison.hpp"

#include <algorithm>
#include <cmath>

#include "match/records/terms.hpp"
#include "search/term_search.hpp"
#include "text/codes.hpp"
#include "text/designators.hpp"
#include "text/edit_distance.hpp"
#include "text/organisations.hpp"
#include "text/person_names.hpp"
#include "text/words.hpp"

namespace sameish::matching::records {
namespace {

/// Unrelated words already differ in about this share of their letters.
constexpr double kEditsOfUnrelated = 0.6;
/// Longer text differs by words that are added or moved, which edits measure badly.
constexpr std::size_t kLongestEdited = 40;

double similarity_of_terms(const SparseMatrix& terms, std::uint32_t a, std::uint32_t b) {
  const search::Overlap overlap = search::overlap_of(terms.row(a), terms.row(b));
  // One text often says all that the other does, and more.
  const double contained = std::max(overlap.of_first, overlap.of_second);
  return std::max<double>(overlap.product, (overlap.product + contained) / 2);
}

std::size_t edits_between(const Value& a, const Value& b) {
  return (a.is_ascii() && b.is_ascii() ? text::ascii_edit_distance : text::edit_distance)(
      a.tight(), b.tight());
}

Level compare_texts(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  const Value* first = &field.values[a];
  const Value* second = &field.values[b];
  if (first->tight().size() > second->tight().size()) std::swap(first, second);
  const std::string_view shorter = first->tight();
  const std::string_view longer = second->tight();
  const bool is_text = field.kind == FieldKind::text;
  double similarity = 0;
  if (longer.size() <= kLongestEdited || longer.size() <= shorter.size() + 3) {
    const auto edits = static_cast<double>(edits_between(*first, *second));
    const auto letters =
        static_cast<double>(second->is_ascii() ? longer.size() : text::letter_count(longer));
    // Another number in a name is no typing error.
    if (edits == 1 && letters > 1 &&
        !(is_text && !first->codes().empty() && !second->codes().empty() &&
          text::differ_in_digits(shorter, longer)))
      return kOneEdit;
    if (longer.size() <= kLongestEdited) similarity = 1 - edits / letters / kEditsOfUnrelated;
  }
  if (keeps_grams(field.kind))
    similarity = std::max(similarity, similarity_of_terms(field.grams, a, b));
  if (field.kind == FieldKind::prose)
    similarity = std::max(similarity, similarity_of_terms(field.words, a, b));
  if (!is_text) return level_of_similarity(similarity);
  // An initial, an abbreviation, or text that was cut to fit.
  if (longer.starts_with(shorter)) {
    const double kept = static_cast<double>(shorter.size()) / static_cast<double>(longer.size());
    similarity = std::max(similarity, (1 + kept) / 2);
  }
  const Level level = level_of_similarity(similarity);
  return level < kAbbreviated && text::abbreviates(first->words(), second->words()) ? kAbbreviated
                                                                                    : level;
}

Level compare_given_names(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  // A second name may follow the first in its cell.
  const std::string_view of_a = text::first_word(field.values[a].words());
  const std::string_view of_b = text::first_word(field.values[b].words());
  const bool is_single = of_a == field.values[a].words() || of_b == field.values[b].words();
  if (of_a == of_b && is_single) return of_a.size() == 1 ? kInitial : kShortForm;
  switch (text::relate_given_names(of_a, of_b)) {
    case text::GivenNames::other_sex:
      return kOtherSex;
    case text::GivenNames::initial:
      return kInitial;
    case text::GivenNames::short_form:
      return is_within_one_edit(field.values[a], field.values[b]) ? kOneEdit : kShortForm;
    default:
      const Level level = compare_texts(field, a, b);
      return level == kInitial || level == kShortForm || level == kOtherSex ? level - 1 : level;
  }
}

/// The domain alone says little: colleagues share one, and a person has several.
Level compare_emails(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  const Value& first = field.values[a];
  const Value& second = field.values[b];
  if (is_within_one_edit(first, second) && !text::differ_in_digits(first.tight(), second.tight()))
    return kOneEdit;
  // Namesakes have like addresses too, but seldom the same one, or one domain.
  const auto domain = [](const Value& one) {
    return one.tight().substr(one.tight().find('@') + 1);
  };
  const bool is_kin =
      first.words() == second.words() || text::edit_distance(domain(first), domain(second)) <= 2;
  return level_of_similarity(similarity_of_terms(field.grams, a, b) / (is_kin ? 1 : 2));
}

Level compare_quantities(const FieldValues& field, const Value& a, const Value& b) {
  const double gap = std::abs(a.number - b.number);
  if (field.meaning == Meaning::latitude || field.meaning == Meaning::longitude)
    return level_of_degrees(gap);
  // Some measures are far from 0, and near each other only on the scale of their range.
  const double size = std::min(std::max(std::abs(a.number), std::abs(b.number)), field.range);
  if (field.kind != FieldKind::date && a.number * b.number < 0) return 0;
  const bool is_time = field.kind == FieldKind::date || field.meaning == Meaning::year;
  const Level level = !is_time                        ? level_of_gap(gap / size)
                      : field.kind == FieldKind::date ? level_of_days(gap)
                                                      : level_of_years(gap);
  if (field.kind == FieldKind::amount || (is_time && level >= kSimilar - 1)) return level;
  const bool one_edit = is_within_one_edit(a, b);
  return one_edit && std::max(a.tight().size(), b.tight().size()) > 1 ? kOneEdit : level;
}

Level compare_unequal(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  const Value& first = field.values[a];
  const Value& second = field.values[b];
  if (field.kind == FieldKind::code && text::same_code(first.tight(), second.tight()))
    return kExact;
  if (field.is_id && field.kind == FieldKind::code) return 0;
  if (!std::isnan(first.number + second.number)) return compare_quantities(field, first, second);
  switch (field.meaning) {
    case Meaning::given_name:
    case Meaning::middle_name:
      return compare_given_names(field, a, b);
    case Meaning::email:
      return compare_emails(field, a, b);
    case Meaning::list:
      return level_of_similarity(similarity_of_terms(field.words, a, b));
    // The next number is the neighbour's, and the next DOI another paper's.
    case Meaning::house_number:
    case Meaning::flat:
    case Meaning::url:
      return 0;
    default:
      return compare_texts(field, a, b);
  }
}

}  // namespace

bool is_within_one_edit(const Value& a, const Value& b) {
  const auto gap = std::abs(std::ssize(a.tight()) - std::ssize(b.tight()));
  return (gap <= 1 || !a.is_ascii() || !b.is_ascii()) && edits_between(a, b) <= 1;
}

Level compare_values(const FieldValues& field, std::uint32_t a, std::uint32_t b) {
  if (a == b) return kExact;
  return field.levels.of(a, b, [&] { return compare_unequal(field, a, b); });
}

Level compare_lists(const FieldValues& field, std::span<const Entry> a, std::span<const Entry> b) {
  if (a.size() + b.size() == 2) return compare_values(field, a[0].value, b[0].value);
  if (a.size() > b.size()) std::swap(a, b);
  std::size_t sum = 0;
  for (const Entry first : a) {
    Level best = 0;
    for (const Entry second : b)
      best = std::max(best, compare_values(field, first.value, second.value));
    sum += best;
  }
  return static_cast<Level>(sum / a.size());
}

}  // namespace sameish::matching::records
