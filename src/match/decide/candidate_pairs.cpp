#include "match/decide/candidate_pairs.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "core/random.hpp"
#include "match/decide/held_out_judge.hpp"
#include "match/decide/one_to_one.hpp"
#include "match/decide/review.hpp"

namespace sameish::matching {
namespace {

std::vector<Candidate> candidates_of_decoys(const HiddenGroups& hidden, const Problem& shown,
                                            std::vector<Candidate> candidates) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return hidden.is_absent[candidate.link.from] || hidden.is_absent[candidate.link.to];
  });
  // Among duplicates nothing competes, so the probabilities stand.
  std::vector<Candidate> again = candidates;
  assign_probabilities(shown.pairing, taken_slots(shown.pairing, shown.same), shown.asked, again,
                       {.least = shown.least_prior});
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (competes(shown.pairing, candidates[i].link)) candidates[i] = again[i];
  }
  return candidates;
}

}  // namespace

CandidatePairs::CandidatePairs(const Problem& problem, std::span<const Candidate> candidates)
    : problem_(problem),
      candidates_(candidates),
      by_first_end_(group_by_row<const Candidate*>(problem.targets, [&](auto add) {
        for (const Candidate& candidate : candidates) {
          if (candidate.link.relation == Relation::same_as) add(candidate.link.from, &candidate);
        }
      })) {
  for (Item item = 0; item < problem.targets; ++item)
    sources_.push_back(problem.pairing.pool_of(item));
  DisjointSets keyed(problem.targets);
  for (const Pair pair : problem.keyed) keyed.join(first_of(pair), second_of(pair));
  key_groups_ = keyed.labels();
}

std::vector<bool> CandidatePairs::asked() const {
  return {problem_.asked.begin(), problem_.asked.begin() + std::ssize(sources_)};
}

Labels CandidatePairs::starting_groups() const {
  return {problem_.same.begin(), problem_.same.begin() + std::ssize(sources_)};
}

MergeRules CandidatePairs::rules() const {
  MergeRules rules{.sources = sources_,
                   .holds_once = problem_.pairing.has_duplicates,
                   .originals = problem_.pairing.originals,
                   .rejected = problem_.cannot_link};
  rules.holds_once.flip();
  const SparseRows<Item> known = members_by_label(problem_.same);
  for (Item item = 0; item < size(); ++item)
    rules.joined.push_back(make_pair_key(known.row(problem_.same[item]).front(), item));
  if (problem_.clash) {
    rules.clash = [&](Members a, Members b) {
      return std::ranges::find_first_of(a, b, std::cref(problem_.clash)) != a.end();
    };
  }
  return rules;
}

std::vector<Merge> CandidatePairs::proposed_merges(double least) const {
  std::vector<Candidate> ranked;
  std::ranges::copy_if(candidates_, std::back_inserter(ranked), [&](const Candidate& candidate) {
    return candidate.link.relation == Relation::same_as && candidate.probability >= least;
  });
  // Ties fall by score and then by chance, since files often list partners in a like order.
  Random(0).shuffle(ranked);
  sort_by(&Candidate::score, ranked);

  std::vector<Merge> edges;
  edges.reserve(problem_.keyed.size() + ranked.size());
  for (const Pair pair : problem_.keyed) edges.push_back({first_of(pair), second_of(pair), kByKey});
  for (const auto& [link, probability, score] : ranked)
    edges.push_back({link.from, link.to, probability});
  return edges;
}

void CandidatePairs::for_each_candidate(VisitCandidate visit) const {
  for (const auto& [link, probability, score] : candidates_) {
    if (link.relation == Relation::same_as) visit(ends_of(link), {score, probability});
  }
}

std::optional<PairScore> CandidatePairs::score(Item a, Item b) const {
  if (key_groups_[a] == key_groups_[b]) return PairScore{0, 1};
  for (const Candidate* candidate : by_first_end_.row(a)) {
    if (candidate->link.to == b) return PairScore{candidate->score, candidate->probability};
  }
  if (!problem_.pairing.may_link(a, b) || !(problem_.asked[a] || problem_.asked[b]))
    return std::nullopt;
  return PairScore{0, problem_.by_literals ? problem_.by_literals(a, b) : 0};
}

bool CandidatePairs::is_settled(Item a, Item b) const {
  return problem_.same[a] == problem_.same[b] || key_groups_[a] == key_groups_[b] ||
         std::ranges::binary_search(problem_.cannot_link, make_pair_key(a, b)) ||
         (problem_.clash && problem_.clash(a, b));
}

std::vector<Doubt> CandidatePairs::doubts_among(const OpenPairs& open) const {
  std::vector<Doubt> doubts;
  for_each_candidate([&](Pair pair, PairScore score) {
    if (score.probability < kLeastProbability || !open.may_have(pair)) return;
    if (const auto doubt =
            open.doubt_about(pair, score.probability, std::min(score.probability, 0.5F)))
      doubts.push_back(*doubt);
  });
  return doubts;
}

Validation judge_candidates(const HiddenGroups& hidden, const Problem& shown,
                            const std::vector<Candidate>& candidates) {
  const auto retried = [&](std::span<const Candidate> among) {
    const CandidatePairs pairs(shown, among);
    return retry(pairs, pairs.asked(), kLeastProbability, hidden);
  };
  return judge_hidden(hidden, {shown.pairing, shown.degrees}, retried(candidates),
                      retried(candidates_of_decoys(hidden, shown, candidates)));
}

}  // namespace sameish::matching
