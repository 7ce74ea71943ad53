#include "match/records/saved/gathering.hpp"

#include <unordered_set>

#include "match/decide/average_linkage.hpp"
#include "match/records/saved/index_search.hpp"

namespace sameish::matching::records {
namespace {

/// A pair with lower log-odds, which is one in a hundred, calls for no merge and no review.
constexpr float kLeastKeptOdds = -4.6F;
/// Enough of a cluster's pairs for each member, to keep it in touch with the rest.
constexpr std::size_t kMatesPaired = 8;

std::vector<std::uint32_t> ends_of_pairs(std::span<const Pair> pairs) {
  std::vector<std::uint32_t> ends;
  for (const Pair pair : pairs) ends.insert(ends.end(), {first_of(pair), second_of(pair)});
  return ends;
}

/// Calls `add` with each member and the next few.
template <class Add>
void pair_mates(std::span<const std::uint32_t> members, const Add& add) {
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (std::size_t j = i + 1; j < members.size() && j <= i + kMatesPaired; ++j)
      add(members[i], members[j]);
  }
}

bool weighs_likeness(const Correction& correction) { return correction.by_context[kLikeness] != 0; }

class Gatherer {
 public:
  Gatherer(const Batch& batch, WorkingSet& set, const OnProgress& progress)
      : batch_(batch),
        saved_(batch.saved()),
        model_(saved_.head.model),
        set_(set),
        progress_(progress),
        index_(batch, set),
        has_rivals_(std::ranges::any_of(model_.mixtures, competes)),
        needs_likeness_(model_.mixtures.size() > 1 || weighs_likeness(model_.inside) ||
                        weighs_likeness(model_.mixtures[0].correction)) {}

  Gathered gather() && {
    pairs_ = index_.candidates(progress_);
    add_former_mates();
    sort_unique(pairs_);
    const std::size_t candidates = pairs_.size();
    std::vector<std::uint32_t> contested = keep_likely_pairs();
    if (!contested.empty()) {
      set_.lay_out(std::move(contested), true);
      std::ranges::copy(index_.rivals(set_, progress_), std::back_inserter(pairs_));
    }
    std::vector<std::uint32_t> records = ends_of_pairs(pairs_);
    std::ranges::copy(batch_.listed(), std::back_inserter(records));
    for (const PairToAsk& pair : batch_.questions())
      records.insert(records.end(), {pair.a, pair.b});
    std::ranges::transform(batch_.known(), std::back_inserter(records), first_of);
    set_.lay_out(with_whole_clusters(std::move(records)), needs_likeness_);
    return {set_.score(pairs_, progress_), candidates};
  }

 private:
  /// The searches may miss those that a record was with, if they are many.
  void add_former_mates() {
    std::unordered_set<std::uint32_t> clusters;
    for (const std::uint32_t record : batch_.unplaced()) {
      if (batch_.is_new(record)) break;
      if (const std::uint32_t cluster = saved_.record(record).cluster;
          clusters.insert(cluster).second) {
        pair_mates(batch_.members(cluster), [&](std::uint32_t a, std::uint32_t b) {
          if (batch_.is_unplaced(a) || batch_.is_unplaced(b))
            pairs_.push_back(unordered_pair(a, b));
        });
      }
    }
  }

  /// Most candidates are plainly unrelated, whose clusters need not be read. Returns the saved
  /// records that a new one may have to win from their own partners.
  std::vector<std::uint32_t> keep_likely_pairs() {
    std::vector<std::uint32_t> records = ends_of_pairs(pairs_);
    records.insert(records.end(), batch_.unplaced().begin(), batch_.unplaced().end());
    set_.lay_out(std::move(records), needs_likeness_);
    const std::unique_ptr<const PairScorer> scorer = set_.score(pairs_, progress_);
    const Prepared& prepared = set_.prepared();
    const auto keep = [&](Pair pair) {
      pairs_.push_back(
          unordered_pair(set_.records()[first_of(pair)], set_.records()[second_of(pair)]));
    };
    pairs_.clear();
    for (const Pair pair : prepared.constraints.by_key) {
      if (!prepared.constraints.are_saved(first_of(pair), second_of(pair))) keep(pair);
    }
    std::vector<std::uint32_t> contested;
    for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
      const bool has_rivals = competes(model_.mixtures[number]);
      for (std::size_t at = 0; at < prepared.blocks[number].candidates; ++at) {
        const Pair pair = prepared.blocks[number].pairs[at];
        const bool is_likely = scorer->scored(number).log_odds[at] >= kLeastKeptOdds;
        // A pair's lead is over the next most alike, however unlikely that is.
        if (is_likely || has_rivals || saved_.head.threshold < kLeastMerge) keep(pair);
        if (!is_likely || !has_rivals) continue;
        for (const std::uint32_t end : {first_of(pair), second_of(pair)}) {
          if (prepared.constraints.saved[end] != kNone) contested.push_back(set_.records()[end]);
        }
      }
    }
    return contested;
  }

  /// Where records compete, a saved cluster's own pairs hold their places too.
  std::vector<std::uint32_t> with_whole_clusters(std::vector<std::uint32_t> records) {
    sort_records(records);
    std::vector<std::uint32_t> clusters;
    for (const std::uint32_t record : records) {
      if (!batch_.is_new(record)) clusters.push_back(saved_.record(record).cluster);
    }
    sort_records(clusters);
    for (const std::uint32_t cluster : clusters) {
      const std::vector<std::uint32_t> members = batch_.members(cluster);
      records.insert(records.end(), members.begin(), members.end());
      if (!has_rivals_) continue;
      pair_mates(members, [&](std::uint32_t a, std::uint32_t b) {
        if (a != b && batch_.population_of(a) != batch_.population_of(b))
          pairs_.push_back(unordered_pair(a, b));
      });
    }
    return records;
  }

  const Batch& batch_;
  const SavedTables& saved_;
  const Model& model_;
  WorkingSet& set_;
  const OnProgress& progress_;
  IndexSearch index_;
  bool has_rivals_;
  bool needs_likeness_;
  std::vector<Pair> pairs_;  ///< Of records.
};

}  // namespace

Gathered gather_partners(const Batch& batch, WorkingSet& set, const OnProgress& progress) {
  return Gatherer(batch, set, progress).gather();
}

}  // namespace sameish::matching::records
