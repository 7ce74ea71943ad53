#include "match/records/word_sharers.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "match/records/field_profile.hpp"
#include "search/term_search.hpp"

namespace sameish::matching::records {
namespace {

/// With one duplicate in a hundred records, twenty of these have one.
constexpr std::size_t kMostSampled = 2000;
/// Bounds the time. A word that more records have says little of any two.
constexpr std::size_t kMostWordHolders = 100;
/// Records: enough to tell a mean level to a half. Later ones are ever less likely to be matches.
constexpr std::size_t kMostSharers = 200;
constexpr std::size_t kMostPartners = 24;  ///< Of a record: the episodes of a season.
/// About so many pairs of the sample may share enough by chance. In a few dozen records it is far
/// fewer, since no word seems rarer there than one in all.
constexpr double kPairsByChance = 10;

/// Of each value: the words that a few other records have. The product of two rows is the log of
/// how unlikely they are to share as much by chance.
SparseMatrix shared_rare_words(const Values& values, std::uint32_t number) {
  const FieldValues& field = values.fields[number];
  std::vector<float> records(field.values.size());
  for (const Entry entry : values.entries.entries) {
    if (entry.field == number) ++records[entry.value];
  }
  TermTable holders;
  for (std::size_t value = 0; value < records.size(); ++value) {
    for (const SparseEntry& word : field.words.row(value)) holders.add(word.column, records[value]);
  }
  SparseMatrix rows;
  for (std::size_t value = 0; value < records.size(); ++value) {
    for (const SparseEntry& word : field.words.row(value)) {
      const float others = holders.of(word.column) - 1;
      if (others > 0 && others < kMostWordHolders) {
        rows.entries.push_back({word.column + number,
                                std::sqrt(std::log(static_cast<float>(values.size()) / others))});
      }
    }
    rows.end_row();
  }
  return rows;
}

}  // namespace

WordSharers word_sharers(const Values& values, const std::vector<bool>& trusted) {
  std::vector<SparseMatrix> words(values.fields.size());
  parallel_for(words.size(), [&](std::size_t field) {
    // All that have one value of a list share its words, however many those are.
    if (trusted[field] && values.fields[field].compared && !is_closed_list(values.fields[field]))
      words[field] = shared_rare_words(values, static_cast<std::uint32_t>(field));
  });
  const auto words_of = [&](std::uint32_t record, std::vector<SparseEntry>& row) {
    for (const auto& [field, value] : values.entries.row(record)) {
      if (value < words[field].rows())
        std::ranges::copy(words[field].row(value), std::back_inserter(row));
    }
    std::ranges::sort(row, {}, &SparseEntry::column);
    row.erase(std::ranges::unique(row, {}, &SparseEntry::column).begin(), row.end());
    return std::span<const SparseEntry>(row);
  };
  // The records are in the order of a hash.
  std::vector<std::uint32_t> sample;
  for (std::size_t record = 0; record < values.size(); record += values.size() / kMostSampled + 1)
    sample.push_back(static_cast<std::uint32_t>(record));
  const SparseRows<SparseEntry> best = search::best_by_streamed_terms(
      words_of, sample, indices_below(values.size()), {kMostPartners, 4 * kMostWordHolders});

  // Equal values that are too common to search by add to the surprise.
  const auto surprise_at_common = [&](std::uint32_t a, std::uint32_t b) {
    double surprise = 0;
    for (const auto& [field, value] : values.entries.row(a)) {
      if (trusted[field] && values.fields[field].compared &&
          (value >= words[field].rows() || words[field].row(value).empty()) &&
          std::ranges::binary_search(values.entries.row(b), Entry{field, value}))
        surprise +=
            std::log(values.size() / static_cast<double>(values.fields[field].counts[value]));
    }
    return surprise;
  };
  const double least =
      std::log(values.size() * static_cast<double>(sample.size()) / kPairsByChance);
  WordSharers sharers;
  std::vector<std::pair<double, Pair>> surest;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    std::vector<std::pair<double, Pair>> own;
    for (const auto& [other, at_rare] : best.row(at))
      own.emplace_back(at_rare + surprise_at_common(sample[at], other),
                       unordered_pair(sample[at], other));
    if (own.empty() || std::ranges::max(own).first <= least) continue;
    const double most = surest.emplace_back(std::ranges::max(own)).first;
    for (const auto& [surprise, pair] : own) {
      if (2 * surprise > most) sharers.all.push_back(pair);
    }
  }
  std::ranges::sort(surest, std::greater());
  for (std::size_t at = 0; at < std::min(surest.size(), kMostSharers); ++at)
    sharers.best.push_back(surest[at].second);
  sort_unique(sharers.best);
  sort_unique(sharers.all);
  return sharers;
}

}  // namespace sameish::matching::records
