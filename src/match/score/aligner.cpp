#include "match/score/aligner.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "match/decide/one_to_one.hpp"
#include "match/score/examples.hpp"

namespace sameish::matching {
namespace {

// Bounds on the time of a round, chosen on the evaluation sets.
constexpr std::size_t kProposals = 12;   ///< For a node, from each kind of evidence.
constexpr std::size_t kCarriedOver = 8;  ///< A node's best candidates, kept for the next round.
constexpr float kLeastBelief = 0.03F;    ///< Less probable matches are no evidence for others.

/// The pairs that are among the `count` best of either end.
std::vector<Pair> best_pairs(const Pairing& pairing, std::span<const Candidate> candidates,
                             std::size_t count) {
  std::vector<Pair> all;
  all.reserve(candidates.size());
  for (const Candidate& candidate : candidates) all.push_back(ends_of(candidate.link));
  SparseRows<std::uint32_t> lists = pairs_by_slot(pairing, all);
  std::vector<Pair> pairs;
  for (std::size_t slot = 0; slot < lists.rows(); ++slot) {
    const auto list = lists.row(slot);
    const std::size_t kept = std::min(count, list.size());
    std::ranges::nth_element(
        list, list.begin() + static_cast<std::ptrdiff_t>(kept), std::greater(),
        [&](std::uint32_t i) { return std::pair(candidates[i].probability, candidates[i].score); });
    for (const std::uint32_t i : list.first(kept)) pairs.push_back(all[i]);
  }
  return pairs;
}

std::vector<Candidate> score_pairs(const EvidenceSet& evidence, std::span<const Pair> pairs,
                                   const Ranker& ranker) {
  std::vector<Candidate> candidates(pairs.size());
  parallel_ranges(pairs.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<float> features(evidence.width());
    for (std::size_t i = begin; i < end; ++i) {
      const data::Link link{first_of(pairs[i]), second_of(pairs[i]), Relation::same_as};
      evidence.compare_unordered(link.from, link.to, features.data());
      candidates[i] = {link, 0, ranker.score(features.data())};
    }
  });
  return candidates;
}

/// Each round's random vectors and ranker err in their own way, and a running mean evens that out.
/// Both lists are sorted.
void average_scores(std::span<const Candidate> last, std::span<Candidate> candidates) {
  constexpr float kWeightOfLast = 0.6F;  // Chosen on the evaluation sets.
  auto old = last.begin();
  for (Candidate& candidate : candidates) {
    while (old != last.end() && old->link < candidate.link) ++old;
    if (old != last.end() && old->link == candidate.link)
      candidate.score += kWeightOfLast * (old->score - candidate.score);
  }
}

/// Across languages the ranker is trained to ignore names, so it would score the seeds too low.
/// This adds to their log odds.
void favour(std::span<const Match> seeded, std::span<Candidate> candidates) {
  constexpr float kLogOdds = 4;  // Chosen on the evaluation sets.
  for (const auto& [a, b, probability] : seeded) {
    const data::Link link{a, b, Relation::same_as};
    const auto found = std::ranges::lower_bound(candidates, link, {}, &Candidate::link);
    if (found != candidates.end() && found->link == link) found->score += kLogOdds * probability;
  }
}

float odds_of(float probability) {
  /// A float cannot tell a probability that is nearer to 1 from 1.
  constexpr float kLeast = 1e-7F;
  return (probability + kLeast) / (1 - probability + kLeast);
}

}  // namespace

Aligner::Aligner(const EvidenceSet& evidence, Problem problem, const Seeds& seeds, Random random)
    : evidence_(evidence),
      problem_(std::move(problem)),
      seeds_(seeds),
      random_(random),
      found_(seeds.examples) {
  set_known(problem_.same);
  std::ranges::copy_if(
      seeds.candidates, std::back_inserter(candidates_), [&](const Candidate& candidate) {
        const auto [a, b, relation] = candidate.link;
        return (problem_.asked[a] || problem_.asked[b]) && is_open(a, b) && is_ranked(a, b);
      });
}

void Aligner::set_known(Labels same) {
  problem_.same = std::move(same);
  taken_ = taken_slots(problem_.pairing, problem_.same);
  std::erase_if(found_, [&](const Match& match) { return !is_open(match.a, match.b); });
  beliefs_.matches = matches_within(problem_.same);
  beliefs_.matches.insert(beliefs_.matches.end(), found_.begin(), found_.end());
}

bool Aligner::is_open(Item a, Item b) const {
  const Pairing& pairing = problem_.pairing;
  const auto has_room = [&](Item item, Pool pool) {
    return !pairing.is_exclusive(pool) || !taken_[pairing.slot(item, pool)];
  };
  return problem_.same[a] != problem_.same[b] &&
         pairing.allows(pairing.pool_of(a), pairing.pool_of(b)) &&
         has_room(a, pairing.pool_of(b)) && has_room(b, pairing.pool_of(a)) &&
         !std::ranges::binary_search(problem_.cannot_link, unordered_pair(a, b)) &&
         !(problem_.clash && problem_.clash(a, b));
}

bool Aligner::is_ranked(Item a, Item b) const {
  const Pairing& pairing = problem_.pairing;
  return pairing.allows(pairing.pool_of(a), pairing.pool_of(b)) &&
         !(problem_.is_bare(a) && problem_.is_bare(b));
}

std::vector<Candidate> Aligner::candidates() const {
  std::vector<Candidate> kept;
  std::ranges::copy_if(candidates_, std::back_inserter(kept), [&](const Candidate& candidate) {
    return candidate.link.to < problem_.targets && is_open(candidate.link.from, candidate.link.to);
  });
  const auto middle = std::ssize(kept);
  std::ranges::copy_if(seeds_.candidates, std::back_inserter(kept),
                       [&](const Candidate& candidate) {
                         const auto [a, b, relation] = candidate.link;
                         return problem_.same[a] != problem_.same[b] && !is_ranked(a, b);
                       });
  std::ranges::inplace_merge(kept, kept.begin() + middle, {}, &Candidate::link);
  return kept;
}

std::vector<Pair> Aligner::gather(std::span<const Match> examples, bool settled) const {
  std::vector<Pair> pairs = best_pairs(problem_.pairing, candidates_, kCarriedOver);
  pairs.insert(pairs.end(), hardest_.begin(), hardest_.end());
  std::vector<bool> searched(problem_.asked.size());
  const auto search = [&](const std::vector<bool>& wanted, bool only_followers) {
    std::vector<Item> queries;
    for (Item item = 0; item < wanted.size(); ++item) {
      if (wanted[item] && !searched[item] && !problem_.is_bare(item)) queries.push_back(item);
    }
    for (const Item query : queries) searched[query] = true;
    std::vector<bool> runners_up(problem_.asked.size());
    evidence_.propose(problem_.pairing, queries, {.k = kProposals, .settled = only_followers},
                      [&](Item query, Item partner, std::size_t rank) {
                        pairs.push_back(unordered_pair(query, partner));
                        if (rank < 2 && problem_.asked[query]) runners_up[partner] = true;
                      });
    return runners_up;
  };

  // A node that is sure of its one partner need not look again.
  std::vector<bool> wanted = problem_.asked;
  const bool is_one_to_one = problem_.pairing.has_duplicates == std::vector{false, false};
  for (const auto& [a, b, probability] : beliefs_.matches) {
    if (is_one_to_one && settled && probability > 0.999F) wanted[a] = wanted[b] = false;
  }
  for (const auto& [a, b, probability] : examples) {
    pairs.push_back(make_pair_key(a, b));
    wanted[a] = wanted[b] = true;
  }
  std::vector<bool> runners_up = search(wanted, settled);
  // If only some nodes are asked for, search for their likeliest partners too, which may have
  // better candidates of their own.
  for (Item item = 0; item < problem_.asked.size(); ++item)
    runners_up[item] = runners_up[item] && !problem_.asked[item];
  search(runners_up, settled);
  sort_unique(pairs);
  return pairs;
}

const Ranker& Aligner::train(std::span<const Match> examples, std::span<const Pair> pairs) {
  if (examples.empty() && ranker_) return *ranker_;
  TrainingSet set =
      training_set(evidence_, problem_, examples, pairs, found_, seeds_.examples, ranker_);
  hardest_ = std::move(set.hardest);
  found_by_graph_ = set.found_by_graph;
  return ranker_.emplace(set.ranking, evidence_.similarity_columns(),
                         random_.fork(1 + match_counts_.size()));
}

/// With no competition, a ranker drifts to linking everything or nothing. So its odds are kept near
/// the record model's, and equal to them for a node with no edge.
void Aligner::hold_to_seeds() {
  if (seeds_.matches.empty()) return;
  /// About what one more field would multiply or divide the odds by. Chosen on the evaluation sets.
  constexpr float kOneField = 10;
  const float leeway = kOneField / std::min(1.0F, odds_of(seeds_.usual_known));
  parallel_ranges(candidates_.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (auto& [link, probability, score] : std::span(candidates_).subspan(begin, end - begin)) {
      if (link.to >= problem_.targets) continue;
      if (problem_.is_bare(link.from) || problem_.is_bare(link.to)) {
        probability = problem_.by_literals(link.from, link.to);
        continue;
      }
      if (competes(problem_.pairing, link)) continue;
      const float seeded = odds_of(problem_.by_literals(link.from, link.to));
      const float odds = std::clamp(odds_of(probability), seeded / leeway, seeded * leeway);
      probability = odds / (1 + odds);
    }
  });
}

double Aligner::update_beliefs() {
  const auto sure = [&] {
    std::vector<Pair> pairs;
    for (const auto& [a, b, probability] : found_) {
      if (probability > 0.5F) pairs.push_back(make_pair_key(a, b));
    }
    return pairs;
  };
  const std::vector<Pair> before = sure();
  found_.clear();
  for (const auto& [link, probability, score] : candidates_) {
    if (probability >= kLeastBelief) found_.push_back({link.from, link.to, probability});
  }
  set_known(problem_.same);
  const std::vector<Pair> after = sure();
  match_counts_.push_back(
      static_cast<double>(beliefs_.matches.size() - found_.size() + after.size()));
  std::vector<Pair> changed;
  std::ranges::set_symmetric_difference(before, after, std::back_inserter(changed));
  return static_cast<double>(changed.size()) / static_cast<double>(after.size() + 1);
}

std::size_t Aligner::run(std::size_t most_rounds, const OnProgress& progress) {
  /// The share of the matches that may still change. Chosen on the evaluation sets.
  constexpr double kConverged = 0.01;
  for (std::size_t round = 0; round < most_rounds; ++round) {
    progress(round, most_rounds);
    std::vector<Match> examples =
        examples_ ? *examples_
                  : choose_examples(problem_, seeds_.examples, found_, random_.fork(0));
    std::erase_if(examples, [&](const Match& match) { return !is_ranked(match.a, match.b); });
    if (examples.empty() && !ranker_) return round;
    evidence_.learn(beliefs_);
    const bool settled = !match_counts_.empty();
    std::vector<Pair> pairs = gather(examples, settled);
    progress(round, most_rounds);
    const Ranker& ranker = train(examples, pairs);
    std::erase_if(pairs, [&](Pair pair) { return !is_open(first_of(pair), second_of(pair)); });
    const std::vector<Candidate> last =
        std::exchange(candidates_, score_pairs(evidence_, pairs, ranker));
    // The first round's scores are left out of the mean if its ranker had only seeds to train on.
    if (match_counts_.size() >= (examples_ ? 1 : 2)) average_scores(last, candidates_);
    progress(round, most_rounds);
    if (problem_.across_languages) favour(seeds_.examples, candidates_);
    assign_probabilities(problem_.pairing, taken_, problem_.asked, candidates_,
                         {.least = problem_.least_prior});
    hold_to_seeds();
    if (update_beliefs() < kConverged && settled) return round + 1;
  }
  return most_rounds;
}

std::vector<Candidate> search_leftovers(const EvidenceSet& evidence, const Ranker& ranker,
                                        const Problem& problem, const std::vector<bool>& unlinked,
                                        std::span<const Candidate> seen) {
  std::vector<Item> queries;
  for (Item item = 0; item < unlinked.size(); ++item) {
    if (unlinked[item] && problem.asked[item]) queries.push_back(item);
  }
  std::vector<Pair> pairs;
  evidence.propose(problem.pairing, queries, {.k = 4 * kProposals, .eligible = &unlinked},
                   [&](Item query, Item partner, std::size_t) {
                     pairs.push_back(unordered_pair(query, partner));
                   });
  sort_unique(pairs);
  std::erase_if(pairs, [&](Pair pair) {
    const data::Link link{first_of(pair), second_of(pair), Relation::same_as};
    return link.from == link.to || std::ranges::binary_search(problem.cannot_link, pair) ||
           std::ranges::binary_search(seen, link, {}, &Candidate::link);
  });
  return score_pairs(evidence, pairs, ranker);
}

}  // namespace sameish::matching
