#include "match/records/record_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "match/decide/review.hpp"

namespace sameish::matching::records {
namespace {

/// The chance, at most, that a pair that is taken for lookalikes is wanted as a match.
constexpr double kLookalikeDoubt = 0.05;
/// Of one block: a hundred for each pair of a review, since many join the same two clusters.
constexpr std::size_t kMostWeighed = 20'000;

/// The members of a cluster agree in such a field, so one that has it stands for them all.
bool clusters_clash_in(const Values& values, std::uint32_t field, Members a, Members b) {
  const auto has_it = [&](std::uint32_t one) { return !values.entries_of(one, field).empty(); };
  const auto first = std::ranges::find_if(a, has_it);
  const auto second = first == a.end() ? b.end() : std::ranges::find_if(b, has_it);
  return second != b.end() && clash_in(values, field, *first, *second);
}

/// That a person would call an unlinked candidate a match.
double chance_of_yes(const PairScorer& scorer, std::size_t number, std::size_t at, float likeness) {
  const Block& block = scorer.prepared().blocks[number];
  const PairScorer::ScoredBlock& scored = scorer.scored(number);
  // A probable pair that its clusters overruled is as much in doubt as any.
  const double doubt = std::min(scored.probabilities[at], 0.5F);
  if (scorer.prepared().sources.size() > 1 && !block.across) return doubt / 10;
  if (likeness <= 0.5) return doubt;

  // Only the user knows whether lookalikes, such as two editions, count as one thing.
  const auto [of_a, of_b] =
      scored.competition.freedom(first_of(block.pairs[at]), second_of(block.pairs[at]));
  return std::max<double>(
      doubt, kLookalikeDoubt * likeness *
                 logistic(scored.weights.odds_of(block.pattern(at)).match + of_a + of_b) *
                 std::exp(of_a + of_b));
}

}  // namespace

MergeRules RecordPairs::rules() const {
  MergeRules rules{
      .sources = prepared_.values.sources,
      .holds_once = std::vector<bool>(prepared_.sources.size(), prepared_.duplicates == false),
      .known = constraints_.known,
      .rejected = constraints_.rejected,
      .exclusions = constraints_.exclusions};
  if (prepared_.reference) rules.holds_once[*prepared_.reference] = true;
  for (std::uint32_t record = 0; record < constraints_.saved.size(); ++record) {
    if (constraints_.saved[record] != kNone)
      rules.joined.push_back(make_pair_key(constraints_.saved[record], record));
  }
  rules.clash = [&](Members a, Members b) {
    return std::ranges::any_of(constraints_.must_agree, [&](std::uint32_t field) {
      return clusters_clash_in(prepared_.values, field, a, b);
    });
  };
  return rules;
}

std::vector<Merge> RecordPairs::proposed_merges(double least) const {
  std::vector<Merge> edges;
  const auto add = [&](Pair pair, float probability) {
    if (!constraints_.are_saved(first_of(pair), second_of(pair)))
      edges.push_back({first_of(pair), second_of(pair), probability});
  };
  for_each_candidate([&](Pair pair, PairScore score) {
    if (score.probability >= least) add(pair, score.probability);
  });
  for (const Pair pair : constraints_.by_key) {
    if (!scorer_.is_absent(first_of(pair)) && !scorer_.is_absent(second_of(pair)))
      add(pair, kByKey);
  }

  // Ties go by the records' numbers, which follow their content, whichever block a pair is in.
  const auto ends = [](const Merge& edge) { return make_pair_key(edge.a, edge.b); };
  if (prepared_.blocks.size() == 1 && constraints_.by_key.empty()) {
    std::ranges::reverse(edges);
  } else {
    std::ranges::sort(edges, std::greater(), ends);
  }
  return edges;
}

void RecordPairs::for_each_candidate(VisitCandidate visit) const {
  for (std::size_t number = 0; number < prepared_.blocks.size(); ++number) {
    const Block& block = prepared_.blocks[number];
    const PairScorer::ScoredBlock& scored = scorer_.scored(number);
    for (std::size_t at = 0; at < block.candidates; ++at)
      visit(block.pairs[at], {scored.log_odds[at], scored.probabilities[at]});
  }
}

bool RecordPairs::may_be_lookalikes(const Merge& merge) const {
  if (constraint_on(constraints_, prepared_.values, merge.a, merge.b) == Constraint::must_link)
    return false;
  const auto pattern = prepared_.pattern_of(merge.a, merge.b);
  const auto is_close = [](Comparison one) {
    return is_main(feature_of(one)) && level_of(one) >= kOneEdit;
  };
  const auto is_far = [](Comparison one) {
    return is_main(feature_of(one)) && level_of(one) < kOneEdit;
  };
  const auto& identifying =
      scorer_.model().mixtures[prepared_.block_of(merge.a, merge.b)].identifying;
  return std::ranges::any_of(pattern, is_far) ||
         2 * std::ranges::count_if(pattern, is_close) <= std::ssize(identifying);
}

std::vector<Doubt> RecordPairs::doubts_among(const OpenPairs& open) const {
  std::vector<Doubt> doubts;
  for (std::size_t number = 0; number < prepared_.blocks.size(); ++number) {
    const Block& block = prepared_.blocks[number];
    const auto doubt_at = [&](std::size_t at, float likeness) -> std::optional<Doubt> {
      if (!open.may_have(block.pairs[at])) return std::nullopt;
      return open.doubt_about(block.pairs[at], scorer_.scored(number).probabilities[at],
                              chance_of_yes(scorer_, number, at, likeness));
    };

    // Likeness may have to be worked out, so only the pairs that could be worth most are weighed.
    std::vector<float> at_most(block.candidates);
    parallel_each(block.candidates, [&](std::size_t at) {
      const auto doubt = doubt_at(at, block.likeness.empty() ? 1 : block.likeness[at]);
      at_most[at] = doubt ? static_cast<float>(doubt->worth) : NAN;
    });
    std::vector<std::size_t> shortlist;
    for (std::size_t at = 0; at < at_most.size(); ++at) {
      if (!std::isnan(at_most[at])) shortlist.push_back(at);
    }
    if (shortlist.size() > kMostWeighed) {
      std::ranges::nth_element(shortlist, shortlist.begin() + kMostWeighed, {},
                               [&](std::size_t at) { return std::pair(-at_most[at], at); });
      shortlist.resize(kMostWeighed);
      std::ranges::sort(shortlist);
    }
    for (const std::size_t at : shortlist) {
      if (const auto doubt = doubt_at(at, prepared_.likeness_of(block, at)))
        doubts.push_back(*doubt);
    }
  }
  return doubts;
}

}  // namespace sameish::matching::records
