#include "match/ontology/placing/placing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "match/decide/duplicates.hpp"
#include "match/decide/known_links.hpp"
#include "match/decide/one_to_one.hpp"
#include "text/grams.hpp"

namespace sameish::matching::ontology {
namespace {

constexpr std::size_t kFolds = 5;
/// Bounds the time of learning.
constexpr std::size_t kMostExamples = 1500;

data::Link link_to(const Place& place, std::size_t relation) {
  if (relation == kNarrower) return {place.place, place.term, Relation::broad_match};
  return data::canonical({place.term, place.place, kRelations[relation]});
}

/// The relation of a place that is not the term's equal. Each sign has one vote: the term is under
/// a place that other terms go to, or whose label its own qualifies; it is over one whose label
/// qualifies its own; and it is close to one that it has to itself. One more vote is for an
/// overlap.
ByRelation relations_by_shape(const Place& place) {
  const float alone = std::exp(-place.standings[1].other_claims);
  // Near 0 unless one label holds nearly all of the other.
  const float qualifies =
      2 * (std::pow(place.texts.covered[1], 4.0F) - std::pow(place.texts.covered[0], 4.0F));
  ByRelation votes{};
  votes[data::index_of(Relation::close_match)] = alone;
  votes[data::index_of(Relation::related_match)] = 0.5F;
  votes[data::index_of(Relation::broad_match)] = 1 - alone + std::max(0.0F, qualifies);
  votes[kNarrower] = std::max(0.0F, -qualifies);
  const float total = std::accumulate(votes.begin(), votes.end(), 0.0F);
  for (float& vote : votes) vote /= total;
  return votes;
}

/// The share of a term's odds that lies on places to which other terms are known to go.
float beside_known(std::span<const Place> places) {
  float share = 0;
  for (const Place& one : places) share += one.known_there > 0 ? one.standings[0].share : 0;
  return share;
}

/// The terms whose known links teach the model, and what the model then says of all terms.
class Placer {
 public:
  Placer(const PlacingTask& given, std::span<const data::Link> taught,
         const SparseRows<Place>& places)
      : given_(given),
        task_(given.task),
        pairing_(given.problem.pairing),
        places_(places),
        known_(task_.targets.size(), task_.links, {}),
        taken_(taken_slots(pairing_, given.problem.same)),
        taught_(pairing_.slots()) {
    for (const data::Link& link : taught) {
      if (pairing_.pool_of(link.from) == kNone || pairing_.pool_of(link.to) == kNone) continue;
      taught_[pairing_.slot_for(link.from, link.to)].push_back(link);
      taught_[pairing_.slot_for(link.to, link.from)].push_back(link);
    }
    for (const data::Link& link : task_.rejected) rejected_.push_back(ends_of(link));
    sort_unique(rejected_);
    if (given.saved == nullptr) gather_examples();
  }

  PlacingModel fit() const {
    return fitted([](std::size_t) { return true; });
  }

  Validation validate(const OnProgress& progress) const {
    std::vector<std::vector<Candidate>> found(examples_.size());
    const auto fold_of = [](std::size_t example) { return example % kFolds; };
    parallel_for(std::min(kFolds, examples_.size()), [&](std::size_t fold) {
      progress(0, 0);
      const PlacingModel model =
          fitted([&](std::size_t example) { return fold_of(example) != fold; });
      for (std::size_t at = fold; at < examples_.size(); at += kFolds)
        found[at] = typed(examples_[at].proposals, model, false);
    });
    Validation validation;
    for (std::size_t at = 0; at < examples_.size(); ++at) {
      const PlacedTerm& term = examples_[at];
      const std::vector<data::Link>& links = links_of(*term.proposals.front().place);
      if (links.empty()) continue;
      ++validation.units;
      for (const data::Link& link : links) ++validation.weights[data::index_of(link.relation)];
      validation.links += static_cast<double>(links.size());
      const float best = std::ranges::max(found[at], {}, &Candidate::score).score;
      for (std::size_t i = 0; i < term.answers.size(); ++i) {
        const Candidate& one = found[at][i];
        validation.candidates += term.answers[i] <= kNarrower ? 1 : 0;
        if (term.answers[i] != PlacedTerm::kUnknown &&
            (one.probability >= kLeastProbability || one.score == best))
          validation.checked.push_back({one, std::ranges::count(links, one.link) > 0, 1});
      }
    }
    return validation;
  }

  std::vector<Candidate> predict(const PlacingModel& model, const OnProgress& progress) const {
    std::vector<std::vector<Candidate>> rows(places_.rows());
    parallel_ranges(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
      progress(begin, rows.size());
      for (std::size_t row = begin; row < end; ++row) {
        rows[row] = typed(proposals_in(row, given_.same), model, true);
        // A term with known links has all that the curator wants, but for its equal and what
        // follows from that.
        // A term of the reference may still be the place of more.
        const Place& first = places_.row(row).front();
        const bool is_done =
            !links_of(first).empty() && pairing_.pool_of(first.term) != pairing_.reference;
        std::erase_if(rows[row], [&](const Candidate& one) {
          const auto [a, b, relation] = one.link;
          const bool follows = relation == Relation::same_as || given_.patterns.contains(one.link);
          return (is_done && (!follows || one.probability < 0.5F)) || known_.between(a, b) ||
                 is_rejected(a, b) || (given_.problem.clash && given_.problem.clash(a, b));
        });
      }
    });
    return joined_rows(rows).entries;
  }

 private:
  const std::vector<data::Link>& links_of(const Place& place) const {
    return taught_[pairing_.slot_for(place.term, place.place)];
  }
  bool is_rejected(Item a, Item b) const {
    return std::ranges::binary_search(rejected_, unordered_pair(a, b));
  }
  std::size_t level_of(Item term) const {
    return task_.terms->children.row(task_.targets[term]).empty() ? 0 : 1;
  }

  std::vector<Proposal> proposals_in(std::size_t row, std::span<const Candidate> same) const {
    /// The share of terms that are taken to have a place, until a reference or known links say
    /// more.
    constexpr float kHaveAPlace = 0.1F;
    std::vector<Proposal> proposals;
    for (const Place& place : places_.row(row)) {
      Proposal& one =
          proposals.emplace_back(&place, probability_among(same, place.term, place.place));
      // Each in turn takes its share of what those before it leave.
      float left = 1 - (one.prior[data::index_of(Relation::same_as)] = one.same);
      for (const std::size_t way : {0, 1}) {
        const std::size_t relation = way == 0 ? data::index_of(Relation::broad_match) : kNarrower;
        const auto found = given_.patterns.find(link_to(place, relation));
        if (found == given_.patterns.end()) continue;
        one.patterns[way] = &found->second;
        if (given_.follows_patterns) left -= one.prior[relation] = left * found->second.probability;
      }
      const float chance = left * place.chance * (pairing_.reference == kNone ? kHaveAPlace : 1);
      const ByRelation shape = relations_by_shape(place);
      for (std::size_t relation = 0; relation <= kNarrower; ++relation)
        one.prior[relation] += chance * shape[relation];
    }
    return proposals;
  }

  std::size_t answer_to(const Proposal& one) const {
    const Place& place = *one.place;
    const std::vector<data::Link>& links = links_of(place);
    for (std::size_t relation = 0; relation <= kNarrower; ++relation) {
      if (std::ranges::count(links, link_to(place, relation)) > 0) return relation;
    }
    if (is_rejected(place.term, place.place)) return PlacedTerm::kNoLink;
    // A curator who gives a term its equal says nothing of the broader links that follow from that.
    const bool has_equals_only =
        std::ranges::count(links, Relation::same_as, &data::Link::relation) == std::ssize(links);
    const bool is_derived = one.patterns[0] != nullptr || one.patterns[1] != nullptr;
    return links.empty() || (has_equals_only && is_derived) ||
                   known_.between(place.term, place.place)
               ? PlacedTerm::kUnknown
               : PlacedTerm::kNoLink;
  }

  void gather_examples() {
    std::vector<std::pair<std::uint32_t, std::size_t>>
        rows;                                      // In an order that the files' has no part in.
    std::array<std::array<float, 2>, 2> counts{};  // By level: the terms, and the linked ones.
    std::array<float, 2> beside{};                 // Of the leaves with no link, and with some.
    for (std::size_t row = 0; row < places_.rows(); ++row) {
      const Place& first = places_.row(row).front();
      const bool is_linked = !links_of(first).empty();
      if (level_of(first.term) == 0) beside[is_linked ? 1 : 0] += beside_known(places_.row(row));
      ++counts[level_of(first.term)][0];
      counts[level_of(first.term)][1] += is_linked ? 1 : 0;
      if (is_linked || std::ranges::any_of(places_.row(row), [&](const Place& one) {
            return is_rejected(one.term, one.place);
          }))
        rows.emplace_back(text::hash_of(task_.graph.names[task_.targets[first.term]]), row);
    }
    std::ranges::sort(rows);
    rows.resize(std::min(rows.size(), kMostExamples));
    for (const auto& [hash, row] : rows) {
      PlacedTerm& term = examples_.emplace_back(proposals_in(row, given_.same_if_unknown));
      for (const Proposal& one : term.proposals) term.answers.push_back(answer_to(one));
    }
    const auto [leaves, linked_leaves] = counts[0];
    start_.untouched = std::max(0.0F, 1 - (beside[0] + 1) / (leaves - linked_leaves + 1) /
                                              ((beside[1] + 1) / (linked_leaves + 1)));
    const float linked_share = (counts[0][1] + counts[1][1]) / (counts[0][0] + counts[1][0] + 1);
    for (const std::size_t level : {0, 1})
      start_.is_mapped[level] =
          std::min(1.0F, 2 * (counts[level][1] + 1) / (linked_share * counts[level][0] + 1));
  }

  template <class Filter>
  PlacingModel fitted(Filter takes) const {
    std::vector<const PlacedTerm*> taken;
    for (std::size_t at = 0; at < examples_.size(); ++at) {
      if (takes(at)) taken.push_back(&examples_[at]);
    }
    return {PlaceModel(taken, true),
            PlaceModel(std::span(taken).first(start_.untouched > 0 ? taken.size() : 0), false),
            start_.untouched, start_.is_mapped};
  }

  /// A candidate for each proposal, with its likeliest relation. The score is the chance of any
  /// link.
  std::vector<Candidate> typed(std::span<const Proposal> proposals, const PlacingModel& model,
                               bool is_new) const {
    std::vector<ByRelation> chances = model.near.predict(proposals);
    const std::vector<ByRelation> others = model.far.predict(proposals);
    const float far = model.untouched *
                      (is_new ? 1 - beside_known({proposals.front().place, proposals.size()}) : 1);
    for (std::size_t i = 0; i < chances.size(); ++i) {
      for (std::size_t relation = 0; relation <= kNarrower; ++relation)
        chances[i][relation] = std::lerp(chances[i][relation], others[i][relation], far);
    }
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < proposals.size(); ++i) {
      const Place& place = *proposals[i].place;
      const bool is_taken = is_new && (taken_[pairing_.slot_for(place.term, place.place)] ||
                                       taken_[pairing_.slot_for(place.place, place.term)]);
      // A term has at most one sameAs, so a taken one can get only other relations.
      const bool may_be_equal =
          !is_taken &&
          (proposals[i].same >= 0.5F || (place.standings[0].is_best && place.standings[1].is_best));
      std::size_t best = kNone;
      for (std::size_t relation = 0; relation <= kNarrower; ++relation) {
        const Relation own = link_to(place, relation).relation;
        if (own == Relation::same_as ? !may_be_equal : !given_.wanted.contains(own)) continue;
        if (best == kNone || chances[i][relation] > chances[i][best]) best = relation;
      }
      float probability = chances[i][best];
      // If the known links skip the leaves, or the inner terms, those get only their sameAs.
      if (is_new && pairing_.reference == kNone && (best != 0 || proposals[i].same < 0.5F))
        probability *= model.is_mapped[level_of(place.term)];
      // A term is broader than its child's match, but that link does not count as its place.
      const bool is_over_its_child = pairing_.reference == pairing_.pool_of(place.place) &&
                                     best == kNarrower && proposals[i].patterns[1] != nullptr &&
                                     proposals[i].patterns[1]->kind == Ground::Kind::hierarchy;
      candidates.push_back(
          {link_to(place, best), probability,
           is_over_its_child ? 0.0F : std::accumulate(chances[i].begin(), chances[i].end(), 0.0F)});
    }
    return candidates;
  }

  const PlacingTask& given_;
  const Task& task_;
  const Pairing& pairing_;
  const SparseRows<Place>& places_;
  KnownLinks known_;
  std::vector<bool> taken_;                      ///< By slot.
  std::vector<std::vector<data::Link>> taught_;  ///< By slot.
  std::vector<Pair> rejected_;
  std::vector<PlacedTerm> examples_;
  PlacingModel start_;  ///< All but the weights.
};

/// The best F1 is reached at a threshold of half its value (Lipton, Elkan and Naryanaswamy, 2014).
double threshold_for(Validation validation) {
  /// So many links count as found from the start, so that a few misses do not drop the threshold.
  constexpr double kPriorLinks = 5;
  std::ranges::stable_sort(validation.checked, std::greater(),
                           [](const CheckedLink& one) { return one.candidate.probability; });
  double right = kPriorLinks;
  double written = kPriorLinks;
  double best = 2 * right / (written + validation.links + kPriorLinks);
  for (const CheckedLink& one : validation.checked) {
    right += one.right ? 1 : 0;
    best = std::max(best, 2 * right / (++written + validation.links + kPriorLinks));
  }
  return std::round(50 * best) / 100;
}

/// By the end that is not of the reference.
std::vector<Candidate> best_of_each_term(const Task& task, const Pairing& pairing,
                                         std::span<const Candidate> candidates) {
  const auto looked_up = [&](const data::Link& link) {
    return pairing.pool_of(link.from) == pairing.reference ? link.to : link.from;
  };
  std::vector<const Candidate*> best(pairing.items());
  for (const Candidate& one : candidates) {
    const Candidate*& own = best[looked_up(one.link)];
    if (own == nullptr || one.score > own->score) own = &one;
  }
  for (const data::Link& link : task.links) {
    if (pairing.pool_of(link.from) == pairing.reference ||
        pairing.pool_of(link.to) == pairing.reference)
      best[looked_up(link)] = nullptr;
  }
  std::vector<Candidate> chosen;
  for (const Candidate* one : best) {
    if (one != nullptr) chosen.push_back(*one);
  }
  return chosen;
}

}  // namespace

Placing::Placing(const PlacingTask& given, kernels::Backend backend, const OnProgress& progress)
    : task_(given.task), texts_(given.task) {
  // The links that a saved model found are no curator's.
  std::vector<data::Link> found = task_.found;
  data::normalise(found);
  std::vector<data::Link> taught;
  std::ranges::set_difference(task_.links, found, std::back_inserter(taught));

  std::vector<Pair> proposed;
  for (const auto same : {given.same, given.same_if_unknown}) {
    for (const Candidate& one : same) {
      if (one.probability >= kLeastProbability) proposed.push_back(ends_of(one.link));
    }
  }
  for (const auto& [link, pattern] : given.patterns) proposed.push_back(ends_of(link));
  const Pairing pairing = opened_by_links(given.problem.pairing, taught);
  places_ = find_places(task_, pairing, texts_, taught, std::move(proposed), backend);
  for (const Place& one : places_.entries)
    by_pair_.emplace_back(unordered_pair(one.term, one.place), &one);
  std::ranges::sort(by_pair_);

  const Placer placer(given, taught, places_);
  if (given.saved != nullptr) {
    model = *given.saved;
  } else {
    validation = placer.validate(progress);
    model = placer.fit();
    model.threshold = threshold_for(validation);
  }
  candidates = placer.predict(model, progress);
  if (pairing.reference != kNone) best_places = best_of_each_term(task_, pairing, candidates);
}

const Place* Placing::find(Item a, Item b) const {
  const Pair pair = unordered_pair(a, b);
  const auto found =
      std::ranges::lower_bound(by_pair_, pair, {}, [](const auto& entry) { return entry.first; });
  return found != by_pair_.end() && found->first == pair ? found->second : nullptr;
}

void Placing::explain(Item a, Item b, std::vector<Phrase>& phrases) const {
  /// Less support than this did little for a link, and is not named.
  constexpr float kWorthSaying = 0.2F;
  const Place* place = find(a, b);
  if (place == nullptr) return;
  const std::vector<std::string> words = texts_.shared_words(place->term, place->place);
  if (!words.empty() && place->texts.labels < 0.5F)
    phrases.push_back({0.6F, fmt::format("both speak of '{}'", fmt::join(words, "', '"))});
  const auto label = [&](Item item) {
    return in_quotes(task_.terms->label(task_.graph, task_.targets[item]));
  };
  if (place->like_known > kWorthSaying && place->likest_known != kNone)
    phrases.push_back({0.5F, label(place->likest_known) + " is known to go there"});
  const Votes& votes = place->known_votes;
  if (votes.siblings > kWorthSaying) {
    phrases.push_back({0.4F, "its siblings go there too"});
  } else if (std::max({votes.near, votes.far, votes.lineal}) > kWorthSaying) {
    phrases.push_back({0.3F, "its relatives go near there"});
  }
}

}  // namespace sameish::matching::ontology
