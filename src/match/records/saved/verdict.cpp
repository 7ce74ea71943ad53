#include "match/records/saved/verdict.hpp"

#include <algorithm>

#include "match/records/explanation.hpp"
#include "match/records/saved/index_search.hpp"

namespace sameish::matching::records {
namespace {

/// Of each of the two clusters. Every member that is looked at meets all those of the other.
constexpr std::size_t kMostMembersMet = 200;

/// Works in the places of a set that has the two records, their clusters and their candidates.
class PairJudge {
 public:
  PairJudge(const SavedTables& saved, std::uint32_t a, std::uint32_t b)
      : saved_(saved), batch_(saved, {}), set_(batch_) {
    set_.lay_out({a, b}, true);
    std::vector<Pair> pairs = IndexSearch(batch_, set_).candidates(ignore_progress);
    pairs.push_back(unordered_pair(a, b));
    std::vector<std::uint32_t> records;
    for (const std::uint32_t end : {a, b}) {
      const auto members = saved.members(saved.record(end).cluster);
      for (const std::uint32_t member : members.first(std::min(members.size(), kMostMembersMet))) {
        if (member != end) pairs.push_back(unordered_pair(end, member));
      }
      records.insert(records.end(), members.begin(), members.end());
    }
    for (const Pair pair : pairs) records.insert(records.end(), {first_of(pair), second_of(pair)});
    set_.lay_out(std::move(records), true);
    scorer_ = set_.score(pairs, ignore_progress);
    std::tie(a_, b_) = std::minmax({set_.place_of(a), set_.place_of(b)});
  }

  Verdict judge() && {
    const Explainer explainer(*scorer_);
    verdict_.linked = cluster_of(a_) == cluster_of(b_);
    verdict_.confidence = logistic(scorer_->score(a_, b_).log_odds);
    verdict_.reason = explainer.reason(a_, b_);
    verdict_.breakdown = explainer.breakdown(a_, b_);
    verdict_.decided_by = verdict_.linked ? what_joins() : what_parts();
    try_other_values();
    return std::move(verdict_);
  }

 private:
  std::uint32_t cluster_of(std::uint32_t place) const {
    return saved_.record(set_.records()[place]).cluster;
  }
  bool is_probable(float confidence) const { return confidence >= saved_.head.threshold; }
  float log_odds(std::uint32_t a, std::uint32_t b) const {
    return scorer_->score(std::min(a, b), std::max(a, b)).log_odds;
  }
  /// `place` first, and then the others of its cluster.
  std::vector<std::uint32_t> mates_of(std::uint32_t place) const {
    std::vector<std::uint32_t> mates{place};
    for (const std::uint32_t record : saved_.members(cluster_of(place))) {
      if (set_.place_of(record) != place && mates.size() < kMostMembersMet)
        mates.push_back(set_.place_of(record));
    }
    return mates;
  }
  DecidedBy through(std::uint32_t place, DecidedBy cause) {
    if (place != a_ && place != b_) verdict_.third = set_.records()[place];
    return cause;
  }

  DecidedBy what_joins() {
    if (constraints_.is_known(a_, b_)) return DecidedBy::known_link;
    for (const std::uint32_t field : constraints_.keys) {
      if (!agree_in(values_, field, a_, b_)) continue;
      verdict_.field = field;
      return DecidedBy::key;
    }
    if (is_probable(verdict_.confidence)) return DecidedBy::fields;
    std::vector<std::uint32_t> others = mates_of(a_);
    std::erase_if(others, [&](std::uint32_t one) { return one == a_ || one == b_; });
    if (others.empty()) return DecidedBy::history;
    const auto as_bridge = [&](std::uint32_t one) {
      return std::min(log_odds(a_, one), log_odds(b_, one));
    };
    return through(std::ranges::max(others, {}, as_bridge), DecidedBy::cluster);
  }

  std::optional<DecidedBy> constraint_between(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t third = a != a_ ? a : b;
    if (constraints_.is_rejected(a, b)) return through(third, DecidedBy::rejected_link);
    for (const std::uint32_t field : constraints_.must_agree) {
      if (!clash_in(values_, field, a, b)) continue;
      verdict_.field = field;
      return through(third, DecidedBy::must_agree);
    }
    return std::nullopt;
  }

  bool crowd_a_source(std::uint32_t a, std::uint32_t b) const {
    return values_.sources[a] == values_.sources[b] &&
           (saved_.head.duplicates == false || saved_.head.reference == values_.sources[a]);
  }

  DecidedBy what_parts() {
    if (const auto cause = constraint_between(a_, b_)) return *cause;
    if (crowd_a_source(a_, b_)) return DecidedBy::no_duplicates;
    if (!is_probable(verdict_.confidence)) return DecidedBy::fields;
    std::optional<std::pair<float, std::uint32_t>> least_alike;
    const std::vector<std::uint32_t> of_b = mates_of(b_);
    for (const std::uint32_t a : mates_of(a_)) {
      for (const std::uint32_t b : of_b) {
        if (const auto cause = constraint_between(a, b)) return *cause;
        if ((a == a_) == (b == b_)) continue;
        const std::pair mate(log_odds(a, b), a != a_ ? a : b);
        least_alike = std::min(least_alike.value_or(mate), mate);
      }
    }
    if (const std::uint32_t rival = competitor(); rival != kNone)
      return through(rival, DecidedBy::competitor);
    return least_alike ? through(least_alike->second, DecidedBy::cluster) : DecidedBy::history;
  }

  /// The record with the best claim to the place of either end beside the other.
  std::uint32_t competitor() const {
    const std::size_t number = set_.prepared().block_of(a_, b_);
    const Block& block = set_.prepared().blocks[number];
    const bool is_outbid = !is_probable(scorer_->score(a_, b_).probability);
    std::pair<float, std::uint32_t> best(-kCertain, kNone);
    for (std::size_t at = 0; block.across && at < block.candidates; ++at) {
      const auto [a, b] = std::pair(first_of(block.pairs[at]), second_of(block.pairs[at]));
      if ((a == a_) == (b == b_)) continue;
      const auto [rival, loser] = a == a_ ? std::pair(b, b_) : std::pair(a, a_);
      const bool has_won = cluster_of(a) == cluster_of(b) && crowd_a_source(rival, loser);
      if (has_won || (is_outbid && cluster_of(rival) != cluster_of(loser)))
        best = std::max(best, {scorer_->scored(number).log_odds[at], rival});
    }
    return best.second;
  }

  /// The confidence if these fields were equal or, of a probable pair, as those of a non-match.
  float with_changed(std::span<const std::uint32_t> fields) const {
    const std::size_t block = set_.prepared().block_of(a_, b_);
    const Mixture& mixture = scorer_->model().mixtures[block];
    if (mixture.discounts.empty()) return verdict_.confidence;
    std::vector<Comparison> pattern;
    for (const Comparison comparison : set_.prepared().pattern_of(a_, b_)) {
      const Feature feature = feature_of(comparison);
      if (std::ranges::count(fields, field_of(feature)) == 0) {
        pattern.push_back(comparison);
      } else if (is_main(feature)) {
        const ByLevel& chance = mixture.unrelated.levels[feature];
        const auto usual = static_cast<Level>(
            std::max_element(chance.begin(), chance.begin() + kSimilar) - chance.begin());
        pattern.push_back(
            comparison_of(feature, is_probable(verdict_.confidence) ? usual : kExact));
      }
    }
    const PairContext context = scorer_->context_of(block, make_pair_key(a_, b_), pattern,
                                                    record_likeness(values_, a_, b_));
    return logistic(scorer_->corrected(block, pattern, context));
  }

  void try_other_values() {
    const bool is_link = is_probable(verdict_.confidence);
    std::vector<std::uint32_t> left;
    for (const FieldScore& score : verdict_.breakdown.fields) {
      verdict_.otherwise.push_back(with_changed(std::array{score.field}));
      if (score.outcome != (is_link ? FieldScore::Outcome::different : FieldScore::Outcome::same))
        left.push_back(score.field);
    }
    if (verdict_.decided_by != DecidedBy::fields) return;
    // Where the confidence is too near 0 or 1 to move, the weightiest field goes first.
    std::ranges::stable_sort(left, {}, [&](std::uint32_t field) {
      const float bits =
          std::ranges::find(verdict_.breakdown.fields, field, &FieldScore::field)->bits;
      return is_link ? -bits : bits;
    });
    std::vector<std::uint32_t> changed;
    while (!left.empty()) {
      changed.emplace_back();
      const std::uint32_t best = std::ranges::max(left, {}, [&](std::uint32_t field) {
        changed.back() = field;
        return is_link ? -with_changed(changed) : with_changed(changed);
      });
      std::erase(left, changed.back() = best);
      if (is_probable(with_changed(changed)) != is_link) return verdict_.decisive.swap(changed);
    }
  }

  const SavedTables& saved_;
  const Batch batch_;
  WorkingSet set_;
  const Values& values_ = set_.prepared().values;
  const Constraints& constraints_ = set_.prepared().constraints;
  std::unique_ptr<const PairScorer> scorer_;
  std::uint32_t a_ = 0;
  std::uint32_t b_ = 0;
  Verdict verdict_;
};

}  // namespace

Verdict judge_pair(const SavedTables& saved, std::uint32_t a, std::uint32_t b) {
  const OnThisThread alone;
  return PairJudge(saved, a, b).judge();
}

}  // namespace sameish::matching::records
