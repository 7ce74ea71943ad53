#include "match/decide/held_out_judge.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sameish::matching {
namespace {

// Known links are seldom a fair sample: people link the well-described nodes first. So what they
// show is weighted by source and degree, to stand for the nodes that are sought.

/// Degrees up to 1, 3, 7, 15 and 31, and the rest.
constexpr std::size_t kDegreeClasses = 6;

/// Some nodes, and the summed probability of the surest link of each.
struct Sample {
  double nodes = 0;
  double linked = 0;

  double mean() const { return linked / std::max(1.0, nodes); }
};

/// The nodes whose links are sought are a mixture of those with a partner, which fare as the
/// held-out ones do, and those with none, which fare as the decoys do.
struct NodeMixture {
  Sample sought;
  Sample held;
  Sample decoys;

  /// By least squares, drawn towards `prior` where the held-out nodes and the decoys fare alike.
  double partnered_share(double prior) const {
    /// The prior counts as two nodes that tell the two kinds apart without fail.
    constexpr double kPriorWeight = 2;
    const double gap = std::max(0.0, held.mean() - decoys.mean());
    const double nodes = std::min(sought.nodes, held.nodes);
    const double share = (nodes * gap * (sought.mean() - decoys.mean()) + kPriorWeight * prior) /
                         (nodes * gap * gap + kPriorWeight);
    return std::clamp(share, 1 / (sought.nodes + 2), 1.0);
  }
};

/// How many of the nodes that are sought each held-out node of a stratum stands for, and each
/// decoy.
struct StratumWeights {
  double held = 0;
  double decoy = 0;
};

std::vector<StratumWeights> weigh_strata(std::span<const NodeMixture> strata,
                                         std::span<const NodeMixture> sources) {
  /// Damps the weights of a stratum that has few held-out nodes, which would be mostly chance.
  constexpr double kDamping = 5;
  std::vector<StratumWeights> weights;
  for (std::size_t stratum = 0; stratum < strata.size(); ++stratum) {
    const NodeMixture& own = strata[stratum];
    const NodeMixture& source = sources[stratum / kDegreeClasses];
    const double share = own.partnered_share(source.partnered_share(0.5));
    const auto per_node = [&](Sample NodeMixture::*sample) {
      const double usual = (source.sought.nodes + 1) / ((source.*sample).nodes + 1);
      return (own.sought.nodes + kDamping * usual) / ((own.*sample).nodes + kDamping);
    };
    weights.push_back(
        {share * per_node(&NodeMixture::held), (1 - share) * per_node(&NodeMixture::decoys)});
  }
  return weights;
}

/// The mean of the weights, each counted by itself.
double usual_weight(std::span<const double> weights) {
  return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) /
         std::reduce(weights.begin(), weights.end(), 1e-9);
}

class HeldOutJudge {
 public:
  HeldOutJudge(const HiddenGroups& hidden, const JudgedItems& items)
      : hidden_(hidden), items_(items), groups_(members_by_label(hidden.known)) {
    if (!sees_a_sample_) return;
    double targets = 0;
    for (Pool source = 0; source < pairing_.has_duplicates.size(); ++source)
      targets += static_cast<double>(pairing_.members(source).size());
    targets_per_linked_ =
        targets / static_cast<double>(groups_of_several(hidden.known).entries.size());
  }

  Validation judge(const Retrial& with_partners, const Retrial& as_decoys) && {
    weigh_nodes(with_partners.decision, as_decoys);
    count_hidden_links();
    if (total_ == 0) return {};
    validation_.candidates = with_partners.hidden_candidates;

    for_each_merge(with_partners, [&](const Candidate& merge, Members a, Members b) {
      std::array<double, 2> wrong_and_right{};
      for_each_end(a, b, [&](Item item, Item other) {
        const bool is_right = hidden_.known[item] == hidden_.known[other];
        wrong_and_right[is_right ? 1 : 0] +=
            weights_of(item).held * (is_right ? 1 : wrong_weight(item, other));
      });
      add(merge, true, wrong_and_right[1], false);
      add(merge, false, wrong_and_right[0], sees_a_sample_);
    });
    for_each_merge(as_decoys, [&](const Candidate& merge, Members a, Members b) {
      double wrong = 0;
      for_each_end(a, b, [&](Item item, Item other) {
        wrong += weights_of(item).decoy * wrong_weight(item, other);
      });
      add(merge, false, wrong, true);
    });

    std::vector<double> sampled;
    for (const Item item : hidden_.nodes) {
      if (sees_a_sample_) sampled.push_back(weights_of(item).held);
      if (hidden_.is_decoy(item)) sampled.push_back(weights_of(item).decoy);
    }
    validation_.sampling = {total_ / validation_.links,
                            usual_weight(sampled) / 2 * targets_per_linked_};
    if (sees_a_sample_) validation_.completeness = completeness_of(validation_.checked);
    return std::move(validation_);
  }

 private:
  using VisitMerge = FunctionRef<void(const Candidate&, Members, Members)>;

  static void for_each_merge(const Retrial& retrial, VisitMerge visit) {
    const std::span<const Merge> merges = retrial.decision.made();
    replay(retrial.decision.start, merges, [&](const Merge& merge, Members a, Members b) {
      visit({{merge.a, merge.b, Relation::same_as},
             merge.probability,
             retrial.log_odds[&merge - merges.data()]},
            a, b);
    });
  }

  /// Calls `visit(item, other)` for each hidden item on either side, and each item across.
  template <class Visit>
  void for_each_end(Members a, Members b, const Visit& visit) const {
    for (const auto& [own, others] : {std::pair(a, b), std::pair(b, a)}) {
      for (const Item item : own) {
        if (!hidden_.is_hidden[item]) continue;
        for (const Item other : others) {
          if (pairing_.may_link(item, other)) visit(item, other);
        }
      }
    }
  }

  /// Of a target that has one source.
  std::size_t stratum_of(Item target) const {
    const std::uint32_t degree = items_.degrees.empty() ? 0 : items_.degrees[target];
    return pairing_.pool_of(target) * kDegreeClasses +
           std::min<std::size_t>(std::bit_width(degree / 2), kDegreeClasses - 1);
  }

  /// A target of several sources stands for none.
  StratumWeights weights_of(Item item) const {
    return pairing_.pool_of(item) == kNone ? StratumWeights() : weights_[stratum_of(item)];
  }

  std::span<const Item> group_of(Item item) const { return groups_.row(hidden_.known[item]); }

  /// How many wrong links this one of a hidden item stands for: 0 if it may be right after all.
  double wrong_weight(Item item, Item other) const {
    if (items_.groups_are_whole) return 1;
    const Pool pool = pairing_.pool_of(other);
    if (!pairing_.is_exclusive(pool)) return group_of(other).size() > 1 ? targets_per_linked_ : 0;

    const auto is_copy = [&](Item partner) {
      return pairing_.originals[partner] == pairing_.originals[other];
    };
    const auto is_there = [&](Item partner) { return pairing_.pool_of(partner) == pool; };
    const auto own = group_of(item);
    return std::ranges::any_of(own, is_there) && std::ranges::none_of(own, is_copy) ? 1 : 0;
  }

  void weigh_nodes(const Decision& with_partners, const Retrial& as_decoys) {
    std::vector<double> surest_as_decoy(with_partners.surest.size());
    for_each_merge(as_decoys, [&](const Candidate& merge, Members a, Members b) {
      for_each_end(a, b, [&](Item item, Item other) {
        surest_as_decoy[item] =
            std::max(surest_as_decoy[item], merge.probability * wrong_weight(item, other));
      });
    });

    std::vector<NodeMixture> sources(pairing_.has_duplicates.size());
    std::vector<NodeMixture> strata(sources.size() * kDegreeClasses);
    for (Item item = 0; item < surest_as_decoy.size(); ++item) {
      const bool is_sought = with_partners.asked[item] && group_of(item).size() == 1;
      if (pairing_.pool_of(item) == kNone || !(is_sought || hidden_.is_hidden[item])) continue;
      for (NodeMixture* mixture : {&sources[pairing_.pool_of(item)], &strata[stratum_of(item)]}) {
        Sample& sample = is_sought ? mixture->sought : mixture->held;
        ++sample.nodes;
        sample.linked += with_partners.surest[item];
        mixture->decoys.nodes += hidden_.is_decoy(item) ? 1 : 0;
        mixture->decoys.linked += surest_as_decoy[item];
      }
    }
    weights_ = weigh_strata(strata, sources);
  }

  /// Each end carries half of a link.
  void count_hidden_links() {
    double squares = 0;
    for (const Item item : hidden_.nodes) {
      const auto partners =
          static_cast<double>(std::ranges::count_if(group_of(item), [&](Item other) {
            return other != item && pairing_.may_link(item, other);
          }));
      const double of_item = partners * weights_of(item).held / 2;
      validation_.links += partners / 2;
      total_ += of_item;
      squares += of_item * of_item * static_cast<double>(group_of(item).size());
    }
    validation_.units = total_ * total_ / squares;
    validation_.weights[data::index_of(Relation::same_as)] = validation_.links;
  }

  void add(const Candidate& merge, bool is_right, double weight, bool is_sampled) {
    if (weight == 0) return;
    validation_.checked.push_back(
        {merge, is_right, static_cast<float>(weight / 2 * validation_.links / total_), is_sampled});
  }

  const HiddenGroups& hidden_;
  const JudgedItems& items_;
  const Pairing& pairing_ = items_.pairing;
  SparseRows<Item> groups_;
  /// In a source with duplicates, a link is surely wrong only if its other end is in another known
  /// group. Those are a sample of all the targets, so each such link stands for many.
  bool sees_a_sample_ =
      !items_.groups_are_whole && std::ranges::count(pairing_.has_duplicates, true) > 0;
  double targets_per_linked_ = 1;
  std::vector<StratumWeights> weights_;
  double total_ = 0;  ///< The weight of all hidden links.
  Validation validation_;
};

}  // namespace

Retrial retry(const ScoredPairs& pairs, std::vector<bool> asked, double least,
              const HiddenGroups& hidden) {
  Retrial retrial{decide(pairs, std::move(asked), least), {}};
  for (const auto& [a, b, probability] : retrial.decision.made())
    retrial.log_odds.push_back(pairs.score(a, b).value_or(PairScore()).log_odds);
  pairs.for_each_candidate([&](Pair pair, PairScore /*score*/) {
    const auto [a, b] = std::pair(first_of(pair), second_of(pair));
    if (hidden.is_hidden[a] && hidden.known[a] == hidden.known[b]) ++retrial.hidden_candidates;
  });
  return retrial;
}

Validation judge_hidden(const HiddenGroups& hidden, const JudgedItems& items,
                        const Retrial& with_partners, const Retrial& as_decoys) {
  return HeldOutJudge(hidden, items).judge(with_partners, as_decoys);
}

}  // namespace sameish::matching
