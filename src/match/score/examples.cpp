#include "match/score/examples.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "match/decide/one_to_one.hpp"

namespace sameish::matching {
namespace {

// Bounds on the time of a round, chosen on the evaluation sets.
constexpr std::size_t kMostExamples = 3000;
constexpr std::size_t kMostNegatives = 20;  ///< For each end of an example.
constexpr std::size_t kNegativesKept = 8;   ///< For the next round.
/// With this many known links, the ranker needs no other examples. Chosen on the evaluation sets.
constexpr std::size_t kEnoughKnown = 300;

/// For each end of each example: its pair, and then the `pairs` that are surely no match of it.
SparseRows<Pair> lists_of_pairs(const Problem& problem, std::span<const Match> examples,
                                std::span<const Pair> pairs, std::span<const Match> believed) {
  const Pairing& pairing = problem.pairing;
  DisjointSets sets(problem.same.size());
  for (const auto& [a, b, probability] : believed) {
    if (probability > 0.3F) sets.join(problem.same[a], problem.same[b]);
  }
  const Labels perhaps = select(sets.labels(), problem.same);
  const SparseRows<std::uint32_t> slots = pairs_by_slot(pairing, pairs);
  SparseRows<Pair> lists;
  for (const auto& [a, b, probability] : examples) {
    for (const auto& [item, partner] : {std::pair(a, b), std::pair(b, a)}) {
      const Pool pool = pairing.pool_of(partner);
      lists.entries.push_back(make_pair_key(a, b));
      for (const std::uint32_t i : slots.row(pairing.slot(item, pool))) {
        const Item other = first_of(pairs[i]) == item ? second_of(pairs[i]) : first_of(pairs[i]);
        const bool may_be_same = problem.same[other] == problem.same[item] ||
                                 pairing.originals[other] == pairing.originals[partner] ||
                                 (!pairing.is_exclusive(pool) && perhaps[other] == perhaps[item]);
        if (!may_be_same && lists.entries.size() - lists.offsets.back() < 8 * kMostNegatives)
          lists.entries.push_back(pairs[i]);
      }
      lists.end_row();
    }
  }
  return lists;
}

bool is_among(std::span<const Match> sorted, const Match& match) {
  return std::ranges::binary_search(sorted, match.ends(), {}, &Match::ends);
}

/// Whether the list's first pair is the most alike without its literals.
bool leads_in_graph(const EvidenceSet& evidence, const Matrix& features, std::size_t begin,
                    std::size_t end) {
  const std::vector<float> none(evidence.width());
  std::vector<float> own;
  const auto similarity = [&](std::size_t row) {
    own.assign(features.row(row).begin(), features.row(row).end());
    evidence.take_literals_from(none.data(), own.data());
    float sum = 0;
    for (const std::size_t column : evidence.similarity_columns()) sum += own[column];
    return sum;
  };
  const float first = similarity(begin);
  std::size_t row = begin + 1;
  while (row < end && similarity(row) < first) ++row;
  return row == end && first > 0;
}

/// The seeds are pairs whose names are alike, and the ranker would learn from them that a match
/// needs like names. So in one of a seed's two lists, its features of names are replaced by those
/// of an unrelated pair: where the graph finds it too, and across languages, where the graph must.
/// Returns `TrainingSet::found_by_graph`.
float hide_names(const EvidenceSet& evidence, const Problem& problem,
                 std::span<const Match> examples, std::span<const Match> seeded,
                 const SparseRows<Pair>& lists, Matrix& features) {
  std::vector<float> unrelated(evidence.width());
  float competing = 0;
  float found = 0;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (!is_among(seeded, examples[i]) || !(problem.across_languages || problem.needs_seeds))
      continue;
    const auto ends = std::span(lists.offsets).subspan(2 * i + i % 2, 2);
    const bool is_found =
        problem.across_languages || leads_in_graph(evidence, features, ends[0], ends[1]);
    if (competes(problem.pairing, {examples[i].a, examples[i].b, Relation::same_as})) {
      ++competing;
      found += is_found ? 1 : 0;
    }
    if (!is_found) continue;
    const Match& other = examples[Random(i).below(examples.size())];
    evidence.compare_unordered(examples[i].a, other.b, unrelated.data());
    evidence.take_literals_from(unrelated.data(), features.row(ends[0]).data());
  }
  return competing > 0 ? found / competing : 1;
}

}  // namespace

std::vector<Match> matches_within(const Labels& same) {
  /// Keeps the pairs linear in the size of a group.
  constexpr std::size_t kReach = 8;
  const SparseRows<Item> groups = members_by_label(same);
  std::vector<Match> matches;
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    const auto members = groups.row(group);
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(members.size(), i + 1 + kReach); ++j)
        matches.push_back({members[i], members[j], 1});
    }
  }
  return matches;
}

SparseRows<std::uint32_t> pairs_by_slot(const Pairing& pairing, std::span<const Pair> pairs) {
  return group_by_row<std::uint32_t>(pairing.slots(), [&](auto add) {
    for (std::uint32_t i = 0; i < pairs.size(); ++i) {
      add(pairing.slot_for(first_of(pairs[i]), second_of(pairs[i])), i);
      add(pairing.slot_for(second_of(pairs[i]), first_of(pairs[i])), i);
    }
  });
}

std::vector<Match> choose_examples(const Problem& problem, std::span<const Match> seeded,
                                   std::span<const Match> found, Random random) {
  const Pairing& pairing = problem.pairing;
  const auto is_usable = [&](const Match& match) {
    return match.b < problem.targets &&
           pairing.allows(pairing.pool_of(match.a), pairing.pool_of(match.b));
  };
  // A run for a few nodes should not spend its time on training.
  const std::size_t most =
      std::clamp(static_cast<std::size_t>(std::ranges::count(problem.asked, true)), kEnoughKnown,
                 kMostExamples);
  const auto keep_at_most = [&](std::vector<Match>& matches, std::size_t count) {
    if (matches.size() <= count) return;
    random.shuffle(matches);
    matches.resize(count);
  };
  std::vector<Match> examples;
  std::ranges::copy_if(matches_within(problem.same), std::back_inserter(examples), is_usable);
  if (examples.size() < kEnoughKnown) {
    std::ranges::copy_if(seeded, std::back_inserter(examples), is_usable);
    // Found matches add the hard cases that the seeds lack. Only those that have beaten rivals are
    // taken, since any other would only repeat the ranker's own score.
    std::vector<Match> won;
    std::ranges::copy_if(found, std::back_inserter(won), [&](const Match& match) {
      return is_usable(match) && match.probability > 0.5F &&
             competes(pairing, {match.a, match.b, Relation::same_as}) && !is_among(seeded, match);
    });
    // Across languages most matches are of that kind.
    if (!problem.across_languages) keep_at_most(won, examples.size());
    examples.insert(examples.end(), won.begin(), won.end());
  }
  keep_at_most(examples, most);
  return examples;
}

TrainingSet training_set(const EvidenceSet& evidence, const Problem& problem,
                         std::span<const Match> examples, std::span<const Pair> pairs,
                         std::span<const Match> believed, std::span<const Match> seeded,
                         const std::optional<Ranker>& last) {
  const SparseRows<Pair> lists = lists_of_pairs(problem, examples, pairs, believed);
  const std::vector<Pair>& rows = lists.entries;
  TrainingSet set;
  RankingExamples& ranking = set.ranking;
  ranking.features = Matrix(rows.size(), evidence.width());
  std::vector<float> hardness(rows.size());
  parallel_ranges(rows.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      float* features = ranking.features.row(row).data();
      evidence.compare_unordered(first_of(rows[row]), second_of(rows[row]), features);
      for (const std::size_t column : evidence.similarity_columns())
        hardness[row] += features[column];
      if (last && last->width() == evidence.width()) hardness[row] = last->score(features);
    }
  });

  set.found_by_graph = hide_names(evidence, problem, examples, seeded, lists, ranking.features);

  std::vector<std::uint32_t> order = indices_below(rows.size());
  for (std::size_t i = 0; i < lists.rows(); ++i) {
    const auto list = std::span(order).subspan(lists.offsets[i], lists.row(i).size());
    std::ranges::stable_sort(list.subspan(1), std::greater(),
                             [&](std::uint32_t row) { return hardness[row]; });
    for (std::size_t rank = 0; rank < std::min(list.size(), kMostNegatives + 1); ++rank) {
      ranking.lists.entries.push_back(list[rank]);
      if (rank <= kNegativesKept) set.hardest.push_back(rows[list[rank]]);
    }
    ranking.lists.end_row();
  }
  return set;
}

}  // namespace sameish::matching
