// From records to compared pairs.
#include <algorithm>

#include "match/records/crowds.hpp"
#include "match/records/pilot.hpp"
#include "match/records/prepared.hpp"

namespace sameish::matching::records {
namespace {

/// Records with a field. Fewer are not worth the memory of remembering their comparisons.
constexpr double kFewestToRemember = 5000;

/// Those by conjunctions come first, so that their index is gone before another is built.
std::vector<Lookup> all_lookups(const Prepared& prepared, const SearchPlan& plan) {
  std::vector<std::uint32_t> searches = indices_below(plan.searches());
  std::swap(searches[kByRecord], searches[kByConjunction]);
  std::vector<Lookup> lookups;
  for (const std::size_t search : searches) {
    for (const Block& block : prepared.blocks) {
      if (prepared.pooled ? block.across : block.all_pairs == 0) continue;
      const std::size_t k = neighbours_wanted(prepared.sources.size(), block.across);
      lookups.push_back({search, block.first, block.second, k});
      if (block.across) lookups.push_back({search, block.second, block.first, k});
    }
  }
  return lookups;
}

/// For searches that keep all that they find.
void require_memory_for(std::span<const Lookup> lookups, const Values& values) {
  /// With its comparisons, scores and links, less what two searches both find; and a record's
  /// n-grams for each of its values. Both are rounded down from the peaks on the evaluation sets.
  constexpr std::size_t kBytesPerFind = 36;
  constexpr std::size_t kBytesPerEntry = 48;
  std::size_t finds = 0;
  for (const Lookup& lookup : lookups) {
    finds += lookup.queries.size() *
             std::min<std::size_t>(effort_of(lookup.search, lookup.k).k, lookup.items.size());
  }
  require_memory(finds * kBytesPerFind + values.entries.entries.size() * kBytesPerEntry,
                 "Give `memory`, to match tables in parts. On a large table, "
                 "`top` and `thorough` take more");
}

void find_pairs(Prepared& prepared, const Effort& effort, const OnProgress& progress) {
  Values& values = prepared.values;
  Searches searches(values, plan_searches(values), prepared.pooled);
  Screen screen{all_lookups(prepared, searches.plan()), {}, {}};
  std::optional<Screen> learned;
  if (effort.screens)
    learned = run_pilot(prepared, searches, screen.lookups, effort.pilot_records, progress);
  if (learned) {
    screen = std::move(*learned);
  } else {
    require_memory_for(screen.lookups, values);
    values.record_grams = record_grams_of(values, values.gram_rarity);
  }
  std::vector<Pair> candidates = searches.pairs_of(screen.lookups, progress);
  if (screen.sieve) screen.sieve->sift(candidates, screen.least_weight);
  fill_blocks(prepared, candidates, screen.pairs, screen.weights);
}

}  // namespace

Prepared prepare(Records records, Schema schema, const Guidance& guidance, const Effort& effort,
                 const OnProgress& progress) {
  Prepared prepared;
  prepared.schema = std::move(schema);
  prepared.values = read_values(std::exchange(records, {}), prepared.schema);
  progress(0, 0);
  add_terms(prepared.schema, guidance, prepared.values);
  progress(0, 0);
  prepared.codes = find_inner_codes(prepared.values);
  const TermTable code_counts = count_inner_codes(prepared.codes);
  put_rarest_first(prepared.codes, [&](std::uint32_t code) { return code_counts.of(code); });
  prepared.constraints = read_constraints(guidance, prepared.schema, prepared.values);
  prepared.duplicates = guidance.duplicates;
  prepared.reference = guidance.reference;
  const std::vector<std::uint32_t>& sources = prepared.values.sources;
  std::vector<std::uint32_t> whole_sizes(
      prepared.schema.populations_among(effort.whole_sizes.size()));
  for (std::uint32_t source = 0; source < effort.whole_sizes.size(); ++source)
    whole_sizes[prepared.schema.population_of(source)] += effort.whole_sizes[source];
  if (effort.whole_sizes.empty()) whole_sizes.clear();
  lay_out_blocks(
      prepared, std::max<std::size_t>(sources.empty() ? 0 : sources.back() + 1, whole_sizes.size()),
      whole_sizes);
  if (std::ranges::none_of(prepared.values.fields, &FieldValues::identifying)) return prepared;
  for (FieldValues& field : prepared.values.fields) {
    if (field.compared && field.values.size() <= LevelMemo::kMostValues &&
        field.fill * prepared.values.size() >= kFewestToRemember)
      field.levels.open();
  }
  find_pairs(prepared, effort, progress);
  // Only rivals in other sources, and what known links teach, go by the likeness of every pair.
  const bool with_likeness = effort.with_likeness || prepared.sources.size() > 1 ||
                             guidance.known.size() + guidance.rejected.size() > 0;
  compare_blocks(prepared, with_likeness, progress);
  prepared.weights = record_weights(prepared);
  return prepared;
}

}  // namespace sameish::matching::records
