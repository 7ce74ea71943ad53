#include "match/records/incidental_fields.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/random.hpp"
#include "core/statistics.hpp"
#include "match/records/field_profile.hpp"
#include "match/records/parts.hpp"
#include "match/records/value_comparison.hpp"
#include "match/records/word_sharers.hpp"
#include "text/grams.hpp"
#include "text/words.hpp"

namespace sameish::matching::records {
namespace {

/// Enough values to tell a large vocabulary from a small one.
constexpr std::size_t kMostRead = 2000;
/// Standard errors. An unrelated field strays so far in under one table of 1,000.
constexpr double kSignificant = 3.5;
/// Pairs that are so many levels more alike than others agree about half of the time, which is what
/// a name must reach.
constexpr double kLeadOfAName = kExact / 2.0;

/// Of each field: itself, or the one whose cells it is a part of in every source.
Labels wholes_of_fields(const Schema& schema) {
  const Labels wholes = wholes_of(schema.columns);
  Labels fields = indices_below(schema.fields.size());
  for (std::uint32_t& field : fields) {
    const std::vector<std::uint32_t>& columns = schema.fields[field].columns;
    const auto is_part = [&](std::uint32_t column) { return schema.columns[column].is_part; };
    if (!columns.empty() && std::ranges::all_of(columns, is_part))
      field = schema.columns[wholes[columns[0]]].field;
  }
  return fields;
}

/// The distinct words without digits. Names have many, and a list or a numbering has few.
std::size_t vocabulary_of(const FieldValues& field) {
  std::vector<std::uint32_t> words;
  for (std::size_t at = 0; at < std::min(field.values.size(), kMostRead); ++at) {
    for (std::string_view rest = field.values[at].words(); !rest.empty();) {
      const std::string_view word = text::take_word(rest);
      if (word.find_first_of(text::kDigits) == word.npos) words.push_back(text::hash_of(word));
    }
  }
  text::keep_distinct(words);
  return words.size();
}

double standard_error(std::span<const double> leads) {
  return spread_of(leads).deviation / std::sqrt(static_cast<double>(leads.size()));
}

/// A field and its parts stay or go together: a household shares a surname, and a street is shared
/// by houses, so those keep the given name and the house number in.
class WholeFields {
 public:
  WholeFields(const Schema& schema, const Values& values)
      : schema_(schema), values_(values), wholes_(wholes_of_fields(schema)) {
    for (std::uint32_t field = 0; field < wholes_.size(); ++field) {
      if (values.fields[field].identifying) naming_.push_back(wholes_[field]);
    }
    std::ranges::sort(naming_);
    naming_.erase(std::ranges::unique(naming_).begin(), naming_.end());
  }

  std::uint32_t whole_of(std::uint32_t field) const { return wholes_[field]; }

  /// A customer's orders look just like an order's customers. What a reader would take for the
  /// thing's name is therefore never in doubt, and nor is a column that the user has named.
  std::vector<std::uint32_t> in_doubt(std::span<const std::uint32_t> decisive) const {
    if (naming_.size() < 2) return {};
    const std::vector<std::uint32_t> names = likeliest_names();
    std::vector<std::uint32_t> doubted = naming_;
    const auto is_told = [&](std::uint32_t column) {
      return !schema_.columns[column].column.compare_as.empty() ||
             std::ranges::count(decisive, column) > 0;
    };
    std::erase_if(doubted, [&](std::uint32_t whole) {
      const FieldValues& field = values_.fields[whole];
      const bool is_own_contact = field.meaning >= Meaning::address &&
                                  field.meaning <= Meaning::phone && !is_closed_list(field);
      return std::ranges::count(names, whole) > 0 || is_own_contact || field.is_id ||
             is_name_part(field.meaning) || is_dwelling(field.meaning) ||
             field.meaning == Meaning::birth_date ||
             std::ranges::any_of(schema_.fields[whole].columns, is_told);
    });
    return doubted;
  }

  /// Likely matches may be siblings, as the episodes of a series are, with a few duplicates among
  /// them. Those agree in what tells siblings apart, and siblings never do. So a field stays if the
  /// pairs are either more alike in it than chance, or less.
  bool is_unrelated(std::uint32_t whole, const WordSharers& sharers) const {
    std::vector<double> leads;
    for (std::uint32_t field = 0; field < wholes_.size(); ++field) {
      if (wholes_[field] != whole || !values_.fields[field].identifying) continue;
      if (!are_equal_by_chance(field, sharers.all)) return false;
      add_leads_in(field, sharers.best, leads);
    }
    if (leads.empty() || spread_of(leads).mean > kSignificant * standard_error(leads)) return false;
    // One more pair agrees, so that a few cannot decide.
    leads.push_back(kExact);
    return spread_of(leads).mean + 2 * standard_error(leads) < kLeadOfAName;
  }

  /// Namesakes, and the editions of a work, share rare words too. Their births or years show them,
  /// and then what else they differ in shows nothing.
  bool are_mostly_coeval(std::span<const Pair> pairs) const {
    constexpr double kDaysOfYear = 365;
    double agreeing = 0;
    double all = 0;
    for (std::uint32_t number = 0; number < wholes_.size(); ++number) {
      const FieldValues& field = values_.fields[number];
      if (field.meaning != Meaning::birth_date && field.meaning != Meaning::year) continue;
      const Level least = field.kind == FieldKind::date ? level_of_days(kDaysOfYear) : kOneEdit;
      for (const auto& [a, b] : filled_in(number, pairs)) {
        agreeing += compare_lists(field, a, b) >= least ? 1 : 0;
        ++all;
      }
    }
    // Half of them, less two standard errors.
    return agreeing >= all / 2 - std::sqrt(all);
  }

 private:
  /// What is headed as the name; or else a column of surnames; or else all that could be the name.
  std::vector<std::uint32_t> likeliest_names() const {
    std::vector<std::uint32_t> open = naming_;
    std::erase_if(open, [&](std::uint32_t whole) { return is_closed_list(values_.fields[whole]); });
    const auto heading = [&](std::uint32_t whole) {
      return naming_rank(schema_.fields[whole].name);
    };
    const auto first_that_means = [&](Meaning meaning) {
      return std::ranges::find(open, meaning,
                               [&](auto whole) { return values_.fields[whole].meaning; });
    };
    const auto headed = std::ranges::max_element(open, {}, heading);
    const int rank = headed == open.end() ? 0 : heading(*headed);
    if (rank == 2) return {*headed};
    if (const auto surname = first_that_means(Meaning::surname); surname != open.end())
      return {*surname};
    std::vector<std::uint32_t> names{std::ranges::max(
        naming_, {}, [&](std::uint32_t whole) { return vocabulary_of(values_.fields[whole]); })};
    if (rank == 1) names.push_back(*headed);
    if (const auto person = first_that_means(Meaning::person); person != open.end())
      names.push_back(*person);
    return names;
  }

  using Ends = std::array<std::span<const Entry>, 2>;

  std::vector<Ends> filled_in(std::uint32_t field, std::span<const Pair> pairs) const {
    std::vector<Ends> filled;
    for (const Pair pair : pairs) {
      const Ends ends{values_.entries_of(first_of(pair), field),
                      values_.entries_of(second_of(pair), field)};
      if (!ends[0].empty() && !ends[1].empty()) filled.push_back(ends);
    }
    return filled;
  }

  /// Whether as many of the pairs are equal in the field as of any others.
  bool are_equal_by_chance(std::uint32_t field, std::span<const Pair> pairs) const {
    double records = 0;
    double equal_pairs = 0;
    for (const double count : values_.fields[field].counts) {
      records += count;
      equal_pairs += count * (count - 1);
    }
    const std::vector<Ends> filled = filled_in(field, pairs);
    const double expected =
        static_cast<double>(filled.size()) * equal_pairs / std::max(1.0, records * (records - 1));
    const auto equal = static_cast<double>(
        std::ranges::count_if(filled, [](const Ends& ends) { return ends[0][0] == ends[1][0]; }));
    // A small count of Poisson's has a longer tail than its standard error says.
    return std::abs(equal - expected) <= kSignificant * std::sqrt(expected) + 2;
  }

  /// By how many levels each pair is more alike than its record and another pair's partner are.
  void add_leads_in(std::uint32_t field, std::span<const Pair> pairs,
                    std::vector<double>& leads) const {
    const std::vector<Ends> filled = filled_in(field, pairs);
    Random random(0);
    for (const auto& [own, partner] : filled) {
      const std::span<const Entry> any = filled[random.below(filled.size())][1];
      leads.push_back(compare_lists(values_.fields[field], own, partner) -
                      compare_lists(values_.fields[field], own, any));
    }
  }

  const Schema& schema_;
  const Values& values_;
  Labels wholes_;
  std::vector<std::uint32_t> naming_;  ///< The wholes that have an identifying part.
};

}  // namespace

std::vector<std::uint32_t> incidental_fields(const Schema& schema, const Values& values,
                                             std::span<const std::uint32_t> decisive) {
  const WholeFields fields(schema, values);
  std::vector<std::uint32_t> doubted = fields.in_doubt(decisive);
  if (doubted.empty()) return {};
  const auto is_doubted = [&](std::uint32_t field) {
    return std::ranges::count(doubted, fields.whole_of(field)) > 0;
  };
  std::vector<std::uint32_t> incidental = indices_below(values.fields.size());
  std::vector<bool> trusted(incidental.size());
  for (const std::uint32_t field : incidental) trusted[field] = !is_doubted(field);
  const WordSharers sharers = word_sharers(values, trusted);
  if (!fields.are_mostly_coeval(sharers.best)) return {};
  std::erase_if(doubted, [&](std::uint32_t whole) { return !fields.is_unrelated(whole, sharers); });
  std::erase_if(incidental, std::not_fn(is_doubted));
  return incidental;
}

}  // namespace sameish::matching::records
