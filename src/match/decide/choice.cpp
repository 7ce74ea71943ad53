#include "match/decide/choice.hpp"

#include <algorithm>
#include <optional>

#include "core/random.hpp"
#include "match/decide/average_linkage.hpp"

namespace sameish::matching {
namespace {

/// Of two groups with more pairs between them than this, only the candidates are listed, which
/// bounds the output.
constexpr std::size_t kMostImplied = 4096;

/// Stable, the greatest first. The vectorised sort of keys is several times as fast as comparing
/// the candidates.
void sort_by(float Candidate::*field, std::vector<Candidate>& candidates) {
  std::vector<Pair> keys(candidates.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i)
    keys[i] = make_pair_key(falling_key(candidates[i].*field), i);
  sort_pairs(keys);
  std::vector<Candidate> sorted;
  sorted.reserve(keys.size());
  for (const Pair key : keys) sorted.push_back(candidates[second_of(key)]);
  candidates = std::move(sorted);
}

/// Finds the sameAs candidate of a pair, if it has one.
class ScoredPairs {
 public:
  ScoredPairs(const Problem& problem, std::span<const Candidate> candidates)
      : problem_(problem), rows_(group_by_row<const Candidate*>(problem.same.size(), [&](auto add) {
          for (const Candidate& candidate : candidates) {
            if (candidate.link.relation != Relation::same_as) continue;
            add(candidate.link.from, &candidate);
            add(candidate.link.to, &candidate);
          }
        })) {}

  std::span<const Candidate* const> of(Item item) const { return rows_.row(item); }

  const Candidate* find(Item a, Item b) const {
    for (const Candidate* candidate : of(of(a).size() < of(b).size() ? a : b)) {
      if (ends_of(candidate->link) == unordered_pair(a, b)) return candidate;
    }
    return nullptr;
  }

  /// The probability of any pair by itself. None for one that is never scored.
  std::optional<float> alone(Item a, Item b) const {
    if (const Candidate* candidate = find(a, b)) return candidate->probability;
    if (!problem_.pairing.may_link(a, b) || !(problem_.asked[a] || problem_.asked[b]))
      return std::nullopt;
    return problem_.by_literals ? problem_.by_literals(a, b) : 0;
  }

 private:
  const Problem& problem_;
  SparseRows<const Candidate*> rows_;
};

std::vector<Merge> merges_of(std::span<const Candidate> candidates, const ScoredPairs& scored,
                             const Problem& problem, double threshold) {
  std::vector<Candidate> ranked;
  std::ranges::copy_if(candidates, std::back_inserter(ranked), [&](const Candidate& candidate) {
    return candidate.link.relation == Relation::same_as &&
           candidate.probability >= std::min<double>(threshold, kLeastMerge);
  });
  // Ties fall by score and then by chance, since files often list partners in a like order.
  Random(0).shuffle(ranked);
  sort_by(&Candidate::score, ranked);
  std::vector<Merge> edges;
  edges.reserve(problem.keyed.size() + ranked.size());
  for (const Pair pair : problem.keyed) edges.push_back({first_of(pair), second_of(pair), kByKey});
  for (const auto& [link, probability, score] : ranked)
    edges.push_back({link.from, link.to, probability});

  const Pairing& pairing = problem.pairing;
  Labels sources;
  for (Item item = 0; item < pairing.items(); ++item)
    sources.push_back(item < problem.targets ? pairing.pool_of(item) : kNone);
  MergeRules rules{.sources = sources,
                   .holds_once = pairing.has_duplicates,
                   .originals = pairing.originals,
                   .rejected = problem.cannot_link,
                   .probability = [&](Item a, Item b) { return scored.alone(a, b); }};
  rules.holds_once.flip();
  const SparseRows<Item> known = members_by_label(problem.same);
  for (Item item = 0; item < pairing.items(); ++item)
    rules.joined.push_back(make_pair_key(known.row(problem.same[item]).front(), item));
  if (problem.clash) {
    rules.clash = [&](Members a, Members b) {
      return std::ranges::find_first_of(a, b, std::cref(problem.clash)) != a.end();
    };
  }
  return average_linkage(std::move(edges), rules);
}

/// Makes the groups, and lists their new pairs. Those that a key joins are certain.
Choice join_groups(std::span<const Merge> merges, const ScoredPairs& scored,
                   const Problem& problem) {
  Choice choice;
  std::vector<float> doubts(problem.same.size());  // Each pair's is kept at one of its ends.
  choice.groups = replay(problem.same, merges, [&](const Merge& merge, Members of_a, Members of_b) {
    const Pair ends = unordered_pair(merge.a, merge.b);
    const bool by_key = std::ranges::binary_search(problem.keyed, ends) && merge.probability == 1;
    const Candidate* cause = scored.find(merge.a, merge.b);
    const auto add = [&](Item a, Item b) {
      const std::optional<float> own = by_key ? 1 : scored.alone(a, b);
      if (!own) return;
      doubts[a] += 1 - *own;
      const bool stands = unordered_pair(a, b) == ends || *own >= 0.5F;
      (stands ? choice.links : choice.implied)
          .push_back({data::canonical({a, b, Relation::same_as}),
                      link_probability(merge.probability, *own),
                      cause != nullptr ? cause->score : 0});
    };
    if (of_a.size() * of_b.size() <= kMostImplied)
      return for_each_joined(of_a, of_b, kMostImplied, add);
    if (of_a.size() > of_b.size()) std::swap(of_a, of_b);
    if (cause == nullptr) add(merge.a, merge.b);
    for (const Item a : of_a) {
      for (const Candidate* candidate : scored.of(a)) {
        const Item b = candidate->link.from == a ? candidate->link.to : candidate->link.from;
        if (std::ranges::find(of_b, b) != of_b.end()) add(a, b);
      }
    }
  });
  const SparseRows<Item> groups = members_by_label(choice.groups);
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    float doubt = 0;
    for (const Item item : groups.row(group)) doubt += doubts[item];
    const auto size = static_cast<float>(groups.row(group).size());
    choice.coherence.push_back(1 - doubt / std::max(1.0F, size * (size - 1) / 2));
  }
  return choice;
}

/// Takes links by falling probability.
void drop_needless_relations(const Pairing& pairing, std::vector<Candidate>& links) {
  std::vector<bool> served(pairing.slots());
  std::erase_if(links, [&](const Candidate& candidate) {
    const auto [a, b, relation] = candidate.link;
    const std::size_t first = pairing.slot_for(a, b);
    const std::size_t second = pairing.slot_for(b, a);
    const bool is_needless = served[first] && served[second];
    served[first] = served[second] = true;
    return is_needless && relation != Relation::same_as && candidate.probability < 0.5F;
  });
}

}  // namespace

std::vector<Candidate> Choice::all() const {
  std::vector<Candidate> both = links;
  both.insert(both.end(), implied.begin(), implied.end());
  return both;
}

Choice choose_links(std::span<const Candidate> candidates, const Problem& problem,
                    double threshold) {
  const ScoredPairs scored(problem, candidates);
  const std::vector<Merge> merges = merges_of(candidates, scored, problem, threshold);
  Choice choice = join_groups(merges_from(merges, threshold), scored, problem);
  std::ranges::copy_if(candidates, std::back_inserter(choice.links), [&](const Candidate& one) {
    const auto [a, b, relation] = one.link;
    return relation != Relation::same_as && choice.groups[a] != choice.groups[b] &&
           !(problem.clash && problem.clash(a, b));
  });
  for (std::vector<Candidate>* links : {&choice.links, &choice.implied}) {
    std::erase_if(*links, [&](const Candidate& candidate) {
      return candidate.probability < threshold ||
             !(problem.asked[candidate.link.from] || problem.asked[candidate.link.to]);
    });
  }
  sort_by(&Candidate::probability, choice.links);
  drop_needless_relations(problem.pairing, choice.links);
  return choice;
}

}  // namespace sameish::matching
