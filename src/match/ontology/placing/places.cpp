#include "match/ontology/placing/places.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/linear_algebra.hpp"
#include "core/parallel.hpp"
#include "core/strings.hpp"
#include "match/compare/item_vectors.hpp"
#include "match/ontology/term_search.hpp"
#include "search/term_search.hpp"

namespace sameish::matching::ontology {
namespace {

/// For each term, by each of its texts.
constexpr std::size_t kNearestLabels = 8;
constexpr std::size_t kNearestWords = 12;
constexpr std::size_t kNearestWholeNames = 4;
constexpr std::size_t kNearestKnown = 3;

class PlaceFinder {
 public:
  PlaceFinder(const Entities& entities, const Pairing& pairing, const TermTexts& texts,
              std::span<const data::Link> known, const PlaceFeatures& weights)
      : entities_(entities),
        pairing_(pairing),
        texts_(texts),
        weights_(weights),
        partners_(group_by_row<Item>(pairing.slots(), [&](auto add) {
          for (const auto& [a, b, relation] : known) {
            if (!may_pair(a, b)) continue;
            add(pairing_.slot_for(a, b), b);
            add(pairing_.slot_for(b, a), a);
          }
        })) {}

  SparseRows<Place> find(std::vector<Pair> pairs, kernels::Backend backend) && {
    add_by_texts(pairs, backend);
    // Both ways round at first, to see which source the curator went through.
    for (const Pair pair : std::vector(pairs)) pairs.push_back(swapped(pair));
    add_places(std::move(pairs));
    score(0, kTextWeights);
    keep_one_direction();
    score(0, kTextWeights);
    const Relatives relatives(entities_, chances(false));
    add_places(proposed_by_others());
    score(0, kTextWeights);
    parallel_for(places_.size(), [&](std::size_t i) {
      Place& one = places_[i];
      one.votes = relatives.votes(one.term, one.place);
      one.crowding = std::log(one.standings[1].share);
    });
    score(kTextWeights, weights_.size());
    add_what_is_known();

    SparseRows<Place> rows;
    for (std::size_t i = 1; i <= places_.size(); ++i) {
      if (i == places_.size() || slot_of(places_[i], 0) != slot_of(places_[i - 1], 0))
        rows.offsets.push_back(i);
    }
    rows.entries = std::move(places_);
    return rows;
  }

 private:
  std::size_t slot_of(const Place& one, std::size_t end) const {
    return end == 0 ? pairing_.slot_for(one.term, one.place)
                    : pairing_.slot_for(one.place, one.term);
  }
  bool is_leaf(Item item) const {
    return entities_.terms->children.row(entities_.targets[item]).empty();
  }
  std::string_view namespace_of(Item item) const {
    const std::string_view iri = entities_.graph.names[entities_.targets[item]];
    return iri.substr(0, iri.size() - local_name(iri).size());
  }

  bool may_pair(Item a, Item b) const {
    const Pool first = pairing_.pool_of(a);
    const Pool second = pairing_.pool_of(b);
    return a != b && pairing_.allows(first, second) &&
           (pairing_.reference == kNone ||
            (first == pairing_.reference) != (second == pairing_.reference)) &&
           !entities_.terms->deprecated[entities_.targets[a]] &&
           !entities_.terms->deprecated[entities_.targets[b]] &&
           data::are_alike(entities_.kinds[entities_.targets[a]],
                           entities_.kinds[entities_.targets[b]]);
  }

  void add_by_texts(std::vector<Pair>& pairs, kernels::Backend backend) const {
    for_each_search(entities_, pairing_, [&](Members asking, Members offered) {
      add_nearest_texts(texts_.labels, asking, offered, kNearestLabels, pairs);
      add_nearest_texts(texts_.words, asking, offered, kNearestWords, pairs);
      add_nearest_texts(texts_.names, asking, offered, kNearestWholeNames, pairs);
      if (entities_.meanings)
        add_found(asking,
                  nearest_items(backend, entities_.meanings->means, asking, offered, kNearestWords),
                  pairs);
    });
  }

  /// `pairs` are of a term and a place.
  void add_places(std::vector<Pair> pairs) {
    std::erase_if(pairs, [&](Pair pair) { return !may_pair(first_of(pair), second_of(pair)); });
    sort_unique(pairs);
    const std::size_t first = places_.size();
    const auto key_of = [&](const Place& one) { return std::pair(slot_of(one, 0), one.place); };
    for (const Pair pair : pairs) {
      const Place one{first_of(pair), second_of(pair)};
      if (!std::ranges::binary_search(std::span(places_).first(first), key_of(one), {}, key_of))
        places_.push_back(one);
    }
    parallel_ranges(places_.size() - first, 1024, [&](std::size_t begin, std::size_t end) {
      for (Place& one : std::span(places_).subspan(first + begin, end - begin)) {
        one.texts = texts_.compare(one.term, one.place);
        one.in_one_namespace = namespace_of(one.term) == namespace_of(one.place);
        one.leaf_over_others = is_leaf(one.term) && !is_leaf(one.place);
      }
    });
    std::ranges::sort(places_, {}, key_of);
    if (!entities_.meanings) return;
    const Matrix& means = entities_.meanings->means;
    for (Place& one : places_) one.meaning = dot(means.row(one.term), means.row(one.place));
    const std::vector<float> best = greatest(0, [](const Place& one) { return one.meaning; });
    for (Place& one : places_) one.meaning -= best[slot_of(one, 0)];
  }

  /// By slot.
  template <class Value>
  std::vector<float> greatest(std::size_t end, Value value) const {
    std::vector<float> best(pairing_.slots(), -INFINITY);
    for (const Place& one : places_)
      best[slot_of(one, end)] = std::max(best[slot_of(one, end)], value(one));
    return best;
  }

  /// By the weights from `begin` to `end`.
  void score(std::size_t begin, std::size_t end) {
    /// Odds beyond e^30 would cost the sums their digits.
    constexpr float kMostLogOdds = 30;
    for (Place& one : places_) {
      const PlaceFeatures features = features_of_place(one);
      one.log_odds = 0;
      for (std::size_t i = begin; i < end; ++i)
        one.log_odds += weights_[i].value * features[i].value;
      one.log_odds = std::clamp(one.log_odds, -kMostLogOdds, kMostLogOdds);
    }
    for (const std::size_t side : {1, 0}) {
      const std::vector<float> best = greatest(side, [](const Place& one) { return one.log_odds; });
      std::vector<float> odds(pairing_.slots());
      for (const Place& one : places_) odds[slot_of(one, side)] += std::exp(one.log_odds);
      for (Place& one : places_) {
        const std::size_t at = slot_of(one, side);
        one.standings[side] = {std::exp(one.log_odds) / odds[at], one.log_odds == best[at]};
        if (side == 0) one.chance = std::exp(one.log_odds) / (1 + odds[at]);
      }
    }
  }

  /// What the known links look like from the terms of one source.
  struct View {
    /// The pairs that are the best for an end, and whose term has links; and those that are none.
    double strong = 0;
    double unconfirmed = 0;
    /// The leaves with no link and with some; and those whose best place has a link to another.
    std::array<double, 2> leaves{};
    std::array<double, 2> beside_others{};

    /// Low for the source that the curator went through. Its linked terms have all their links,
    /// and their best places are no more often those of another link than its other terms' are.
    double doubt() const {
      return unconfirmed / (strong + 1) +
             std::max(0.0, beside_others[1] / (leaves[1] + 1) - beside_others[0] / (leaves[0] + 1));
    }
  };

  void keep_one_direction() {
    const auto pools_of = [&](const Place& one) {
      return make_pair_key(pairing_.pool_of(one.term), pairing_.pool_of(one.place));
    };
    std::map<Pair, View> views;
    for (const Place& one : places_) {
      View& view = views[pools_of(one)];
      const bool is_linked = !partners_.row(slot_of(one, 0)).empty();
      const auto there = partners_.row(slot_of(one, 1));
      const auto own = std::ranges::count(there, one.term);
      if (is_linked && (one.standings[0].is_best || one.standings[1].is_best)) {
        ++view.strong;
        view.unconfirmed += own == 0 ? 1 : 0;
      }
      if (!one.standings[0].is_best || !is_leaf(one.term)) continue;
      ++view.leaves[is_linked ? 1 : 0];
      view.beside_others[is_linked ? 1 : 0] += std::ssize(there) > own ? 1 : 0;
    }
    // The earlier source, or the one that is looked up, is placed unless the other leads by two
    // standard errors of a share, or by four against a reference.
    const double lead = pairing_.reference == kNone ? 1 : 2;
    const auto doubt = [&](Pair pools) {
      const bool is_usual = pairing_.reference == kNone ? first_of(pools) <= second_of(pools)
                                                        : second_of(pools) == pairing_.reference;
      return views[pools].doubt() + (is_usual ? 0 : lead / std::sqrt(views[pools].strong + 1));
    };
    std::erase_if(places_, [&](const Place& one) {
      return doubt(pools_of(one)) > doubt(swapped(pools_of(one)));
    });
  }

  /// By term.
  SparseMatrix chances(bool with_known) const {
    SparseMatrix rows = group_by_row<SparseEntry>(pairing_.items(), [&](auto add) {
      std::size_t last = SIZE_MAX;
      for (const Place& one : places_) {
        const auto known = with_known ? partners_.row(slot_of(one, 0)) : Members();
        if (known.empty() && one.standings[0].share >= kLeastProbability)
          add(one.term, {one.place, one.standings[0].share});
        if (std::exchange(last, slot_of(one, 0)) == slot_of(one, 0)) continue;
        for (const Item partner : known) add(one.term, {partner, 1});
      }
    });
    combine_repeats(rows);
    return rows;
  }

  /// The places of each term's relatives, and of the linked terms that are most like it.
  std::vector<Pair> proposed_by_others() const {
    const Relatives relatives(entities_, chances(true));
    std::map<Pair, std::vector<Item>> placed;  // By the two sources.
    for (const Place& one : places_) {
      std::vector<Item>& terms =
          placed[make_pair_key(pairing_.pool_of(one.term), pairing_.pool_of(one.place))];
      if (terms.empty())
        std::ranges::copy(pairing_.members(pairing_.pool_of(one.term)), std::back_inserter(terms));
    }
    std::vector<Pair> pairs;
    for (const auto& [pools, terms] : placed) {
      const auto known_places = [&, pool = second_of(pools)](Item term) {
        return partners_.row(pairing_.slot(term, pool));
      };
      std::vector<Item> linked = terms;
      std::erase_if(linked, [&](Item term) { return known_places(term).empty(); });
      const SparseRows<Item> likest =
          search::best_by_terms(texts_.words, terms, texts_.words, linked, {kNearestKnown, 1024});
      for (std::size_t at = 0; at < terms.size(); ++at) {
        std::vector<Item> suggested;
        relatives.propose(terms[at], suggested);
        for (const Item other : likest.row(at))
          std::ranges::copy(known_places(other), std::back_inserter(suggested));
        for (const Item place : suggested) {
          if (pairing_.pool_of(place) == second_of(pools))
            pairs.push_back(make_pair_key(terms[at], place));
        }
      }
    }
    return pairs;
  }

  void add_what_is_known() {
    /// Bounds the time on a place that very many terms go to.
    constexpr std::size_t kMostCompared = 32;
    const Relatives relatives(entities_, chances(true));
    parallel_for(places_.size(), [&](std::size_t i) {
      Place& one = places_[i];
      one.known_votes = relatives.votes(one.term, one.place);
      float likest = 0;
      for (const Item other : partners_.row(slot_of(one, 1))) {
        if (other == one.term || ++one.known_there > kMostCompared) continue;
        const TextLikeness texts = texts_.compare(one.term, other);
        const float likeness = (texts.labels + texts.words) / 2;
        one.like_known = std::hypot(one.like_known, likeness);
        if (likeness > likest) std::tie(likest, one.likest_known) = std::pair(likeness, other);
      }
    });
    for (const std::size_t side : {0, 1}) {
      std::vector<float> claims(pairing_.slots());
      for (const Place& one : places_) claims[slot_of(one, side)] += one.standings[1 - side].share;
      for (Place& one : places_)
        one.standings[side].other_claims =
            std::max(0.0F, claims[slot_of(one, side)] - one.standings[1 - side].share);
    }
  }

  const Entities& entities_;
  const Pairing& pairing_;
  const TermTexts& texts_;
  const PlaceFeatures& weights_;
  SparseRows<Item> partners_;  ///< By slot: the other ends of its known links.
  std::vector<Place> places_;  ///< By the term's slot, and then by place.
};

}  // namespace

PlaceFeatures features_of_place(const Place& place) {
  // The roots make a first shared word count more than a tenth.
  const float labels = std::sqrt(place.texts.labels);
  const float words = std::sqrt(place.texts.words);
  const float names = std::sqrt(place.texts.names);
  const float leaf_over_others = place.leaf_over_others ? 1 : 0;
  return std::to_array<NamedValue>({
      {"first: labels", labels},
      {"first: words", words},
      {"first: names", names},
      {"first: meaning", place.meaning},
      {"first: a leaf over others", leaf_over_others},
      {"constant", 1},
      {"labels", labels},
      {"words", words},
      {"names", names},
      {"meaning", place.meaning},
      {"a leaf over others", leaf_over_others},
      {"siblings", std::sqrt(place.votes.siblings)},
      {"cousins, near", std::sqrt(place.votes.near)},
      {"cousins, far", std::sqrt(place.votes.far)},
      {"parents and children", std::sqrt(place.votes.lineal)},
      {"crowding", place.crowding},
  });
}

SparseRows<Place> find_places(const Entities& entities, const Pairing& pairing,
                              const TermTexts& texts, std::span<const data::Link> known,
                              std::vector<Pair> also, kernels::Backend backend,
                              const PlaceFeatures& weights) {
  return PlaceFinder(entities, pairing, texts, known, weights).find(std::move(also), backend);
}

}  // namespace sameish::matching::ontology
