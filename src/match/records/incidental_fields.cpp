#include "match/records/incidental_fields.hpp"

#include <algorithm>
#include <cmath>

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

/// Enough to tell a mean level to a tenth, and a large vocabulary from a small one.
constexpr std::size_t kMostRead = 2000;
/// Standard errors. An unrelated field strays so far in about one table of 700.
constexpr double kSignificant = 3;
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

  const Labels& wholes() const { return wholes_; }
  /// Those that have an identifying part, less any whose kind the user has set.
  std::vector<std::uint32_t> guessed_names() const {
    std::vector<std::uint32_t> guessed = naming_;
    std::erase_if(guessed, [&](std::uint32_t whole) {
      return std::ranges::any_of(schema_.fields[whole].columns, [&](std::uint32_t column) {
        return !schema_.columns[column].column.compare_as.empty();
      });
    });
    return guessed;
  }

  /// Without known links, a customer's orders look just like an order's customers. What a reader
  /// would take for the thing's name therefore stays, whatever else the records share.
  std::vector<std::uint32_t> in_doubt() const {
    if (naming_.size() < 2) return {};
    const auto heading = [&](std::uint32_t whole) { return naming_rank(schema_.fields[whole].name); };
    const std::uint32_t headed = std::ranges::max(naming_, {}, heading);
    const std::uint32_t wordiest = std::ranges::max(
        naming_, {}, [&](std::uint32_t whole) { return vocabulary_of(values_.fields[whole]); });
    const auto surnames = std::ranges::count_if(values_.fields, [](const FieldValues& field) {
      return field.identifying && field.meaning == Meaning::surname;
    });
    std::vector<std::uint32_t> doubted = guessed_names();
    std::erase_if(doubted, [&](std::uint32_t whole) {
      const FieldValues& field = values_.fields[whole];
      const bool is_name = (whole == headed && heading(whole) > 0) ||
                           (field.meaning == Meaning::person && surnames == 1);
      return (is_name && !is_closed_list(field)) || (whole == wordiest && heading(headed) < 2) ||
             field.is_id || is_name_part(field.meaning) || is_dwelling(field.meaning) ||
             field.meaning == Meaning::birth_date;
    });
    return doubted;
  }

  /// Likely matches may be lookalikes, so any likeness among them keeps a field. One whose
  /// values all recur, as branches or shops do, tells no lookalikes apart, and stays only if they mostly agree.
  bool is_unrelated(std::uint32_t whole, std::span<const Pair> matches) const {
    const std::vector<std::uint32_t>& counts = values_.fields[whole].counts;
    const bool is_listed = 10 * std::ranges::count(counts, 1U) < std::ssize(counts);
    for (std::uint32_t field = 0; field < wholes_.size(); ++field) {
      if (wholes_[field] != whole || !values_.fields[field].identifying) continue;
      std::vector<double> leads = leads_in(field, matches);
      if (!leads.empty() && !is_listed && bound_on_mean(leads, -1) > 0) return false;
      // One more pair agrees, so that a few cannot decide.
      leads.push_back(kExact);
      if (bound_on_mean(leads, 1) >= kLeadOfAName) return false;
    }
    return true;
  }

 private:
  /// By how many levels each pair is more alike than its record and the next pair's partner are.
  std::vector<double> leads_in(std::uint32_t field, std::span<const Pair> matches) const {
    std::vector<std::array<std::span<const Entry>, 2>> filled;
    for (const Pair pair : matches) {
      const std::array ends{values_.entries_of(first_of(pair), field),
                            values_.entries_of(second_of(pair), field)};
      if (!ends[0].empty() && !ends[1].empty()) filled.push_back(ends);
    }
    std::vector<double> leads;
    for (std::size_t at = 0; at < filled.size(); ++at) {
      const auto [own, partner] = filled[at];
      leads.push_back(compare_lists(values_.fields[field], own, partner) -
                      compare_lists(values_.fields[field], own, filled[(at + 1) % filled.size()][1]));
    }
    return leads;
  }

  static double bound_on_mean(std::span<const double> leads, double side) {
    const auto [mean, deviation] = spread_of(leads);
    return mean + side * kSignificant * deviation / std::sqrt(static_cast<double>(leads.size()));
  }

  const Schema& schema_;
  const Values& values_;
  Labels wholes_;
  std::vector<std::uint32_t> naming_;  ///< The wholes that have an identifying part.
};

/// In the order of a hash, so that the next is of another thing.
std::vector<Pair> numbered_sample(const Values& values, std::span<const Pair> known) {
  std::vector<Pair> pairs;
  pairs.reserve(known.size());
  for (const Pair pair : known)
    pairs.push_back(unordered_pair(values.numbers[first_of(pair)], values.numbers[second_of(pair)]));
  sort_unique(pairs);
  Random(0).shuffle(pairs);
  pairs.resize(std::min(pairs.size(), kMostRead));
  return pairs;
}

}  // namespace

std::vector<std::uint32_t> incidental_fields(const Schema& schema, const Values& values,
                                             std::span<const Pair> known) {
  const WholeFields fields(schema, values);
  std::vector<bool> is_incidental(values.fields.size());
  if (const std::vector<std::uint32_t> doubted = fields.in_doubt(); !doubted.empty()) {
    const auto sharers = word_sharers(values, fields.wholes(), doubted);
    for (std::size_t at = 0; at < doubted.size(); ++at)
      is_incidental[doubted[at]] = fields.is_unrelated(doubted[at], sharers[at]);
  }
  // Known links need no such caution, as long as they leave something to go by.
  if (const std::vector<Pair> sample = numbered_sample(values, known); !sample.empty()) {
    for (const std::uint32_t whole : fields.guessed_names()) {
      if (fields.is_unrelated(whole, sample)) is_incidental[whole] = true;
    }
  }
  std::vector<std::uint32_t> incidental;
  bool has_others = false;
  for (std::uint32_t field = 0; field < is_incidental.size(); ++field) {
    if (is_incidental[fields.wholes()[field]]) {
      incidental.push_back(field);
    } else {
      has_others |= values.fields[field].compared;
    }
  }
  return has_others ? incidental : std::vector<std::uint32_t>();
}

}  // namespace sameish::matching::records
