#include "match/ontology/broader_links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/random.hpp"

namespace sameish::matching::ontology {
namespace {

enum Pattern : std::uint8_t {
  parents_partner,   ///< A term without a partner, under the partner of its parent.
  partners_parent,   ///< A term under its partner's parent, which has no partner.
  between_partners,  ///< The same, where both have partners.
  two_steps,         ///< Either, with a grandparent.
  scoped_synonym,  ///< The broader term's label is a broad synonym of the narrower, or the reverse.
  head_of_name,    ///< "tea kettle" under "kettle".
  another_species,  ///< The same, where "kettle" has children that are named so.
};

/// The first four follow from their equivalence. Curators leave out those that other links imply,
/// and so those rates are how often a link is wanted as well as true.
constexpr std::array<float, kBroaderPatterns> kPriorRates{0.9F, 0.9F, 0.9F, 0.2F, 0.7F, 0.3F, 0.7F};

struct Derivation {
  data::Link link;
  Pattern pattern;
  float premise;  ///< The probability of the equivalence that it rests on.
  std::array<Item, 2> partners{kNone, kNone};
};

class Deriver {
 public:
  Deriver(const Entities& entities, const Problem& problem)
      : entities_(entities),
        problem_(problem),
        items_(places_among(entities.targets, entities.graph.names.size())),
        has_partner_(problem.pairing.slots()) {}

  void add_from_hierarchies(std::span<const Match> matches) {
    const Terms& terms = *entities_.terms;
    for (const auto& [a, b, probability] : matches) {
      has_partner_[problem_.pairing.slot_for(a, b)] =
          has_partner_[problem_.pairing.slot_for(b, a)] = true;
    }
    for (const Match& match : matches) {
      for (const std::array partners :
           {std::array{match.a, match.b}, std::array{match.b, match.a}}) {
        const auto [own, other] = partners;
        const auto pattern = [&](data::NodeId node, Pattern if_alone) {
          return items_[node] != kNone &&
                         has_partner_[problem_.pairing.slot_for(items_[node], partners[1])]
                     ? between_partners
                     : if_alone;
        };
        const auto children = terms.children.row(entities_.targets[own]);
        const auto parents = terms.parents.row(entities_.targets[own]);
        for (const data::NodeId child : children) {
          // Two terms that are each under the other are equivalent.
          if (std::ranges::count(parents, child) > 0) continue;
          add(items_[child], other, pattern(child, parents_partner), match.probability, partners);
          for (const data::NodeId lower : terms.children.row(child))
            add(items_[lower], other, two_steps, match.probability, partners);
        }
        for (const data::NodeId parent : parents) {
          if (std::ranges::count(children, parent) > 0) continue;
          add(other, items_[parent], pattern(parent, partners_parent), match.probability, partners);
          for (const data::NodeId higher : terms.parents.row(parent))
            add(other, items_[higher], two_steps, match.probability, partners);
        }
      }
    }
  }

  void add_from_names(const Lexicon& lexicon) {
    const auto key_of = [](std::span<const Word> words) {
      Random key(0);
      for (const Word word : words) key = key.fork(word);
      return key.next();
    };
    const auto& entries = lexicon.entries.entries;
    std::unordered_multimap<std::uint64_t, std::size_t> labelled;
    for (std::size_t place = 0; place < entries.size(); ++place) {
      if (entries[place].scope == Scope::label)
        labelled.emplace(key_of(lexicon.words.row(place)), place);
    }
    for (std::size_t place = 0; place < entries.size(); ++place) {
      const Item own = entries[place].target;
      const Scope scope = entries[place].scope;
      const auto words = lexicon.words.row(place);
      const auto add_all = [&](std::span<const Word> name, Pattern pattern) {
        bool found = false;
        for (auto [at, end] = labelled.equal_range(key_of(name)); at != end; ++at) {
          const Item other = entries[at->second].target;
          const bool is_species = pattern == head_of_name && lexicon.names_a_genus[at->second];
          found =
              (scope == Scope::narrower
                   ? add(other, own, pattern, 1, {kNone, kNone})
                   : add(own, other, is_species ? another_species : pattern, 1, {kNone, kNone})) ||
              found;
        }
        return found;
      };
      if (scope >= Scope::broader) add_all(words, scoped_synonym);
      for (std::size_t cut = 1; scope == Scope::label && cut < words.size(); ++cut) {
        if (add_all(words.subspan(cut), head_of_name)) break;
      }
    }
  }

  std::vector<Derivation> derivations;

 private:
  bool add(Item narrow, Item broad, Pattern pattern, float premise, std::array<Item, 2> partners) {
    if (narrow == kNone || broad == kNone || problem_.same[narrow] == problem_.same[broad])
      return false;
    const Pool first = problem_.pairing.pool_of(narrow);
    const Pool second = problem_.pairing.pool_of(broad);
    if (first == second || first == kNone || second == kNone ||
        entities_.terms->deprecated[entities_.targets[narrow]] ||
        entities_.terms->deprecated[entities_.targets[broad]] ||
        !data::are_alike(entities_.kinds[entities_.targets[narrow]],
                         entities_.kinds[entities_.targets[broad]]))
      return false;
    derivations.push_back({{narrow, broad, Relation::broad_match}, pattern, premise, partners});
    return true;
  }

  const Entities& entities_;
  const Problem& problem_;
  std::vector<Item> items_;  ///< By node.
  std::vector<bool> has_partner_;
};

std::string reason_for(const Entities& entities, const Derivation& derivation) {
  const auto label = [&](Item item) {
    return entities.terms->label(entities.graph, entities.targets[item]);
  };
  const auto [narrow, broad, relation] = derivation.link;
  const auto [own, other] = derivation.partners;
  if (derivation.pattern == scoped_synonym)
    return fmt::format("a synonym says that '{}' is narrower than '{}'", label(narrow),
                       label(broad));
  if (derivation.pattern >= head_of_name)
    return fmt::format("the name '{}' qualifies '{}'", label(narrow), label(broad));
  if (other == broad) {
    return fmt::format("'{}' is under '{}', which matches '{}'", label(narrow), label(own),
                       label(broad));
  }
  return fmt::format("'{}' matches '{}', which is under '{}'", label(narrow), label(own),
                     label(broad));
}

}  // namespace

BroaderLinks derive_broader_links(const Entities& entities, const Problem& problem,
                                  const Lexicon& lexicon, std::span<const Candidate> chosen) {
  std::vector<Match> matches;
  const auto take = [&](const data::Link& link, float probability) {
    if (link.relation == Relation::same_as) matches.push_back({link.from, link.to, probability});
  };
  for (const data::Link& link : problem.known) take(link, 1);
  for (const Candidate& candidate : chosen) take(candidate.link, candidate.probability);
  Deriver deriver(entities, problem);
  deriver.add_from_hierarchies(matches);
  deriver.add_from_names(lexicon);

  const auto probability = [&](const Derivation& one) {
    return kPriorRates[one.pattern] * one.premise;
  };
  std::ranges::sort(deriver.derivations, {}, [&](const Derivation& one) {
    return std::tuple(one.link, -probability(one), one.pattern, one.partners);
  });
  BroaderLinks links;
  for (const Derivation& one : deriver.derivations) {
    if (links.contains(one.link)) continue;
    const Ground::Kind kind =
        one.pattern < scoped_synonym ? Ground::Kind::hierarchy : Ground::Kind::equal_names;
    links[one.link] = {probability(one), one.pattern, kind, reason_for(entities, one)};
  }
  return links;
}

}  // namespace sameish::matching::ontology
