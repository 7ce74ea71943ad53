#include "match/records/saved/drift.hpp"

#include <cmath>

#include "core/statistics.hpp"

namespace sameish::matching::records {
namespace {

/// A share must move this far. Random parts of the tables that we measure stay well within it.
constexpr double kLeastDrift = 0.3;
/// And by this many standard errors, of at least this many cells.
constexpr double kLeastDriftErrors = 4;
constexpr double kFewestDriftCells = 10;
/// Enough of a source's rows to know a share to a hundredth. They are in the order of a hash.
constexpr std::uint32_t kRowsForStatistics = 10'000;

using IsUnseen = FunctionRef<bool(std::uint32_t)>;

/// `statistics` has the bounds. Returns how many cells are filled.
double tally_statistics(const Values& values, Stretch rows, std::uint32_t number,
                        IsUnseen value_is_unseen, IsUnseen term_is_unseen,
                        ColumnStatistics& statistics) {
  const FieldValues& field = values.fields[number];
  ColumnStatistics counts;
  for (std::uint32_t record = rows.begin; record < rows.end; ++record) {
    const auto entries = values.entries_of(record, number);
    if (entries.empty()) continue;
    ++counts.filled;
    const std::uint32_t value = entries[0].value;
    if (is_quantity(field.kind)) {
      const double amount = field.values[value].number;
      counts.unreadable += std::isnan(amount) ? 1 : 0;
      // New rows are expected to have later dates.
      const bool is_outside = amount < statistics.low || amount > statistics.high;
      counts.outside += field.kind != FieldKind::date && is_outside ? 1 : 0;
      continue;
    }
    counts.unseen += field.kind == FieldKind::text && value_is_unseen(value) ? 1 : 0;
    const auto terms = (keeps_grams(field.kind) ? field.grams : field.words).row(value);
    const auto unseen = std::ranges::count_if(terms, term_is_unseen, &SparseEntry::column);
    counts.foreign += 2 * unseen > std::ssize(terms) ? 1 : 0;
  }
  for (const auto share : {&ColumnStatistics::unreadable, &ColumnStatistics::unseen,
                           &ColumnStatistics::foreign, &ColumnStatistics::outside})
    statistics.*share = counts.*share / std::max(1.0, counts.filled);
  statistics.filled = counts.filled / std::max(1U, rows.size());
  return counts.filled;
}

bool has_drifted(double fitted, double now, double cells) {
  // A share of 0 or 1 was measured too, and is no certainty.
  const double share = std::clamp(fitted, 0.05, 0.95);
  return cells >= kFewestDriftCells && now - fitted >= kLeastDrift &&
         now - fitted >= kLeastDriftErrors * std::sqrt(share * (1 - share) / cells);
}

}  // namespace

std::vector<ColumnStatistics> fitted_statistics(const Prepared& prepared, const Labels& clusters) {
  const Values& values = prepared.values;
  constexpr std::uint32_t kSeveral = kNone - 1;
  std::vector<Labels> holders;  // Of each value: its one cluster.
  holders.reserve(values.fields.size());
  for (const FieldValues& field : values.fields) holders.emplace_back(field.values.size(), kNone);
  for (std::uint32_t record = 0; record < values.size(); ++record) {
    for (const auto& [field, value] : values.entries.row(record)) {
      std::uint32_t& holder = holders[field][value];
      holder = holder == kNone || holder == clusters[record] ? clusters[record] : kSeveral;
    }
  }
  std::vector<ColumnStatistics> all;
  for (const ColumnFormat& format : prepared.schema.columns) {
    ColumnStatistics& statistics = all.emplace_back();
    const FieldValues& field = values.fields[format.field];
    if (!field.compared) continue;
    Stretch rows = prepared.sources[prepared.schema.population_of(format.column.source)];
    rows.end = std::min(rows.end, rows.begin + kRowsForStatistics);
    std::vector<double> amounts;
    for (std::uint32_t record = rows.begin; record < rows.end; ++record) {
      for (const Entry entry : values.entries_of(record, format.field)) {
        if (!std::isnan(values.value(entry).number)) amounts.push_back(values.value(entry).number);
      }
    }
    std::ranges::sort(amounts);
    if (!amounts.empty()) {
      statistics.low = quantile(amounts, 0.01);
      statistics.high = quantile(amounts, 0.99);
    }
    const TermRarity& rarity = keeps_grams(field.kind) ? field.gram_rarity : field.word_rarity;
    tally_statistics(
        values, rows, format.field,
        [&](std::uint32_t value) { return holders[format.field][value] != kSeveral; },
        [&](std::uint32_t term) { return rarity(term) >= rarity.of_one_row; }, statistics);
  }
  return all;
}

std::vector<Drift> find_drift(const WorkingSet& set, const SavedTables& saved) {
  const Values& values = set.prepared().values;
  const Model& model = saved.head.model;
  std::vector<bool> has_rows(saved.head.sources.size());
  for (const std::uint32_t record : set.records()) has_rows[set.batch().source_of(record)] = true;

  std::vector<Drift> drifts;
  for (std::uint32_t column = 0; column < model.schema.columns.size(); ++column) {
    const ColumnFormat& format = model.schema.columns[column];
    const FieldValues& field = values.fields[format.field];
    const auto own =
        std::ranges::equal_range(values.sources, model.schema.population_of(format.column.source));
    const Stretch rows{static_cast<std::uint32_t>(own.begin() - values.sources.begin()),
                       static_cast<std::uint32_t>(own.end() - values.sources.begin())};
    if (!field.compared || field.is_id || format.is_part || !has_rows[format.column.source] ||
        rows.size() < kFewestDriftCells)
      continue;
    const auto value_is_unseen = [&](std::uint32_t value) {
      const std::uint32_t hash = text::hash_of(field.values[value].tight());
      for (std::size_t block = 0; block < model.mixtures.size(); ++block) {
        if (saved.things.of(key_of_thing(block, format.field, hash, false)) > 0) return false;
      }
      return saved.things.size() > 2;  // A model with nothing to compare has counted nothing.
    };
    const StoredTerms& terms = (keeps_grams(field.kind) ? saved.grams : saved.words)[format.field];
    const ColumnStatistics& fitted = saved.head.statistics[column];
    ColumnStatistics now = fitted;
    const double cells = tally_statistics(
        values, rows, format.field, value_is_unseen,
        [&](std::uint32_t term) { return terms.of(term) == 0; }, now);

    Drift greatest;
    const auto offer = [&](std::string_view symptom, double before, double after, double count) {
      if (has_drifted(before, after, count) && after - before > greatest.now - greatest.fitted)
        greatest = {column, symptom, before, after};
    };
    offer("are empty", 1 - fitted.filled, 1 - now.filled, rows.size());
    offer(field.kind == FieldKind::date ? "are no dates" : "are no numbers", fitted.unreadable,
          now.unreadable, cells);
    offer("lie outside the usual range", fitted.outside, now.outside, cells);
    offer("are spelled unlike any other", fitted.foreign, now.foreign, cells);
    offer("are not seen elsewhere", fitted.unseen, now.unseen, cells);
    if (!greatest.symptom.empty()) drifts.push_back(greatest);
  }
  return drifts;
}

}  // namespace sameish::matching::records
