#include "match/records/saved/teaching.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "match/records/saved/whole_set.hpp"

namespace sameish::matching::records {
namespace {

/// The finest clusters that divide none of `a` and none of `b`.
Labels joined(const Labels& a, const Labels& b) {
  DisjointSets sets(a.size());
  for (const Labels* labels : {&a, &b}) {
    Labels firsts(a.size(), kNone);
    for (std::uint32_t item = 0; item < a.size(); ++item) {
      std::uint32_t& first = firsts[(*labels)[item]];
      sets.join(first = std::min(first, item), item);
    }
  }
  return sets.labels();
}

}  // namespace

std::vector<bool> in_other_company(const Labels& a, const Labels& b) {
  const auto divided = [](const Labels& own, const Labels& other) {
    Labels seen(own.size(), kNone);
    std::vector<bool> is_divided(own.size());
    for (std::size_t item = 0; item < own.size(); ++item) {
      const std::uint32_t before = std::exchange(seen[own[item]], other[item]);
      if (before != kNone && before != other[item]) is_divided[own[item]] = true;
    }
    return is_divided;
  };
  const std::vector<bool> in_a = divided(a, b);
  const std::vector<bool> in_b = divided(b, a);
  std::vector<bool> differs(a.size());
  for (std::size_t item = 0; item < a.size(); ++item)
    differs[item] = in_a[a[item]] || in_b[b[item]];
  return differs;
}

void teach_saved(SavedTables& saved, Batch& batch, std::uint64_t seed, const OnProgress& progress) {
  const bool has_news = !std::ranges::includes(saved.known.all(), batch.known()) ||
                        !std::ranges::includes(saved.rejected.all(), batch.rejected());
  if (!has_news || !WholeSet::can_hold(batch)) return;
  const WholeSet whole(batch, progress);
  const Constraints earlier = whole.constraints({batch.kept(true), batch.kept(false)});
  const Labels before = whole.link(saved.head.model, earlier, seed, progress).clusters;
  const Constraints now = whole.constraints({batch.decisions(true), batch.decisions(false)});
  saved.head.model = whole.taught(now);
  Linkage after = whole.link(saved.head.model, now, seed, progress);

  const std::vector<std::uint32_t>& records = whole.records();
  Labels held;
  for (const std::uint32_t record : records)
    held.push_back(batch.is_fresh(record) ? saved.clusters() + record
                                          : saved.record(record).cluster);
  held = renumbered(held);
  // Known links join saved clusters anyway, and those need no new places.
  const Labels obedient = joined(held, select(now.known_groups, whole.prepared().values.numbers));
  const std::vector<bool> is_taught = in_other_company(before, after.clusters);
  const std::vector<bool> is_moved = in_other_company(obedient, after.clusters);
  const Labels parts = joined(held, after.clusters);
  std::vector<bool> has_cause(records.size());
  std::vector<bool> has_effect(records.size());
  for (std::size_t place = 0; place < records.size(); ++place) {
    if (batch.is_fresh(records[place])) continue;
    if (is_taught[place] || batch.is_unplaced(records[place])) has_cause[parts[place]] = true;
    if (is_moved[place]) has_effect[parts[place]] = true;
  }
  std::map<std::uint32_t, Batch::Placement> placements;
  for (std::size_t place = 0; place < records.size(); ++place) {
    if (has_cause[parts[place]] && has_effect[parts[place]] && !batch.is_fresh(records[place]))
      placements[records[place]] = {after.clusters[place], after.confidence[place]};
  }
  for (PairToAsk& pair : after.review)
    std::tie(pair.a, pair.b) = std::pair(records[pair.a], records[pair.b]);
  batch.regroup(std::move(placements), std::move(after.review));
}

}  // namespace sameish::matching::records
