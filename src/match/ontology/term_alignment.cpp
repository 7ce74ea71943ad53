#include "match/ontology/term_alignment.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.hpp"
#include "match/decide/one_to_one.hpp"
#include "match/ontology/term_search.hpp"
#include "match/ontology/wording.hpp"
#include "match/score/examples.hpp"

namespace sameish::matching::ontology {
namespace {

/// The first has no context. More rounds mostly let two matches vouch for each other.
constexpr std::size_t kContextRounds = 4;
/// The weights were fitted at a prior of 1, which is that of sources that share 38% of their terms.
/// It rises with the overlap, up to that of 61%: beyond, it would pair off whatever is left.
constexpr PriorBounds kPriorBounds{.least = 1, .most = 4};

/// By target: the mean cosine of its nearest meanings, which a partner has to stand out from.
std::vector<float> usual_cosines(std::size_t targets, std::span<const Pair> pairs,
                                 std::span<const TermComparison> comparisons) {
  constexpr std::size_t kNearest = 10;  // As in cross-domain similarity local scaling.
  SparseRows<float> cosines = group_by_row<float>(targets, [&](auto add) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      add(first_of(pairs[i]), comparisons[i].meaning.cosine);
      add(second_of(pairs[i]), comparisons[i].meaning.cosine);
    }
  });
  std::vector<float> usual(targets);
  for (Item item = 0; item < targets; ++item) {
    const auto row = cosines.row(item);
    std::ranges::sort(row, std::greater());
    // The best may be the partner. Where there are few others, those that lack count as unrelated.
    for (std::size_t rank = 1; rank < std::min(row.size(), kNearest); ++rank)
      usual[item] += row[rank] / (kNearest - 1);
  }
  return usual;
}

/// Live terms compete first. A deprecated one gets only a partner that no live one is likely to
/// get.
void compete(const Entities& entities, const Terms& terms, const Problem& problem,
             PriorBounds prior, std::vector<Candidate>& candidates) {
  const Pairing& pairing = problem.pairing;
  const std::vector<bool> taken = taken_slots(pairing, problem.same);
  const auto is_live = [&](const Candidate& candidate) {
    return !terms.deprecated[entities.targets[candidate.link.from]] &&
           !terms.deprecated[entities.targets[candidate.link.to]];
  };
  std::array<std::vector<Candidate>, 2> turns;
  for (const Candidate& candidate : candidates)
    turns[is_live(candidate) ? 0 : 1].push_back(candidate);
  for (std::vector<Candidate>& turn : turns)
    assign_probabilities(pairing, taken, problem.asked, turn, prior);
  const auto slots_of = [&](const data::Link& link) {
    return std::array{pairing.slot_for(link.from, link.to), pairing.slot_for(link.to, link.from)};
  };
  std::vector<float> free(pairing.slots(), 1);
  for (const Candidate& live : turns[0]) {
    for (const std::size_t slot : slots_of(live.link))
      free[slot] = std::max(0.0F, free[slot] - std::sqrt(live.probability));
  }
  for (Candidate& deprecated : turns[1]) {
    for (const std::size_t slot : slots_of(deprecated.link)) deprecated.probability *= free[slot];
  }
  std::ranges::merge(turns[0], turns[1], candidates.begin(), {}, &Candidate::link,
                     &Candidate::link);
}

/// Capture and recapture. If the weights find two in three of the known links, the links that they
/// find are two thirds of those that there are. Where that leaves few terms of a source without a
/// partner, a faint likeness is enough.
PriorBounds prior_shown_by_links(const Entities& entities, const Problem& problem,
                                 const TermEvidence& evidence,
                                 std::span<const Candidate> candidates) {
  /// So many links count as found from the start, so that a few misses change little.
  constexpr double kPriorLinks = 30;
  if (entities.sources != 2 || !problem.asks_all || problem.known_same == 0) return kPriorBounds;
  double recaptured = 0;
  for (const auto& [a, b, relation] : problem.known) {
    if (relation != Relation::same_as) continue;
    const PairFacts facts{evidence.compare_terms(a, b), evidence.compare_context(a, b)};
    recaptured += log_odds_of(features_of(facts)) > 0 ? 1 : 0;
  }
  const auto known = static_cast<double>(problem.known_same);
  const auto found = static_cast<double>(std::ranges::count_if(
      candidates, [](const Candidate& one) { return one.score > 0 && one.probability > 0.5F; }));
  // The prior of so many matches, as `assign_probabilities` estimates it.
  const auto prior_of = [&](double matches) {
    double factor = matches + 0.5;
    for (const Pool pool : {0, 1}) {
      const auto size = static_cast<double>(problem.pairing.members(pool).size());
      const double open = std::max(0.0, size - known);
      factor *= std::sqrt(size) / (std::max(open - matches, open / 50) + 1);
    }
    return factor;
  };
  const double usual = prior_of(found);
  const double gain =
      prior_of(found * (known + kPriorLinks) / (recaptured + kPriorLinks)) / (usual + 1e-9);
  const double least = std::clamp(usual, kPriorBounds.least, kPriorBounds.most) * gain;
  return {std::max(least, kPriorBounds.least), std::max(least, kPriorBounds.most)};
}

}  // namespace

Identity align_terms(const Entities& entities, const Problem& problem, TermEvidence& evidence,
                     kernels::Backend backend, const OnProgress& progress,
                     const TermScorer& scorer) {
  std::vector<Pair> pairs = candidate_pairs(entities, problem, evidence, backend);
  const std::map<Pair, float> reworded = reworded_pairs(entities, problem, evidence.lexicon());
  std::ranges::copy(reworded | std::views::keys, std::back_inserter(pairs));
  sort_unique(pairs);
  std::vector<TermComparison> comparisons(pairs.size());
  parallel_ranges(pairs.size(), 1024, [&](std::size_t begin, std::size_t end) {
    progress(begin, pairs.size());
    for (std::size_t i = begin; i < end; ++i)
      comparisons[i] = evidence.compare_terms(first_of(pairs[i]), second_of(pairs[i]));
  });
  const std::vector<float> usual = usual_cosines(problem.targets, pairs, comparisons);
  const auto facts_of = [&](std::size_t i) {
    const Item a = first_of(pairs[i]);
    const Item b = second_of(pairs[i]);
    return PairFacts{
        .terms = comparisons[i],
        .context = evidence.compare_context(a, b),
        .are_properties = data::is_property(entities.kinds[entities.targets[a]]),
        .are_concepts = entities.kinds[entities.targets[a]] == data::TermKind::skos_concept &&
                        entities.kinds[entities.targets[b]] == data::TermKind::skos_concept,
        .has_encoder = entities.meanings != nullptr,
        .usual_cosine = (usual[a] + usual[b]) / 2};
  };

  Identity identity;
  identity.candidates.resize(pairs.size());
  std::vector<Match>& matches = identity.beliefs.matches;
  matches = matches_within(problem.same);
  const std::size_t known = matches.size();
  PriorBounds prior = kPriorBounds;
  for (; identity.rounds < kContextRounds; ++identity.rounds) {
    progress(identity.rounds, kContextRounds);
    evidence.learn(identity.beliefs);
    parallel_ranges(pairs.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const data::Link link{first_of(pairs[i]), second_of(pairs[i]), Relation::same_as};
        const TermFeatures features = features_of(facts_of(i));
        identity.candidates[i] = {link, 0, scorer ? scorer(i, features) : log_odds_of(features)};
        float& score = identity.candidates[i].score;
        if (const auto own = reworded.find(pairs[i]); own != reworded.end())
          score = std::max(score, own->second);
      }
    });
    compete(entities, evidence.terms(), problem, prior, identity.candidates);
    if (identity.rounds + 2 == kContextRounds)
      prior = prior_shown_by_links(entities, problem, evidence, identity.candidates);
    matches.resize(known);
    for (const auto& [link, probability, score] : identity.candidates) {
      if (probability >= kLeastProbability) matches.push_back({link.from, link.to, probability});
    }
    identity.matches_by_round.push_back(static_cast<double>(std::ranges::count_if(
        matches, [](const Match& match) { return match.probability > 0.5F; })));
  }
  evidence.learn(identity.beliefs);
  return identity;
}

}  // namespace sameish::matching::ontology
