#include "match/decide/held_out_groups.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "match/decide/choice.hpp"
#include "match/decide/one_to_one.hpp"

namespace sameish::matching {
namespace {

/// With fewer, one mistake would move the estimate by more than an eighth.
constexpr std::size_t kFewestHiddenGroups = 8;

// Known links are seldom a fair sample: people link the well-described nodes first. So what they
// show is weighted by source and degree, to stand for the nodes that are sought.

/// Degrees up to 1, 3, 7, 15 and 31, and the rest.
constexpr std::size_t kDegreeClasses = 6;

/// Of a target that has one source.
std::size_t stratum_of(const Problem& problem, Item target) {
  const std::uint32_t degree = problem.degrees.empty() ? 0 : problem.degrees[target];
  return problem.pairing.pool_of(target) * kDegreeClasses +
         std::min<std::size_t>(std::bit_width(degree / 2), kDegreeClasses - 1);
}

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

}  // namespace

HeldOutGroups::HeldOutGroups(const Labels& same, std::size_t most_groups, Random random)
    : same_(same),
      groups_(members_by_label(same)),
      hidden_(same, {.least = kFewestHiddenGroups, .most = most_groups}, random),
      linked_(static_cast<double>(groups_of_several(same).entries.size())) {}

double HeldOutGroups::targets_per_linked(const Pairing& pairing) const {
  double targets = 0;
  for (Pool source = 0; source < pairing.has_duplicates.size(); ++source)
    targets += static_cast<double>(pairing.members(source).size());
  return targets / linked_;
}

double HeldOutGroups::wrong_weight(const Pairing& pairing, Item item, Item other) const {
  const Pool pool = pairing.pool_of(other);
  const auto own = groups_.row(same_[item]);
  if (pairing.is_exclusive(pool)) {
    const auto is_copy = [&](Item partner) {
      return pairing.originals[partner] == pairing.originals[other];
    };
    const auto is_there = [&](Item partner) { return pairing.pool_of(partner) == pool; };
    return std::ranges::any_of(own, is_there) && std::ranges::none_of(own, is_copy) ? 1 : 0;
  }
  return groups_.row(same_[other]).size() > 1 ? targets_per_linked(pairing) : 0;
}

std::vector<Candidate> HeldOutGroups::decoy_links(const Problem& shown,
                                                  std::vector<Candidate> candidates) const {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return hidden_.is_absent[candidate.link.from] || hidden_.is_absent[candidate.link.to];
  });
  // Among duplicates nothing competes, so the probabilities stand.
  std::vector<Candidate> again = candidates;
  assign_probabilities(shown.pairing, taken_slots(shown.pairing, shown.same), shown.asked, again,
                       {.least = shown.least_prior});
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (competes(shown.pairing, candidates[i].link)) candidates[i] = again[i];
  }
  return choose_links(candidates, shown, kLeastProbability).all();
}

Validation HeldOutGroups::judge(const Problem& shown,
                                const std::vector<Candidate>& candidates) const {
  const Pairing& pairing = shown.pairing;
  const std::vector<Candidate> links = choose_links(candidates, shown, kLeastProbability).all();
  const std::vector<Candidate> decoys = decoy_links(shown, candidates);
  const auto for_each_end = [](std::span<const Candidate> all, const auto& visit) {
    for (const Candidate& candidate : all) {
      visit(candidate, candidate.link.from, candidate.link.to);
      visit(candidate, candidate.link.to, candidate.link.from);
    }
  };

  std::vector<double> surest(shown.targets);
  std::vector<double> surest_as_decoy(shown.targets);
  for_each_end(links, [&](const Candidate& candidate, Item item, Item) {
    surest[item] = std::max<double>(surest[item], candidate.probability);
  });
  for_each_end(decoys, [&](const Candidate& candidate, Item item, Item other) {
    if (hidden_.is_decoy(item))
      surest_as_decoy[item] = std::max(surest_as_decoy[item],
                                       candidate.probability * wrong_weight(pairing, item, other));
  });
  std::vector<NodeMixture> sources(pairing.has_duplicates.size());
  std::vector<NodeMixture> strata(sources.size() * kDegreeClasses);
  for (Item item = 0; item < shown.targets; ++item) {
    const bool is_sought = shown.asked[item] && groups_.row(same_[item]).size() == 1;
    if (pairing.pool_of(item) == kNone || !(is_sought || hidden_.is_hidden[item])) continue;
    for (NodeMixture* mixture :
         {&sources[pairing.pool_of(item)], &strata[stratum_of(shown, item)]}) {
      Sample& sample = is_sought ? mixture->sought : mixture->held;
      ++sample.nodes;
      sample.linked += surest[item];
      mixture->decoys.nodes += hidden_.is_decoy(item) ? 1 : 0;
      mixture->decoys.linked += surest_as_decoy[item];
    }
  }
  const std::vector<StratumWeights> weights = weigh_strata(strata, sources);
  const auto weights_of = [&](Item item) { return weights[stratum_of(shown, item)]; };

  // Each end carries half of a link.
  Validation validation;
  double total = 0;
  double squares = 0;
  for (const Item item : hidden_.nodes) {
    double of_item = 0;
    for (const Item other : groups_.row(same_[item])) {
      if (other == item || !pairing.may_link(item, other)) continue;
      validation.links += 0.5;
      of_item += weights_of(item).held / 2;
    }
    total += of_item;
    squares += of_item * of_item * static_cast<double>(groups_.row(same_[item]).size());
  }
  if (total == 0) return {};
  validation.units = total * total / squares;
  validation.weights[data::index_of(Relation::same_as)] = validation.links;
  const bool has_duplicates = std::ranges::count(pairing.has_duplicates, true) > 0;
  const auto add = [&](const Candidate& candidate, bool right, double weight, bool is_sampled) {
    if (weight > 0)
      validation.checked.push_back({candidate, right,
                                    static_cast<float>(weight / 2 * validation.links / total),
                                    !right && is_sampled});
  };
  for (const Candidate& candidate : candidates)
    validation.candidates += same_[candidate.link.from] == same_[candidate.link.to] ? 1 : 0;
  const auto weight_from = [&](Item item, Item other) {
    if (!hidden_.is_hidden[item]) return 0.0;
    return weights_of(item).held *
           (same_[item] == same_[other] ? 1 : wrong_weight(pairing, item, other));
  };
  for (const Candidate& candidate : links) {
    const auto [a, b, relation] = candidate.link;
    add(candidate, same_[a] == same_[b], weight_from(a, b) + weight_from(b, a), has_duplicates);
  }
  for_each_end(decoys, [&](const Candidate& candidate, Item item, Item other) {
    if (hidden_.is_decoy(item))
      add(candidate, false, weights_of(item).decoy * wrong_weight(pairing, item, other), true);
  });
  std::vector<double> sampled;
  for (const Item item : hidden_.nodes) {
    if (has_duplicates) sampled.push_back(weights_of(item).held);
    if (hidden_.is_decoy(item)) sampled.push_back(weights_of(item).decoy);
  }
  validation.sampling = {
      total / validation.links,
      usual_weight(sampled) / 2 * (has_duplicates ? targets_per_linked(pairing) : 1)};
  if (has_duplicates) validation.completeness = completeness_of(validation.checked);
  return validation;
}

}  // namespace sameish::matching
