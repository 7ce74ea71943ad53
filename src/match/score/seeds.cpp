#include "match/score/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/disjoint_sets.hpp"
#include "core/statistics.hpp"
#include "match/decide/duplicates.hpp"
#include "match/decide/one_to_one.hpp"
#include "match/records/pair_scorer.hpp"
#include "match/score/examples.hpp"

namespace sameish::matching {
namespace {

void add_keys(const records::PairScorer& scorer, Problem& problem) {
  const records::Constraints& constraints = scorer.constraints();
  const records::Values& values = scorer.prepared().values;
  for (const Pair pair : constraints.by_key) {
    problem.keyed.push_back(
        unordered_pair(values.places[first_of(pair)], values.places[second_of(pair)]));
  }
  sort_unique(problem.keyed);
  if (constraints.must_agree.empty()) return;
  problem.forbid([&](Item a, Item b) {
    return std::max(a, b) < values.size() &&
           std::ranges::any_of(constraints.must_agree, [&](std::uint32_t field) {
             return records::clash_in(values, field, values.numbers[a], values.numbers[b]);
           });
  });
}

/// Whether most of the neighbours that one of two nodes has, and that it could share, are the
/// other's too. Two places of one name are no copies, and their neighbours show it.
bool share_their_neighbours(const MatchGraph& graph, Item a, Item b) {
  if (graph.arcs.row(graph.nodes[a]).size() > graph.arcs.row(graph.nodes[b]).size())
    std::swap(a, b);
  int lead = 0;
  bool has_any = false;
  for (const Arc& arc : graph.arcs.row(graph.nodes[a])) {
    if (data::is_blank(graph.terms.names[arc.node]) ||
        graph.predicate(arc.relation) == data::term::type)
      continue;
    has_any = true;
    lead += std::ranges::binary_search(graph.arcs.row(graph.nodes[b]), arc) ? 1 : -1;
  }
  return !has_any || lead > 0;
}

bool mostly_equal(const records::Breakdown& breakdown) {
  return 2 * std::ranges::count(breakdown.fields, records::FieldScore::Outcome::same,
                                &records::FieldScore::outcome) >
         std::ssize(breakdown.fields);
}

void add_copies(const records::Scorer& scorer, const MatchGraph& graph,
                std::span<const Match> matches, Problem& problem) {
  DisjointSets copies(graph.items());
  for (const auto& [a, b, probability] : matches) {
    if (graph.pools[a] == graph.pools[b] &&
        !std::ranges::binary_search(problem.cannot_link, make_pair_key(a, b)) &&
        share_their_neighbours(graph, a, b) && mostly_equal(scorer.breakdown(a, b)))
      copies.join(a, b);
  }
  for (Item item = 0; item < graph.items(); ++item)
    problem.pairing.originals[item] = copies.find(item);
}

/// Of each source: the share of its linked targets that are linked to another of its own. Across
/// languages the records show few of the links, and so every target counts as linked.
std::vector<double> shares_with_a_twin(const MatchGraph& graph, std::span<const Match> matches,
                                       bool across_languages) {
  std::vector<bool> is_linked(graph.targets, across_languages);
  std::vector<bool> has_twin(graph.targets);
  for (const auto& [a, b, probability] : matches) {
    is_linked[a] = is_linked[b] = true;
    if (graph.pools[a] == graph.pools[b]) has_twin[a] = has_twin[b] = true;
  }
  std::vector<double> linked(graph.sources);
  std::vector<double> shares(graph.sources);
  for (Item item = 0; item < graph.targets; ++item) {
    if (!is_linked[item] || graph.pools[item] == kNone) continue;
    ++linked[graph.pools[item]];
    shares[graph.pools[item]] += has_twin[item] ? 1 : 0;
  }
  for (std::size_t source = 0; source < shares.size(); ++source)
    shares[source] /= linked[source] + 1;
  return shares;
}

/// Two nodes with no true partner can be linked only for lack of rivals, and are bad examples for
/// the ranker. Such pairs have low match weights, so only the upper half of the weights is kept.
std::vector<Match> surer_matches(const records::Scorer& scorer, const Pairing& pairing,
                                 std::span<const Match> matches) {
  std::vector<float> weights;
  std::vector<float> competing;
  for (const auto& [a, b, probability] : matches) {
    const bool has_won = competes(pairing, {a, b, Relation::same_as});
    weights.push_back(has_won ? scorer.score(a, b).match_weight : INFINITY);
    if (has_won) competing.push_back(weights.back());
  }
  std::ranges::sort(competing);
  std::vector<Match> surer;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (competing.empty() || weights[i] >= competing[competing.size() / 2])
      surer.push_back(matches[i]);
  }
  return surer;
}

float usual_known_probability(const Problem& problem) {
  std::vector<double> known;
  for (const auto& [a, b, probability] : matches_within(problem.same)) {
    if (problem.pairing.may_link(a, b)) known.push_back(problem.by_literals(a, b));
  }
  return known.empty() ? 1 : static_cast<float>(median(known));
}

}  // namespace

Seeds find_seeds(const RecordModel& records, const MatchGraph& graph, Problem& problem,
                 const OnProgress& progress) {
  add_keys(records.scorer.pairs(), problem);
  Seeds seeds;
  if (!problem.aligns) return seeds;
  problem.by_literals = [&](Item a, Item b) {
    return std::max(a, b) < graph.targets ? records.scorer.score(a, b).probability : 0;
  };
  const auto are_peers = [&](Item a, Item b) {
    return graph.pools[a] != kNone && graph.pools[b] != kNone;
  };

  LinkageOptions options;
  options.review = 0;
  const Linkage linkage = records::apply(records.scorer, options, progress);
  const ExpectedScore& expected = linkage.estimate.at(options.threshold);
  double doubt = 0;
  for (const JoinedPair& link : linkage.links) {
    doubt += 1 - link.probability;
    if (expected.precision.value > 0.5 && are_peers(link.a, link.b))
      seeds.matches.push_back({link.a, link.b, link.probability});
  }
  std::ranges::sort(seeds.matches, {}, &Match::ends);
  const auto beyond_doubt = [&](double precision, double doubts) {
    return std::max(0.0, (1 - precision) * expected.links - doubts);
  };
  seeds.lookalikes = beyond_doubt(expected.precision.value, doubt);
  seeds.most_lookalikes =
      beyond_doubt(before_widening(expected.precision.low, expected.links), doubt);
  seeds.can_tell = linkage.estimate.can_tell;

  if (!problem.knows_duplicates) {
    problem.pairing.has_duplicates =
        estimate_duplicates(problem.pairing, problem.duplicates, problem.same,
                            shares_with_a_twin(graph, seeds.matches, problem.across_languages));
  }
  add_copies(records.scorer, graph, seeds.matches, problem);
  std::erase_if(seeds.matches,
                [&](const Match& match) { return !problem.pairing.may_link(match.a, match.b); });
  seeds.usual_known = usual_known_probability(problem);
  seeds.examples = surer_matches(records.scorer, problem.pairing, seeds.matches);
  for (const auto& [a, b, match_weight, probability] : records.scorer.candidates()) {
    if (are_peers(a, b) && problem.pairing.may_link(a, b))
      seeds.candidates.push_back(
          {{a, b, Relation::same_as}, probability, match_weight * std::numbers::ln2_v<float>});
  }
  std::ranges::sort(seeds.candidates, {}, &Candidate::link);
  return seeds;
}

void add_seeds_of_helpers(std::span<const records::ScoredPair> pairs, const Pairing& pairing,
                          Seeds& seeds) {
  for (const auto& [a, b, match_weight, probability] : pairs) {
    if (probability > 0.5F && pairing.may_link(a, b)) seeds.examples.push_back({a, b, probability});
  }
  std::ranges::sort(seeds.examples, {}, &Match::ends);
}

}  // namespace sameish::matching
