#include "match/records/saved/finder.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "match/records/explanation.hpp"
#include "match/records/saved/index_search.hpp"

namespace sameish::matching::records {
namespace {

/// As in a whole run of one table, for each search.
constexpr std::size_t kFewestNeighbours = 10;
/// A name alone is looked up with this many times the postings of a whole row, at most.
constexpr double kMostBreadth = 32;

/// A query with few fields has few rare terms, and many records that share them.
std::size_t breadth_for(const Values& query, const SearchPlan& plan) {
  double usual = 0;
  for (const std::uint32_t field : plan.fields) usual += query.fields[field].fill;
  const double given = std::max<double>(1, static_cast<double>(query.entries.row(0).size()));
  return static_cast<std::size_t>(std::clamp(std::pow(usual / given, 2), 1.0, kMostBreadth));
}

struct Weighed {
  double log_odds = 0;
  float likeness = 0;
  std::uint32_t record = 0;
  std::uint32_t cluster = 0;
  Pair places = 0;
};

/// Each thing claims the query with the odds of its best record, and "none" with 1.
std::vector<float> shares_of(std::span<const Weighed> ranked) {
  std::map<std::uint32_t, double> claims;
  for (const Weighed& one : ranked) claims.try_emplace(one.cluster, std::exp(one.log_odds));
  std::vector<float> shares;
  for (const Weighed& one : ranked) {
    double others = 1;
    for (const auto& [cluster, odds] : claims) others += cluster == one.cluster ? 0 : odds;
    shares.push_back(static_cast<float>(1 / (1 + others * std::exp(-one.log_odds))));
  }
  return shares;
}

}  // namespace

Finder::Finder(const SavedTables& saved) : saved_(saved) {
  const SavedHead& head = saved_.head;
  const auto count = static_cast<std::uint32_t>(head.sources.size());
  usual_sources_ = head.reference ? std::vector{*head.reference} : indices_below(count);

  // What a match looks like was learned across sources, where there are several.
  Prepared layout;
  const Schema& schema = head.model.schema;
  layout.values.sources = indices_below(head.populations());
  layout.pooled = is_pooled(head.populations());
  for (std::uint32_t source = 0; source < count; ++source) {
    askers_.push_back(std::ranges::max(indices_below(count), {}, [&](std::uint32_t other) {
      const auto [a, b] = std::minmax({schema.population_of(source), schema.population_of(other)});
      const Mixture& mixture = head.model.mixtures[layout.block_of(a, b)];
      return std::tuple(!mixture.discounts.empty(), a != b, mixture.matches.size);
    }));
  }
}

std::vector<FoundRecord> Finder::find(std::span<const Cell> cells,
                                      std::span<const std::uint32_t> sources, std::size_t top,
                                      FunctionRef<bool(std::uint32_t)> wanted) const {
  const OnThisThread alone;
  std::vector<std::uint32_t> askers = select(askers_, sources);
  sort_records(askers);
  std::vector<GivenRow> copies;
  copies.reserve(askers.size());
  for (const std::uint32_t asker : askers) copies.push_back({.source = asker, .cells = cells});
  const Batch batch(saved_, std::move(copies));
  WorkingSet set(batch);
  set.lay_out({batch.given()[0]}, true);
  const Prepared& prepared = set.prepared();

  std::vector<std::uint32_t> records = batch.given();
  std::vector<Pair> pairs;
  const std::size_t breadth = breadth_for(prepared.values, saved_.head.plan);
  Labels populations;
  for (const std::uint32_t source : sources)
    populations.push_back(prepared.schema.population_of(source));
  sort_records(populations);
  for (const std::uint32_t record :
       IndexSearch(batch, set).nearest(populations, std::max(top, kFewestNeighbours), breadth)) {
    const std::uint32_t source = saved_.record(record).source;
    if (std::ranges::count(sources, source) == 0 || !wanted(record)) continue;
    const auto copy = std::ranges::find(askers, askers_[source]) - askers.begin();
    pairs.push_back(make_pair_key(record, batch.given()[copy]));
    records.push_back(record);
  }
  if (pairs.empty()) return {};
  set.lay_out(std::move(records), true);
  const std::unique_ptr<const PairScorer> scorer = set.score(pairs, ignore_progress);

  std::vector<Weighed> ranked;
  for (const Pair pair : pairs) {
    const Pair places = unordered_pair(set.place_of(first_of(pair)), set.place_of(second_of(pair)));
    const auto [a, b] = std::pair(first_of(places), second_of(places));
    const Constraint constraint = constraint_on(prepared.constraints, prepared.values, a, b);
    if (constraint == Constraint::cannot_link) continue;
    // Few of the saved records may have had a partner, but one who asks expects to find one.
    const double prior = saved_.head.model.mixtures[prepared.block_of(a, b)].log_prior;
    const double raise = std::max(0.0, -std::log(saved_.size()) - prior);
    ranked.push_back({constrained(constraint, scorer->score(a, b).log_odds) + raise,
                      record_likeness(prepared.values, a, b), first_of(pair),
                      saved_.record(first_of(pair)).cluster, places});
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const Weighed& one) {
    return std::pair(one.log_odds, one.likeness);
  });
  const std::vector<float> shares = shares_of(ranked);
  std::vector<std::uint32_t> order = indices_below(ranked.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t at) { return shares[at]; });
  order.resize(std::min(top, order.size()));
  const Explainer explainer(*scorer);
  std::vector<FoundRecord> found;
  found.reserve(order.size());
  for (const std::uint32_t at : order) {
    const Pair places = ranked[at].places;
    found.push_back(
        {ranked[at].record, shares[at], explainer.reason(first_of(places), second_of(places))});
  }
  return found;
}

}  // namespace sameish::matching::records
