#include "match/records/counterparts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/disjoint_sets.hpp"
#include "match/records/levels.hpp"
#include "match/records/normal_form.hpp"
#include "match/records/parts.hpp"
#include "search/term_search.hpp"
#include "text/grams.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::records {
namespace {

/// Of each source. Enough to hold some hundred true pairs of sources with millions of records.
constexpr std::size_t kRecordsRead = 50'000;
constexpr std::size_t kQueries = 2000;
/// The share of the queries, those with the closest neighbours, that are taken for matches.
constexpr double kClosestShare = 0.25;
/// How much more alike two columns must be in close records than in others, from 0 to 1.
constexpr double kLeastGain = 0.05;

struct ReadCell {
  std::uint32_t column;
  double number;
  std::vector<std::uint32_t> grams;
};

/// Cells as each column alone would have them read.
std::vector<ReadCell> read_cells(std::span<const Cell> cells, std::span<const ColumnFormat> columns,
                                 bool romanises) {
  std::vector<ReadCell> result;
  const auto read = [&](Cell cell) {
    const ColumnFormat& format = columns[cell.column];
    if (format.kind == FieldKind::row_number || is_compared_by_parts(format.meaning)) return;
    const Field alone{{}, format.kind, {}, false, false, format.meaning, romanises};
    if (const auto value = read_value(cell.text, format, alone))
      result.push_back({cell.column, value->number, text::gram_hashes(value->words())});
  };
  for (const Cell cell : cells) for_each_part(cell, columns, read);
  return result;
}

double likeness(const ReadCell& a, const ReadCell& b, std::span<const ColumnFormat> columns) {
  const bool is_date = columns[a.column].kind == FieldKind::date;
  if (columns[a.column].meaning == Meaning::year || columns[b.column].meaning == Meaning::year) {
    const auto year_of = [&](const ReadCell& cell) {
      constexpr double kDaysInYear = 365.25;
      return columns[cell.column].kind == FieldKind::date ? 1969.5 + cell.number / kDaysInYear
                                                          : cell.number;
    };
    const double gap = std::abs(year_of(a) - year_of(b));
    if (!std::isnan(gap)) return level_of_years(gap) / double{kOneEdit};
  }
  if (!std::isnan(a.number + b.number) && is_date == (columns[b.column].kind == FieldKind::date)) {
    const double gap = std::abs(a.number - b.number);
    if (gap == 0) return 1;
    const double size = std::max(std::abs(a.number), std::abs(b.number));
    return (is_date ? level_of_days(gap) : level_of_gap(gap / size)) / double{kExact};
  }
  std::vector<std::uint32_t> shared;
  std::ranges::set_intersection(a.grams, b.grams, std::back_inserter(shared));
  return 2 * static_cast<double>(shared.size()) /
         static_cast<double>(a.grams.size() + b.grams.size());
}

class Sample {
 public:
  Sample(const Records& records, std::span<const ColumnFormat> columns,
         std::span<const std::uint32_t> order)
      : records_(records), columns_(columns) {
    for (const std::uint32_t record : order) {
      auto& rows = by_source_[records.sources[record]];
      if (rows.size() == kRecordsRead) continue;
      rows.push_back(static_cast<std::uint32_t>(read_.size()));
      read_.push_back(record);
    }
    terms_ = build_rows(read_.size(), [&](std::size_t row, std::vector<SparseEntry>& entries) {
      for (const ReadCell& cell : cells_of(static_cast<std::uint32_t>(row))) {
        for (const std::uint32_t gram : cell.grams) entries.push_back({gram, 1});
      }
    });
    combine_repeats(terms_);
    search::weigh_by_rarity(terms_, 128);
  }

  /// For pairs of columns, how much more alike they are in close records than in others.
  std::map<Pair, double> gains() const {
    // With many sources, each is held against the first few, which ties all together.
    constexpr std::size_t kPartners = 6;
    std::map<Pair, double> result;
    std::size_t partners = 0;
    for (auto a = by_source_.begin(); a != by_source_.end() && partners++ < kPartners; ++a) {
      for (auto b = std::next(a); b != by_source_.end(); ++b)
        add_gains(closest_pairs(a->second, b->second), result);
    }
    return result;
  }

 private:
  std::vector<ReadCell> cells_of(std::uint32_t row) const {
    return read_cells(records_.cells.row(read_[row]), columns_, true);
  }

  std::vector<Pair> closest_pairs(std::span<const std::uint32_t> queries,
                                  std::span<const std::uint32_t> items) const {
    if (queries.size() > items.size()) std::swap(queries, items);
    queries = queries.first(std::min(queries.size(), kQueries));
    const auto found = search::best_by_terms(terms_, queries, terms_, items, {1, 2000});
    std::vector<std::pair<float, Pair>> ranked;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      for (const std::uint32_t item : found.row(i)) {
        ranked.emplace_back(-search::overlap_of(terms_.row(queries[i]), terms_.row(item)).product,
                            make_pair_key(queries[i], item));
      }
    }
    std::ranges::sort(ranked);
    const auto wanted =
        static_cast<std::size_t>(kClosestShare * static_cast<double>(ranked.size()));
    ranked.resize(std::min(ranked.size(), std::max<std::size_t>(wanted, 20)));
    std::vector<Pair> pairs;
    pairs.reserve(ranked.size());
    for (const auto& entry : ranked) pairs.push_back(entry.second);
    std::ranges::sort(pairs);
    return pairs;
  }

  void add_gains(std::span<const Pair> pairs, std::map<Pair, double>& gains) const {
    struct Means {
      std::array<double, 2> sum{};
      std::array<double, 2> count{};
    };
    std::map<Pair, Means> means;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto first = cells_of(first_of(pairs[i]));
      // The partner of the next pair serves as a non-match.
      for (std::size_t shift = 0; shift < std::min<std::size_t>(2, pairs.size()); ++shift) {
        for (const ReadCell& b : cells_of(second_of(pairs[(i + shift) % pairs.size()]))) {
          for (const ReadCell& a : first) {
            Means& entry = means[make_pair_key(a.column, b.column)];
            entry.sum[shift] += likeness(a, b, columns_);
            ++entry.count[shift];
          }
        }
      }
    }
    // Columns that are seldom filled together count for less.
    const double doubt = 1 + static_cast<double>(pairs.size()) / 50;
    for (const auto& [columns, entry] : means) {
      const double by_chance = entry.sum[1] / std::max(entry.count[1], 1.0);
      gains[columns] = (entry.sum[0] - by_chance * entry.count[0]) / (entry.count[0] + doubt);
    }
  }

  const Records& records_;
  std::span<const ColumnFormat> columns_;
  std::vector<std::uint32_t> read_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_source_;
  SparseMatrix terms_;
};

/// Pairs of columns of one source that hold the same thing: they are equal wherever both are
/// filled, as a whole name's surname and a column of surnames are; or they have one meaning, and
/// stand in for each other.
std::vector<Pair> repeated_columns(const Records& records, std::span<const ColumnFormat> columns,
                                   std::span<const std::uint32_t> order) {
  constexpr std::size_t kRowsRead = 500;
  constexpr std::size_t kWidestRow = 64;
  struct Tally {
    double both = 0;
    double equal = 0;
  };
  std::map<Pair, Tally> tallies;
  std::vector<double> filled(columns.size());
  std::vector<std::set<std::vector<std::uint32_t>>> distinct(columns.size());
  for (std::size_t at = 0; at < order.size(); at += order.size() / kRowsRead + 1) {
    auto cells = read_cells(records.cells.row(order[at]), columns, false);
    cells.resize(std::min(cells.size(), kWidestRow));
    for (const ReadCell& a : cells) {
      ++filled[a.column];
      if (distinct[a.column].size() < 3) distinct[a.column].insert(a.grams);
      for (const ReadCell& b : cells) {
        if (a.column >= b.column || columns[a.column].kind != columns[b.column].kind) continue;
        Tally& tally = tallies[make_pair_key(a.column, b.column)];
        ++tally.both;
        tally.equal += a.grams == b.grams ? 1 : 0;
      }
    }
  }
  std::vector<Pair> pairs;
  for (std::uint32_t a = 0; a < columns.size(); ++a) {
    for (std::uint32_t b = a + 1; b < columns.size(); ++b) {
      if (columns[a].column.source != columns[b].column.source) continue;
      // Two whole names repeat each other if their surnames do.
      const auto read_as = [&](std::uint32_t column) {
        const Meaning own = columns[column].meaning;
        if (!is_compared_by_parts(own)) return column;
        return static_cast<std::uint32_t>(columns[column].first_part + parts_of(own).size() - 1);
      };
      const auto tally = tallies.find(make_pair_key(read_as(a), read_as(b)));
      const auto [both, equal] = tally == tallies.end() ? Tally() : tally->second;
      const Meaning meaning = columns[a].meaning;
      const bool are_alike = meaning == columns[b].meaning && has_one_role(meaning);
      const auto [fewer, more] = std::minmax(filled[read_as(a)], filled[read_as(b)]);
      const bool are_copies = distinct[a].size() > 2 && equal == more;
      if (are_copies || (are_alike && (2 * equal > both || meaning == Meaning::email ||
                                       meaning == Meaning::phone || 4 * both <= fewer)))
        pairs.push_back(make_pair_key(a, b));
    }
  }
  return pairs;
}

/// Sets of columns. Those of one source join only where they repeat each other.
class ColumnSets {
 public:
  explicit ColumnSets(std::span<const ColumnFormat> columns) : sets_(columns.size()) {
    for (const ColumnFormat& format : columns) sources_.push_back({format.column.source});
  }

  void join(std::uint32_t a, std::uint32_t b, bool repeats = false) {
    std::set<std::uint32_t> both = sources_of(a);
    for (const std::uint32_t source : sources_of(b)) {
      if (!both.insert(source).second && !repeats) return;
    }
    sets_.join(a, b);
    sources_[sets_.find(a)] = std::move(both);
  }
  const std::set<std::uint32_t>& sources_of(std::uint32_t column) {
    return sources_[sets_.find(column)];
  }
  Labels labels() { return sets_.labels(); }

 private:
  DisjointSets sets_;
  std::vector<std::set<std::uint32_t>> sources_;
};

}  // namespace

Labels find_counterparts(const Records& records, std::span<const ColumnFormat> columns,
                         std::span<const std::uint32_t> order) {
  ColumnSets sets(columns);
  for (const Pair pair : repeated_columns(records, columns, order))
    sets.join(first_of(pair), second_of(pair), true);
  std::map<std::string, std::uint32_t> named;
  std::set<std::uint32_t> sources;
  std::vector<std::uint32_t> compared;
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    if (columns[column].kind == FieldKind::row_number) continue;
    compared.push_back(column);
    sources.insert(columns[column].column.source);
    const std::string name = text::without_spaces(text::plain_text(columns[column].column.name));
    if (!name.empty()) sets.join(named.try_emplace(name, column).first->second, column);
  }
  std::map<Meaning, std::uint32_t> meant;
  for (const std::uint32_t column : compared) {
    if (const Meaning meaning = columns[column].meaning; has_one_role(meaning))
      sets.join(meant.try_emplace(meaning, column).first->second, column);
  }
  std::set<std::uint32_t> lacking;
  for (const std::uint32_t column : compared) {
    if (!is_compared_by_parts(columns[column].meaning) &&
        sets.sources_of(column).size() < sources.size())
      lacking.insert(columns[column].column.source);
  }
  if (lacking.size() < 2) return sets.labels();

  std::vector<std::pair<double, Pair>> ranked;
  for (const auto& [pair, gain] : Sample(records, columns, order).gains()) {
    if (gain >= kLeastGain) ranked.emplace_back(-gain, pair);
  }
  std::ranges::sort(ranked);
  for (const auto& [loss, pair] : ranked) {
    // A part repeats its whole, so it meets only a column that could be such a part.
    const ColumnFormat& a = columns[first_of(pair)];
    const ColumnFormat& b = columns[second_of(pair)];
    const bool are_other =
        a.meaning != b.meaning && has_one_role(a.meaning) && has_one_role(b.meaning);
    if (!((a.is_part || b.is_part) && are_other)) sets.join(first_of(pair), second_of(pair));
  }
  return sets.labels();
}

}  // namespace sameish::matching::records
