#include "match/ontology/wording.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "match/ontology/term_search.hpp"

namespace sameish::matching::ontology {
namespace {

using Bag = std::vector<Word>;  ///< Sorted.

/// The words that a name of one source has in place of those of the other. Either may have none.
struct Rewording {
  std::array<Pool, 2> pools;
  std::array<Bag, 2> words;

  friend auto operator<=>(const Rewording&, const Rewording&) = default;
};

Bag without(const Bag& bag, const Bag& taken) {
  Bag rest;
  std::ranges::set_difference(bag, taken, std::back_inserter(rest));
  return rest;
}

class WordingLearner {
 public:
  WordingLearner(const Entities& entities, const Problem& problem, const Lexicon& lexicon)
      : entities_(entities),
        problem_(problem),
        pairing_(problem.pairing),
        lexicon_(lexicon),
        holders_(lexicon.vocabulary.size()),
        is_reworded_(pairing_.slots()) {
    for (std::uint32_t entry = 0; entry < lexicon.words.rows(); ++entry) {
      Bag& bag =
          bags_.emplace_back(lexicon.words.row(entry).begin(), lexicon.words.row(entry).end());
      std::ranges::sort(bag);
      named_.emplace(bag, entry);
      for (const Word word : bag) holders_[word].push_back(entry);
    }
  }

  std::map<Pair, float> learn() && {
    std::map<Rewording, std::size_t> seen;
    for (const auto& [a, b, relation] : problem_.known) {
      if (relation != Relation::same_as) continue;
      for (const Rewording& rewording : rewordings_between(a, b)) ++seen[rewording];
    }
    std::map<Pair, float> log_odds;
    for (const auto& [rewording, links] : seen) {
      if (links >= 2) judge(rewording, links, log_odds);
    }
    return log_odds;
  }

 private:
  Item target_of(std::uint32_t entry) const { return lexicon_.entries.entries[entry].target; }

  /// None for two terms that have an equal name.
  std::set<Rewording> rewordings_between(Item a, Item b) {
    /// Names that differ in more words are no longer one phrase in two wordings.
    constexpr std::size_t kMostWords = 3;
    if (pairing_.pool_of(a) > pairing_.pool_of(b)) std::swap(a, b);
    if (pairing_.pool_of(b) == kNone) return {};
    std::set<Rewording> found;
    for (auto [first, a_end] = lexicon_.places_of(a); first < a_end; ++first) {
      for (auto [second, b_end] = lexicon_.places_of(b); second < b_end; ++second) {
        if (bags_[first] == bags_[second]) return {};
        const std::array words{without(bags_[first], bags_[second]),
                               without(bags_[second], bags_[first])};
        if (words[0].size() < bags_[first].size() &&
            std::max(words[0].size(), words[1].size()) <= kMostWords)
          found.insert({{pairing_.pool_of(a), pairing_.pool_of(b)}, words});
      }
    }
    is_reworded_[pairing_.slot_for(a, b)] = is_reworded_[pairing_.slot_for(b, a)] = true;
    return found;
  }

  std::vector<Pair> pairs_joined_by(const Rewording& rewording) const {
    const std::size_t own = rewording.words[0].empty() ? 1 : 0;
    const Bag& taken = rewording.words[own];
    std::vector<Pair> pairs;
    for (const std::uint32_t entry : holders_[taken.front()]) {
      if (pairing_.pool_of(target_of(entry)) != rewording.pools[own] ||
          !std::ranges::includes(bags_[entry], taken))
        continue;
      Bag reworded;
      std::ranges::merge(without(bags_[entry], taken), rewording.words[1 - own],
                         std::back_inserter(reworded));
      for (auto [other, end] = named_.equal_range(reworded); other != end; ++other) {
        if (pairing_.pool_of(target_of(other->second)) == rewording.pools[1 - own])
          pairs.push_back(unordered_pair(target_of(entry), target_of(other->second)));
      }
    }
    sort_unique(pairs);
    return pairs;
  }

  void judge(const Rewording& rewording, std::size_t links, std::map<Pair, float>& log_odds) const {
    std::vector<Pair> pairs = pairs_joined_by(rewording);
    std::erase_if(pairs, [&](Pair pair) {
      return !may_be_same(entities_, problem_, first_of(pair), second_of(pair));
    });
    // A term with an equal name elsewhere is no counterexample, since that name would win.
    const auto wrong = std::ranges::count_if(pairs, [&](Pair pair) {
      return is_reworded_[pairing_.slot_for(first_of(pair), second_of(pair))] ||
             is_reworded_[pairing_.slot_for(second_of(pair), first_of(pair))];
    });
    // The first link only suggested the rewording. Half a link each way is Jeffreys's prior.
    const float own =
        std::log((static_cast<float>(links) - 0.5F) / (static_cast<float>(wrong) + 0.5F));
    for (const Pair pair : pairs) {
      float& best = log_odds.try_emplace(pair, own).first->second;
      best = std::max(best, own);
    }
  }

  const Entities& entities_;
  const Problem& problem_;
  const Pairing& pairing_;
  const Lexicon& lexicon_;
  std::vector<Bag> bags_;  ///< By entry.
  std::multimap<Bag, std::uint32_t> named_;
  std::vector<std::vector<std::uint32_t>> holders_;  ///< By word: its entries.
  std::vector<bool> is_reworded_;  ///< By slot: whether its known partner has no equal name.
};

}  // namespace

std::map<Pair, float> reworded_pairs(const Entities& entities, const Problem& problem,
                                     const Lexicon& lexicon) {
  if (problem.known_same < 2) return {};
  return WordingLearner(entities, problem, lexicon).learn();
}

}  // namespace sameish::matching::ontology
