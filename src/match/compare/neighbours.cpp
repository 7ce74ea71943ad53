// After PARIS, with functionality taken neighbour by neighbour: an edge counts by how few other
// nodes have the same one, and by how often its predicate and the other edge's go together. The
// smoothing terms and weights were chosen on the evaluation sets.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/parallel.hpp"
#include "match/compare/counterparts.hpp"
#include "match/compare/kinds.hpp"
#include "search/term_search.hpp"

namespace sameish::matching {
namespace {

struct Edge {
  std::uint32_t relation;
  float crowd;  ///< The nodes that have this relation to this neighbour.
};

/// One neighbour of an item, or a node that the neighbour may be.
struct Contact {
  data::NodeId node;
  std::uint32_t place;  ///< In `contacts_`, of the neighbour itself.
  float probability;
};

struct Neighbourhoods {
  float matched = 0;   ///< The neighbours that have a counterpart.
  float weight = 0;    ///< Their weights.
  float expected = 0;  ///< The surprise if a partner had none of them.
};

std::uint32_t term_for(std::uint32_t relation, data::NodeId node) {
  return static_cast<std::uint32_t>(Random(make_pair_key(relation, node)).next());
}

class NeighbourEvidence final : public Evidence {
 public:
  explicit NeighbourEvidence(const MatchGraph& graph)
      : graph_(graph),
        population_(static_cast<float>(graph.items()) / static_cast<float>(graph.sources)) {
    std::vector<Pair> all;
    for (const data::NodeId node : graph.nodes) {
      for (const Arc& arc : graph.arcs.row(node))
        all.push_back(make_pair_key(arc.node, arc.relation));
    }
    sort_pairs(all);
    for (const data::NodeId node : graph.nodes) {
      const auto arcs = graph.arcs.row(node);
      for (std::size_t i = 0; i < arcs.size(); ++i) {
        const auto crowd =
            std::ranges::equal_range(all, make_pair_key(arcs[i].node, arcs[i].relation));
        edges_.entries.push_back({arcs[i].relation, static_cast<float>(crowd.size())});
        if (i + 1 < arcs.size() && arcs[i + 1].node == arcs[i].node) continue;
        const auto degree = static_cast<float>(graph.arcs.row(arcs[i].node).size());
        contacts_.entries.push_back({arcs[i].node, static_cast<std::uint32_t>(edges_.rows()), 1});
        degrees_.push_back(degree);
        weights_.push_back(std::log1p(population_ / degree) / std::log1p(population_));
        edges_.end_row();
      }
      contacts_.end_row();
    }
    offered_ = terms(contacts_, false);
  }

  bool follows_matches() const override { return true; }

  void learn(const Beliefs& beliefs) override {
    const SparseMatrix counterparts = counterparts_of(graph_.items(), beliefs.matches);
    std::vector<std::vector<Contact>> mapped(graph_.items());
    certainty_.assign(contacts_.entries.size(), 0);
    parallel_ranges(graph_.items(), 512, [&](std::size_t begin, std::size_t end) {
      for (std::size_t item = begin; item < end; ++item) {
        for (const Contact& contact : contacts_.row(item)) {
          float& certainty = certainty_[contact.place];
          if (graph_.is_common(contact.node)) {
            mapped[item].push_back(contact);
            certainty = 1;
          }
          if (graph_.items_of[contact.node] == kNone) continue;
          for (const auto& [other, probability] : counterparts.row(graph_.items_of[contact.node])) {
            // Two neighbours that are matched to each other would vouch for their own match.
            if (other == item) continue;
            mapped[item].push_back({graph_.nodes[other], contact.place, probability});
            certainty = std::min(1.0F, certainty + probability);
          }
        }
        std::ranges::stable_sort(mapped[item], {}, &Contact::node);
      }
    });
    mapped_ = joined_rows(mapped);
    align_relations(beliefs.matches);
    asking_ = terms(mapped_, true);

    surprise_.assign(contacts_.entries.size(), 0);
    totals_.assign(graph_.items(), {});
    for (Item item = 0; item < graph_.items(); ++item) {
      for (const Contact& contact : contacts_.row(item)) {
        const float certainty = certainty_[contact.place];
        float kept = 0;
        for (const Edge& edge : edges_.row(contact.place))
          kept = std::max(kept, kept_[edge.relation]);
        surprise_[contact.place] = -std::log(1 - certainty * kept);
        totals_[item].matched += certainty;
        totals_[item].weight += certainty * weights_[contact.place];
        totals_[item].expected += surprise_[contact.place];
      }
    }
  }

  SparseRows<Item> propose(std::span<const Item> queries, std::span<const Item> items,
                           std::size_t k) const override {
    return search::best_by_terms(asking_, queries, offered_, items, {k, 1024});
  }

  void compare(Item a, Item b, Features features) const override {
    float count = 0;
    float weight = 0;
    float odds = 0;
    float best_odds = 0;
    float functional = 0;
    float agreeing = 0;
    std::array<float, 2> surprise{totals_[a].expected, totals_[b].expected};
    for_each_shared(a, b, [&](const Contact& first, const Contact& second) {
      const float probability = first.probability;
      const Agreement agreement = agreement_of(first.place, second.place);
      const float chance =
          agreement.identifying + 0.05F / std::sqrt(degrees_[first.place] * degrees_[second.place]);
      const float gain = probability * std::log1p(population_ * chance) / std::log1p(population_);
      count += probability;
      weight += probability * (weights_[first.place] + weights_[second.place]) / 2;
      odds += gain;
      best_odds = std::max(best_odds, gain);
      functional += probability * agreement.identifying;
      agreeing += probability * agreement.alignment;
      surprise[0] -= surprise_[first.place] * probability / certainty_[first.place];
      surprise[1] -=
          surprise_[second.place] * probability / std::max(probability, certainty_[second.place]);
    });
    const auto share = [](float part, float whole) {
      return std::min(1.0F, part / (whole + 0.05F));
    };
    const auto size = [](float value) { return std::log1p(std::max(0.0F, value)); };
    const auto degree = [&](Item item) {
      return size(static_cast<float>(contacts_.row(item).size())) / 2;
    };
    const Neighbourhoods& first = totals_[a];
    const Neighbourhoods& second = totals_[b];
    const float norm = std::sqrt((first.weight + 0.5F) * (second.weight + 0.5F));
    features.set(kSimilarity, std::min(1.0F, weight / norm));
    features.set(count_, size(count));
    features.set(weight_, size(weight));
    features.set(odds_, size(odds));
    features.set(best_odds_, best_odds);
    features.set(functional_, size(functional));
    features.set(agreeing_, size(agreeing));
    features.set(agreeing_share_, share(agreeing, count));
    features.set(weight_share_, share(weight, first.weight), share(weight, second.weight));
    features.set(count_share_, share(count, first.matched), share(count, second.matched));
    features.set(missing_, size(surprise[0]), size(surprise[1]));
    features.set(matched_, size(first.matched) / 2, size(second.matched) / 2);
    features.set(degree_, degree(a), degree(b));
  }

  void explain(Item a, Item b, std::vector<Phrase>& phrases) const override {
    for_each_shared(a, b, [&](const Contact& first, const Contact& second) {
      const data::NodeId own = contacts_.entries[first.place].node;
      if (first.probability < 0.5F || data::is_blank(graph_.terms.names[own])) return;
      const Agreement agreement = agreement_of(first.place, second.place);
      const std::string predicate = graph_.label(graph_.predicate(agreement.relation));
      std::string name = graph_.label(own);
      if (const std::string other = graph_.label(second.node); other != name) name += " = " + other;
      phrases.push_back(
          {0.6F * first.probability * weights_[first.place] * (0.5F + agreement.alignment / 2),
           agreement.relation % 2 == 0 ? fmt::format("same {} {}", predicate, name)
                                       : fmt::format("both are {} of {}", predicate, name),
           own});
    });
  }

 private:
  struct Agreement {
    float alignment = 0;
    float identifying = 0;
    std::uint32_t relation = 0;
  };

  /// Calls `visit` with a's contact, mapped, and with b's. The shorter list leads, so that a hub
  /// costs only a search.
  template <class Visit>
  void for_each_shared(Item a, Item b, const Visit& visit) const {
    const auto first = mapped_.row(a);
    const auto second = contacts_.row(b);
    const bool lopsided =
        std::max(first.size(), second.size()) > 8 * std::min(first.size(), second.size());
    const auto skip = [&](auto at, auto end, data::NodeId node) {
      return lopsided ? std::ranges::lower_bound(at, end, node, {}, &Contact::node) : at + 1;
    };
    for (auto i = first.begin(), j = second.begin(); i != first.end() && j != second.end();) {
      if (i->node == j->node) {
        visit(*i++, *j);
      } else if (i->node < j->node) {
        i = skip(i, first.end(), j->node);
      } else {
        j = skip(j, second.end(), i->node);
      }
    }
  }

  Agreement agreement_of(std::uint32_t first, std::uint32_t second) const {
    Agreement best{.relation = edges_.row(first).front().relation};
    for (const Edge& r : edges_.row(first)) {
      for (const Edge& s : edges_.row(second)) {
        const float alignment = value_at(alignments_.row(r.relation), s.relation);
        if (alignment == 0) continue;
        best.alignment = std::max(best.alignment, alignment);
        const float identifying = alignment / std::sqrt(r.crowd * s.crowd);
        if (identifying > best.identifying) best = {best.alignment, identifying, r.relation};
      }
    }
    return best;
  }

  /// Counts, over the matches, which relations lead to the same neighbours.
  void align_relations(std::span<const Match> matches) {
    const std::size_t relations = graph_.relations();
    std::vector<float> chances(relations);
    std::vector<float> hits(relations);
    std::unordered_map<Pair, float> together;
    for (const Match& match : matches) {
      if (match.probability < 0.5F) continue;
      for (const Item item : {match.a, match.b}) {
        for (const Contact& contact : contacts_.row(item)) {
          for (const Edge& edge : edges_.row(contact.place))
            chances[edge.relation] += match.probability * certainty_[contact.place];
        }
      }
      for_each_shared(match.a, match.b, [&](const Contact& first, const Contact& second) {
        const float weight = match.probability * first.probability;
        for (const Edge& s : edges_.row(second.place)) hits[s.relation] += weight;
        for (const Edge& r : edges_.row(first.place)) {
          hits[r.relation] += weight;
          for (const Edge& s : edges_.row(second.place))
            together[unordered_pair(r.relation, s.relation)] +=
                r.relation == s.relation ? 2 * weight : weight;
        }
      });
    }
    // As a prior, each predicate is aligned with itself.
    for (std::uint32_t r = 0; r < relations; ++r) together[unordered_pair(r, r)] += 3;
    alignments_ = group_by_row<SparseEntry>(relations, [&](auto add) {
      for (const auto& [key, count] : together) {
        const std::uint32_t r = first_of(key);
        const std::uint32_t s = second_of(key);
        // One is taken off the count, so that the pair being scored does not vouch for itself.
        const float alignment =
            std::min(1.0F, (count - 1) / std::sqrt((chances[r] + 2) * (chances[s] + 2)));
        if (alignment <= 0) continue;
        add(r, {s, alignment});
        if (r != s) add(s, {r, alignment});
      }
    });
    combine_repeats(alignments_);
    kept_.resize(relations);
    for (std::size_t r = 0; r < relations; ++r)
      kept_[r] = std::min(0.95F, (hits[r] + 1) / (chances[r] + 4));
  }

  /// Each neighbour is a term, and so is each edge, under the relations that it may have there.
  SparseMatrix terms(const SparseRows<Contact>& contacts, bool translated) const {
    SparseMatrix rows =
        build_rows(graph_.items(), [&](std::size_t item, std::vector<SparseEntry>& entries) {
          const float scale =
              translated ? 1 : 1 / std::pow(static_cast<float>(contacts.row(item).size()), 0.35F);
          for (const auto& [node, place, probability] : contacts.row(item)) {
            const float weight = scale * probability * std::sqrt(weights_[place]);
            entries.push_back({node, weight});
            for (const Edge& edge : edges_.row(place)) {
              if (!translated) {
                entries.push_back({term_for(edge.relation, node), weight});
                continue;
              }
              for (const auto& [relation, alignment] : alignments_.row(edge.relation)) {
                if (alignment > 0.1F)
                  entries.push_back({term_for(relation, node), weight * alignment});
              }
            }
          }
        });
    combine_repeats(rows);
    return rows;
  }

  Feature count_ = declare("shared neighbours");
  Feature weight_ = declare("their rarity");
  Feature odds_ = declare("their log odds");
  Feature best_odds_ = declare("the best log odds");
  Feature functional_ = declare("their functionality");
  Feature agreeing_ = declare("those by aligned predicates");
  Feature agreeing_share_ = declare("share by aligned predicates");
  DirectedFeature weight_share_ = declare_directed("share of the rarity");
  DirectedFeature count_share_ = declare_directed("share of the matched neighbours");
  DirectedFeature missing_ = declare_directed("surprise at those not shared");
  DirectedFeature matched_ = declare_directed("matched neighbours");
  DirectedFeature degree_ = declare_directed("degree");

  const MatchGraph& graph_;
  float population_;
  SparseRows<Contact> contacts_;  ///< By item.
  // By place in `contacts_`:
  SparseRows<Edge> edges_;
  std::vector<float> degrees_;
  std::vector<float> weights_;
  std::vector<float> certainty_;  ///< That the neighbour has a counterpart.
  std::vector<float> surprise_;   ///< If a partner lacks that counterpart.

  SparseRows<Contact> mapped_;
  std::vector<Neighbourhoods> totals_;
  SparseMatrix alignments_;  ///< Between relations.
  std::vector<float> kept_;  ///< By relation: how often a partner has the edge too.
  SparseMatrix asking_;
  SparseMatrix offered_;
};

}  // namespace

std::unique_ptr<Evidence> neighbours_evidence(const EvidenceInput& input) {
  // Inside one source, the roles say all that this would.
  const bool is_covered = !input.problem.aligns && input.wants("roles");
  if (input.graph.arcs.entries.empty() || is_covered) return nullptr;
  return std::make_unique<NeighbourEvidence>(input.graph);
}

}  // namespace sameish::matching
