#include "match/ontology/term_search.hpp"

#include <algorithm>

#include "match/compare/item_vectors.hpp"
#include "search/term_search.hpp"

namespace sameish::matching::ontology {
namespace {

/// For each name, and each term's meaning. Twice as many found few more links.
constexpr std::size_t kNearestNames = 6;
constexpr std::size_t kNearestMeanings = 10;
constexpr std::size_t kNearestDefinitions = 1;
constexpr std::size_t kPostings = 1024;  ///< Bounds the time of one search.

/// `keyed` pairs a key with each target that has it.
void add_those_with_one_key(std::vector<Pair> keyed, std::vector<Pair>& pairs) {
  /// A name that more terms share tells none of them apart.
  constexpr std::size_t kLargestGroup = 64;
  sort_unique(keyed);
  for (std::size_t at = 0; at < keyed.size();) {
    const auto group = data::pairs_from(std::span(keyed).subspan(at), first_of(keyed[at]));
    at += group.size();
    for (std::size_t i = 0; i < group.size() && group.size() <= kLargestGroup; ++i) {
      for (const Pair other : group.subspan(i + 1))
        pairs.push_back(make_pair_key(second_of(group[i]), second_of(other)));
    }
  }
}

void add_nearest_names(const Lexicon& lexicon, std::span<const Item> asking,
                       std::span<const Item> offered, std::vector<Pair>& pairs) {
  const auto entries_of = [&](std::span<const Item> targets) {
    std::vector<std::uint32_t> places;
    for (const Item target : targets) {
      for (auto [place, end] = lexicon.places_of(target); place < end; ++place)
        places.push_back(place);
    }
    return places;
  };
  const std::vector<std::uint32_t> queries = entries_of(asking);
  const SparseRows<std::uint32_t> found = search::best_by_terms(
      lexicon.grams, queries, lexicon.grams, entries_of(offered), {kNearestNames, kPostings});
  const auto& entries = lexicon.entries.entries;
  for (std::size_t row = 0; row < found.rows(); ++row) {
    for (const std::uint32_t other : found.row(row))
      pairs.push_back(unordered_pair(entries[queries[row]].target, entries[other].target));
  }
}

}  // namespace

bool may_be_same(const Entities& entities, const Problem& problem, Item a, Item b) {
  return problem.same[a] != problem.same[b] && problem.pairing.may_link(a, b) &&
         data::are_alike(entities.kinds[entities.targets[a]],
                         entities.kinds[entities.targets[b]]) &&
         !std::ranges::binary_search(problem.cannot_link, unordered_pair(a, b)) &&
         !(problem.clash && problem.clash(a, b));
}

void for_each_search(const Entities& entities, const Pairing& pairing,
                     FunctionRef<void(Members, Members)> search) {
  for (const bool properties : {false, true}) {
    std::vector<std::vector<Item>> members(entities.sources);
    for (Pool pool = 0; pool < entities.sources; ++pool) {
      std::ranges::copy_if(
          pairing.members(pool), std::back_inserter(members[pool]), [&](Item item) {
            return data::is_property(entities.kinds[entities.targets[item]]) == properties;
          });
    }
    for (Pool from = 0; from < entities.sources; ++from) {
      for (Pool to = 0; to < entities.sources; ++to) {
        if (pairing.allows(from, to) && !members[from].empty() && !members[to].empty())
          search(members[from], members[to]);
      }
    }
  }
}

void add_found(Members asking, const SparseRows<Item>& found, std::vector<Pair>& pairs) {
  for (std::size_t row = 0; row < found.rows(); ++row) {
    for (const Item other : found.row(row)) pairs.push_back(unordered_pair(asking[row], other));
  }
}

void add_nearest_texts(const SparseMatrix& texts, Members asking, Members offered, std::size_t k,
                       std::vector<Pair>& pairs) {
  // A text has more terms than a name, and fewer of them are shared.
  add_found(asking, search::best_by_terms(texts, asking, texts, offered, {k, 4 * kPostings}),
            pairs);
}

std::vector<Pair> candidate_pairs(const Entities& entities, const Problem& problem,
                                  const TermEvidence& evidence, kernels::Backend backend) {
  std::vector<Pair> pairs;
  std::vector<Pair> spellings;
  std::vector<Pair> references;
  for (Item target = 0; target < problem.targets; ++target) {
    for (const Lexicon::Entry& entry : evidence.lexicon().entries.row(target))
      spellings.push_back(make_pair_key(entry.spelling, target));
    for (const std::uint32_t reference : evidence.references().row(target))
      references.push_back(make_pair_key(reference, target));
    for (const SparseEntry& other : evidence.instances().row(target))
      pairs.push_back(make_pair_key(target, other.column));
  }
  add_those_with_one_key(std::move(spellings), pairs);
  add_those_with_one_key(std::move(references), pairs);

  for_each_search(entities, problem.pairing, [&](Members asking, Members offered) {
    add_nearest_names(evidence.lexicon(), asking, offered, pairs);
    add_nearest_texts(evidence.definitions(), asking, offered, kNearestDefinitions, pairs);
    if (entities.meanings)
      add_found(asking,
                nearest_items(backend, entities.meanings->means, asking, offered, kNearestMeanings),
                pairs);
  });
  sort_unique(pairs);
  std::erase_if(pairs, [&](Pair pair) {
    return !may_be_same(entities, problem, first_of(pair), second_of(pair));
  });
  return pairs;
}

}  // namespace sameish::matching::ontology
