#include "match/ontology/term_matcher.hpp"

#include <algorithm>

#include "match/compare/kinds.hpp"
#include "match/decide/known_links.hpp"
#include "match/decide/linking.hpp"
#include "match/ontology/coherent_choice.hpp"
#include "match/ontology/placing/placing.hpp"
#include "match/ontology/term_alignment.hpp"
#include "match/ontology/term_keys.hpp"

namespace sameish::matching::ontology {
namespace {

/// Terms are scored by their own weights, so this evidence serves only the links' reasons.
class TermReasons final : public Evidence {
 public:
  TermReasons(const TermEvidence& terms, const std::optional<Placing>& placing)
      : terms_(terms), placing_(placing) {}

  void compare(Item /*a*/, Item /*b*/, Features /*features*/) const override {}
  void explain(Item a, Item b, std::vector<Phrase>& phrases) const override {
    terms_.explain(a, b, phrases);
    if (placing_) placing_->explain(a, b, phrases);
  }

 private:
  const TermEvidence& terms_;
  const std::optional<Placing>& placing_;
};

class TermMatcher {
 public:
  TermMatcher(const Task& task, Problem& problem, LinkOptions options, kernels::Backend backend,
              Monitor& monitor)
      : task_(task),
        problem_(problem),
        options_(std::move(options)),
        backend_(backend),
        monitor_(monitor),
        evidence_(monitor.timed("align", [&] { return TermEvidence(task, *task.terms); })) {}

  TermMatching match(const PlacingModel* saved, std::uint64_t seed) && {
    add_keys_of_terms(task_, problem_);
    const std::vector<Relation> others = other_relations();
    const bool has_answers = std::ranges::any_of(
        std::array{&task_.links, &task_.rejected},
        [](const auto* links) { return count_links(*links, Relation::same_as) < links->size(); });
    const bool places = !others.empty() && (task_.reference || has_answers);
    const bool is_taught = places && saved == nullptr && !task_.links.empty();
    const std::vector<Candidate> same_if_unknown =
        is_taught ? align_blindly() : std::vector<Candidate>();
    const Identity identity = align(problem_);
    candidates_ = best_of_each_pair(problem_, identity.candidates);
    monitor_.timed("link", [&] { choose(); });
    if (std::ranges::count(others, Relation::broad_match) > 0)
      patterns_ = derive_broader_links(task_, problem_, evidence_.lexicon(), choice_.all());
    if (places) {
      const PlacingTask given{task_,
                              problem_,
                              data::RelationSet(others),
                              names_relations() || task_.reference,
                              patterns_,
                              identity.candidates,
                              is_taught ? same_if_unknown : identity.candidates,
                              saved};
      monitor_.timed("relate", [&] {
        offer_places(placing_.emplace(given, backend_, monitor_.progress("relate")));
      });
    } else {
      offer_patterns();
    }
    return {monitor_.timed("link", [&] { return describe(seed); }), identity.matches_by_round,
            placing_ ? std::optional(placing_->model) : std::nullopt};
  }

 private:
  bool names_relations() const { return !std::ranges::equal(options_.relations, kRelations); }

  /// Those that the user names. By default, those of a reference, or of enough known links.
  std::vector<Relation> other_relations() {
    if (names_relations() || task_.reference) problem_.too_rare.clear();
    std::vector<Relation> others = options_.relations;
    std::erase_if(others, [&](Relation relation) {
      return relation == Relation::same_as ||
             !(names_relations() || task_.reference ||
               count_links(task_.links, relation) >= kFewestOfARelation);
    });
    return others;
  }

  Identity align(const Problem& problem) {
    return monitor_.timed("align", [&] {
      return align_terms(task_, problem, evidence_, backend_, monitor_.progress("align"));
    });
  }

  /// Placing trains on known links, whose features must be computed as if they were unknown.
  std::vector<Candidate> align_blindly() {
    Problem blind = problem_;
    blind.same = indices_below(blind.same.size());
    blind.cannot_link.clear();
    blind.known_same = 0;
    return align(blind).candidates;
  }

  void choose() {
    CoherentChoice coherent =
        choose_coherent_links(task_, problem_, options_.threshold, candidates_);
    choice_ = std::move(coherent.choice);
    dropped_.insert(dropped_.end(), coherent.dropped.begin(), coherent.dropped.end());
  }

  void offer_patterns() {
    if (patterns_.empty()) return;
    const KnownLinks known(task_.targets.size(), task_.links, {});
    for (const auto& [link, pattern] : patterns_) {
      if (choice_.groups[link.from] != choice_.groups[link.to] &&
          !known.between(link.from, link.to))
        candidates_.push_back({link, pattern.probability});
    }
    candidates_ = best_of_each_pair(problem_, candidates_);
    choose();
  }

  void offer_places(Placing& placing) {
    std::erase_if(placing.candidates, [&](const Candidate& one) {
      return std::ranges::count(dropped_, one.link, &DroppedLink::link) > 0;
    });
    std::erase_if(candidates_, [&](const Candidate& one) {
      return one.probability < kLeastProbability || placing.has_weighed(one.link.from, one.link.to);
    });
    std::ranges::copy(placing.candidates, std::back_inserter(candidates_));
    all_candidates_ = candidates_ = best_of_each_pair(problem_, candidates_);
    double least = kLeastProbability;
    if (options_.may_lower_threshold) options_.threshold = placing.model.threshold;
    // With a reference every term gets its best place, and others only as they would without one.
    if (options_.may_lower_threshold && task_.reference) {
      least = std::exchange(options_.threshold, 0);
      keep_checks_of_links(least, placing.validation);
      for (const Candidate& best : placing.best_places) basis_.missed += 1 - best.probability;
    }
    std::erase_if(candidates_, [&](const Candidate& one) {
      // With a reference, a term gets more than its best place only for relations that the user
      // names, or that known links teach.
      const bool is_unasked = task_.reference && !names_relations() &&
                              one.link.relation != Relation::same_as &&
                              (count_links(task_.links, one.link.relation) < kFewestOfARelation ||
                               patterns_.contains(one.link));
      return one.probability < least || is_unasked;
    });
    std::ranges::copy(placing.best_places, std::back_inserter(candidates_));
    candidates_ = best_of_each_pair(problem_, candidates_);
    if (placing.validation.links > 0) basis_.validations.fill(&placing.validation);
    problem_.aligns = false;
    choose();
  }

  /// Keeps those that reach `least`, and the best of each term that is looked up.
  void keep_checks_of_links(double least, Validation& validation) const {
    const auto looked_up = [&](const data::Link& link) {
      return problem_.pairing.pool_of(link.from) == task_.reference ? link.to : link.from;
    };
    std::vector<float> best(problem_.targets);
    for (const CheckedLink& one : validation.checked)
      best[looked_up(one.candidate.link)] =
          std::max(best[looked_up(one.candidate.link)], one.candidate.score);
    std::erase_if(validation.checked, [&](const CheckedLink& one) {
      return one.candidate.probability < least &&
             one.candidate.score < best[looked_up(one.candidate.link)];
    });
  }

  /// Whether a curator looks from this term for its match, and not from the other.
  bool asks_for(Item term, Item other) const {
    const Pool own = problem_.pairing.pool_of(term);
    const Pool others = problem_.pairing.pool_of(other);
    if (task_.reference) return own != task_.reference;
    return placing_ && placing_->has_weighed(term, other) ? placing_->places(term, other)
                                                          : own <= others;
  }

  std::vector<Alternative> alternatives_to(std::span<const NewLink> links,
                                           const EvidenceSet& reasons) const {
    /// With its link, as many as a curator takes in at a glance.
    constexpr std::size_t kShown = 5;
    const std::vector<Candidate>& candidates = placing_ ? all_candidates_ : candidates_;
    const KnownLinks known(problem_.targets, task_.links, {});
    std::vector<Pair> linked;
    std::vector<bool> has_link(problem_.targets);
    for (const NewLink& link : links) {
      linked.push_back(unordered_pair(link.from, link.to));
      has_link[link.from] = has_link[link.to] = true;
    }
    sort_unique(linked);
    std::vector<Alternative> alternatives;
    for (const auto& [term, other, confidence] :
         rank_candidates(problem_, candidates, links, kShown)) {
      const Pair pair = unordered_pair(term, other);
      if (!asks_for(term, other) || known.has_link(term) ||
          std::ranges::binary_search(linked, pair))
        continue;
      const bool is_first = alternatives.empty() || alternatives.back().term != term;
      if (is_first && !has_link[term] && confidence < kLeastProbability) continue;
      const auto own = std::ranges::lower_bound(
          candidates, pair, {}, [](const Candidate& one) { return ends_of(one.link); });
      alternatives.push_back({term, own->link, confidence,
                              is_first && !has_link[term] ? reasons.reason(term, other) : ""});
    }
    return alternatives;
  }

  Prediction describe(std::uint64_t seed) {
    EvidenceSet reasons;
    reasons.add(kTermEvidence, std::make_shared<TermReasons>(evidence_, placing_));
    Prediction prediction = link_candidates(problem_, candidates_, reasons, basis_, options_, seed,
                                            monitor_.progress("link"));
    if (placing_)
      prediction.candidates =
          rank_candidates(problem_, all_candidates_, prediction.links, options_.top);
    prediction.alternatives = alternatives_to(prediction.links, reasons);
    prediction.threshold = options_.threshold;
    prediction.dropped = std::move(dropped_);
    for (NewLink& link : prediction.links) {
      const data::Link key{link.from, link.to, link.relation};
      Ground& ground = prediction.grounds[key];
      if (link.relation == Relation::same_as) ground = evidence_.ground_of(link.from, link.to);
      if (const auto pattern = patterns_.find(key); pattern != patterns_.end())
        std::tie(ground.kind, link.reason) = std::tie(pattern->second.kind, pattern->second.reason);
    }
    return prediction;
  }

  const Task& task_;
  Problem& problem_;
  LinkOptions options_;
  kernels::Backend backend_;
  Monitor& monitor_;
  TermEvidence evidence_;

  std::vector<Candidate> candidates_;      ///< Those that may become links.
  std::vector<Candidate> all_candidates_;  ///< Where terms are placed.
  Choice choice_;
  std::vector<DroppedLink> dropped_;
  BroaderLinks patterns_;
  std::optional<Placing> placing_;
  EstimateBasis basis_{.of_terms = true};
};

}  // namespace

TermMatching match_terms(const Task& task, Problem& problem, LinkOptions options,
                         const std::optional<PlacingModel>& saved, kernels::Backend backend,
                         std::uint64_t seed, Monitor& monitor) {
  return TermMatcher(task, problem, std::move(options), backend, monitor)
      .match(saved && saved->is_sound() ? &*saved : nullptr, seed);
}

}  // namespace sameish::matching::ontology
