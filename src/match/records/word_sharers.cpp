#include "match/records/word_sharers.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/parallel.hpp"
#include "match/records/field_profile.hpp"

namespace sameish::matching::records {
namespace {

/// With one duplicate in a hundred records, twenty of these have one.
constexpr std::size_t kMostSampled = 2000;
/// Bounds the time. A word that more records have says little of any two.
constexpr std::size_t kMostHolders = 100;
/// The words must be so rare that one record in e^this would share them with any other by chance.
constexpr double kBeyondChance = 2;

/// The records that have each rare word of a sample of the records.
class WordHolders {
 public:
  WordHolders(const Values& values, std::span<const std::uint32_t> sample)
      : values_(values), words_(values.fields.size()) {
    std::vector<TermTable> numbers(values.fields.size());
    std::uint32_t count = 0;
    for (const std::uint32_t record : sample) {
      for (const auto& [field, value] : values.entries.row(record)) {
        for (const SparseEntry& word : values.fields[field].words.row(value)) {
          if (numbers[field].of(word.column) == 0)
            numbers[field].add(word.column, static_cast<float>(++count));
        }
      }
    }
    parallel_for(words_.size(), [&](std::size_t field) { number_words(field, numbers[field]); });
    std::vector<std::uint32_t> sizes(count + 1);
    for_each_word_held([&](std::uint32_t word, std::uint32_t) { ++sizes[word]; });
    holders_ = group_by_row<std::uint32_t>(sizes.size(), [&](auto add) {
      for_each_word_held([&](std::uint32_t word, std::uint32_t record) {
        if (sizes[word] <= kMostHolders) add(word, record);
      });
    });
  }

  /// What another record shares with one of the sample in one field.
  struct Share {
    std::uint32_t other;
    std::uint32_t field;
    double surprise;  ///< In natural units.
  };

  /// By the other record.
  std::vector<Share> shares_of(std::uint32_t record) const {
    std::vector<Share> shares;
    for (const auto& [field, value] : values_.entries.row(record)) {
      for (const std::uint32_t word : words_[field].row(value)) {
        const auto others = holders_.row(word);
        if (others.size() < 2) continue;
        const double surprise = std::log(values_.size() / static_cast<double>(others.size() - 1));
        for (const std::uint32_t other : others) {
          if (other != record) shares.push_back({other, field, surprise});
        }
      }
    }
    std::ranges::stable_sort(shares, {}, &Share::other);
    return shares;
  }

 private:
  void number_words(std::size_t number, const TermTable& numbers) {
    const FieldValues& field = values_.fields[number];
    // All that have one value of a list share its words, however many those are.
    const bool tells = field.compared && !is_closed_list(field);
    for (std::size_t value = 0; value < field.values.size(); ++value) {
      for (const SparseEntry& word : field.words.row(value)) {
        if (const float own = tells ? numbers.of(word.column) : 0; own > 0)
          words_[number].entries.push_back(static_cast<std::uint32_t>(own));
      }
      words_[number].end_row();
    }
  }

  template <class Visit>
  void for_each_word_held(const Visit& visit) const {
    for (std::uint32_t record = 0; record < values_.size(); ++record) {
      for (const auto& [field, value] : values_.entries.row(record)) {
        for (const std::uint32_t word : words_[field].row(value)) visit(word, record);
      }
    }
  }

  const Values& values_;
  std::vector<SparseRows<std::uint32_t>> words_;  ///< By field and value: those of the sample.
  SparseRows<std::uint32_t> holders_;
};

bool has_group(const Values& values, const Labels& groups, std::uint32_t group,
               std::uint32_t record) {
  return std::ranges::any_of(values.entries.row(record),
                             [&](Entry entry) { return groups[entry.field] == group; });
}

/// kNone if what the best one shares could be chance.
std::uint32_t best_sharer(const Values& values, const Labels& groups, std::uint32_t left_out,
                          std::span<const WordHolders::Share> shares) {
  std::uint32_t best = kNone;
  double most = std::log(values.size()) + kBeyondChance;
  for (std::size_t at = 0; at < shares.size();) {
    const std::uint32_t other = shares[at].other;
    double surprise = 0;
    for (; at < shares.size() && shares[at].other == other; ++at)
      surprise += groups[shares[at].field] == left_out ? 0 : shares[at].surprise;
    if (surprise > most && has_group(values, groups, left_out, other))
      std::tie(best, most) = std::pair(other, surprise);
  }
  return best;
}

}  // namespace

std::vector<std::vector<Pair>> word_sharers(const Values& values, const Labels& groups,
                                            std::span<const std::uint32_t> left_out) {
  // The records are in the order of a hash.
  std::vector<std::uint32_t> sample;
  for (std::size_t record = 0; record < values.size(); record += values.size() / kMostSampled + 1)
    sample.push_back(static_cast<std::uint32_t>(record));
  const WordHolders holders(values, sample);
  std::vector<std::vector<Pair>> pairs(left_out.size(), std::vector<Pair>(sample.size()));
  parallel_ranges(sample.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      const std::vector<WordHolders::Share> shares = holders.shares_of(sample[at]);
      for (std::size_t turn = 0; turn < left_out.size(); ++turn) {
        const bool has_it = has_group(values, groups, left_out[turn], sample[at]);
        pairs[turn][at] = make_pair_key(
            sample[at], has_it ? best_sharer(values, groups, left_out[turn], shares) : kNone);
      }
    }
  });
  for (std::vector<Pair>& own : pairs)
    std::erase_if(own, [](Pair pair) { return second_of(pair) == kNone; });
  return pairs;
}

}  // namespace sameish::matching::records
