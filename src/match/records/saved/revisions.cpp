#include "match/records/saved/revisions.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "match/records/saved/packed_row.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::records {
namespace {

/// The n-grams of each cell that is evidence.
using RowGrams = std::vector<std::vector<std::uint32_t>>;

RowGrams grams_of_row(std::string_view cells, const SavedSource& source) {
  RowGrams grams;
  for (const std::uint32_t column : source.columns) {
    const std::string_view cell = take_cell(cells);
    if (column != kNone) grams.push_back(text::gram_hashes(text::plain_text(cell)));
  }
  return grams;
}

/// The share of both cells' n-grams that only one of them has.
double unshared_share(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
  std::vector<std::uint32_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return 1 - 2.0 * static_cast<double>(shared.size()) / static_cast<double>(a.size() + b.size());
}

class RevisionJudge {
 public:
  RevisionJudge(const SavedTables& saved, std::uint32_t source)
      : saved_(saved),
        source_(saved.head.sources[source]),
        spread_(spread_records(saved, source, data::kOthersCompared)) {
    for (const std::uint32_t record : spread_) spread_grams_.push_back(saved_grams(record));
  }

  bool reuses_id(const RevisedRow& row, std::span<const std::uint32_t> neighbours) const {
    const RowGrams given = grams_of_row(row.cells, source_);
    const RowGrams itself = saved_grams(row.record);
    const auto distance = [&](const RowGrams& other) {
      double sum = 0;
      for (std::size_t cell = 0; cell < given.size(); ++cell) {
        if (!given[cell].empty() && !itself[cell].empty())
          sum += unshared_share(given[cell], other[cell]);
      }
      return sum;
    };
    const auto is_other = [&](std::uint32_t record) {
      return saved_.record(record).cluster != saved_.record(row.record).cluster;
    };
    std::vector<double> from_others;
    for (std::size_t at = 0; at < spread_.size(); ++at) {
      if (is_other(spread_[at])) from_others.push_back(distance(spread_grams_[at]));
    }
    for (const std::uint32_t record : neighbours) {
      if (is_other(record)) from_others.push_back(distance(saved_grams(record)));
    }
    constexpr double kHalfACell = 0.5;  // Unrelated rows share a few n-grams by chance.
    return data::reuses_id(distance(itself), from_others, kHalfACell);
  }

 private:
  RowGrams saved_grams(std::uint32_t record) const {
    return grams_of_row(cells_in(saved_.row(record)), source_);
  }

  const SavedTables& saved_;
  const SavedSource& source_;
  std::vector<std::uint32_t> spread_;
  std::vector<RowGrams> spread_grams_;
};

}  // namespace

std::vector<std::uint32_t> spread_records(const SavedTables& saved, std::uint32_t source,
                                          std::size_t most) {
  constexpr std::uint64_t kPrimeStep = 2'654'435'761;
  constexpr std::uint64_t kMostLooks = 4096;
  std::vector<std::uint32_t> found;
  for (std::uint64_t look = 0;
       look < std::min<std::uint64_t>(saved.size(), kMostLooks) && found.size() < most; ++look) {
    const auto record = static_cast<std::uint32_t>(look * kPrimeStep % saved.size());
    if (saved.record(record).source == source) found.push_back(record);
  }
  return found;
}

std::vector<data::Revision> compare_with_saved(const SavedTables& saved, std::uint32_t source,
                                               std::span<const RevisedRow> rows) {
  std::vector<data::Revision> revisions(rows.size(), data::Revision::unchanged);
  const auto is_unchanged = [&](const RevisedRow& row) {
    return row.cells == cells_in(saved.row(row.record));
  };
  if (std::ranges::all_of(rows, is_unchanged)) return revisions;
  // In a sorted export, rows with near ids are alike. A row has to beat those too.
  std::vector<std::uint32_t> by_id = indices_below(rows.size());
  std::ranges::sort(by_id, {}, [&](std::uint32_t row) {
    const std::string_view id = id_in(saved.row(rows[row].record));
    return std::pair(id.size(), id);
  });
  const RevisionJudge judge(saved, source);
  parallel_ranges(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      const RevisedRow& row = rows[by_id[at]];
      if (is_unchanged(row)) continue;
      std::vector<std::uint32_t> neighbours;
      if (at > 0) neighbours.push_back(rows[by_id[at - 1]].record);
      if (at + 1 < rows.size()) neighbours.push_back(rows[by_id[at + 1]].record);
      revisions[by_id[at]] =
          judge.reuses_id(row, neighbours) ? data::Revision::reused_id : data::Revision::changed;
    }
  });
  return revisions;
}

}  // namespace sameish::matching::records
