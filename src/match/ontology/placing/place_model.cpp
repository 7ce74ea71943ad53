#include "match/ontology/placing/place_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "match/decide/validation.hpp"
#include "match/score/softmax_regression.hpp"

namespace sameish::matching::ontology {
namespace {

/// Of the prior on each weight. The inputs are about 1 in size.
constexpr double kDeviation = 1;

float total_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0F);
}

float bounded_logit(float probability) {
  probability = std::clamp(probability, 1e-5F, 0.999F);
  return std::log(probability / (1 - probability));
}

float link_offset(const Proposal& proposal) { return bounded_logit(total_of(proposal.prior)); }

/// No relation is ruled out, so that known links can teach any.
float relation_offset(const Proposal& proposal, std::size_t relation) {
  return std::log(proposal.prior[relation] / (total_of(proposal.prior) + 1e-30F) +
                  kLeastProbability);
}

std::vector<float> inputs_of(const Proposal& proposal, bool sees_known) {
  /// Brings logarithms to about 1 in size.
  constexpr float kLog = 0.25F;
  const Place& place = *proposal.place;
  std::vector<float> inputs;
  const PlaceFeatures features = features_of_place(place);
  for (const NamedValue& feature : std::span(features).subspan(kTextWeights))
    inputs.push_back(feature.name == "crowding" ? kLog * feature.value : feature.value);
  for (const Standing& end : place.standings) {
    inputs.insert(inputs.end(), {end.share, kLog * std::log(end.share + 1e-6F),
                                 end.is_best ? 1.0F : 0.0F, std::log1p(end.other_claims)});
  }
  inputs.insert(inputs.end(),
                {place.texts.covered[0], place.texts.covered[1],
                 place.texts.labels * place.texts.labels, kLog * place.log_odds, proposal.same,
                 kLog * link_offset(proposal), place.in_one_namespace ? 1.0F : 0.0F});
  if (sees_known) {
    const Votes& votes = place.known_votes;
    for (const float vote : {votes.siblings, votes.near, votes.far, votes.lineal, place.like_known})
      inputs.push_back(std::sqrt(vote));
    inputs.insert(inputs.end(), {std::min(1.0F, place.known_there), std::log1p(place.known_there),
                                 place.like_known});
  }
  const std::size_t first_pattern = inputs.size();
  inputs.resize(first_pattern + 2 * kBroaderPatterns);
  for (const std::size_t way : {0, 1}) {
    if (const BroaderLink* link = proposal.patterns[way])
      inputs[first_pattern + way * kBroaderPatterns + link->pattern] = 1;
  }
  return inputs;
}

/// A term with several places overlaps each, and one with a single place lies within it.
std::vector<float> relation_inputs(const Proposal& proposal, bool sees_known, float chance,
                                   float of_all_places) {
  std::vector<float> inputs = inputs_of(proposal, sees_known);
  inputs.insert(inputs.end(),
                {chance, std::sqrt(chance), std::log1p(std::max(0.0F, of_all_places - chance))});
  return inputs;
}

float correction(std::span<const double> weights, std::size_t block,
                 std::span<const float> inputs) {
  if (weights.empty()) return 0;
  return static_cast<float>(
      std::inner_product(inputs.begin(), inputs.end(), &weights[block * inputs.size()], 0.0));
}

}  // namespace

PlaceModel::PlaceModel(std::span<const PlacedTerm* const> examples, bool sees_known)
    : sees_known_(sees_known) {
  /// Added to every relation's log odds, which leaves none to the answer "no relation".
  constexpr float kHasARelation = 30;
  Questions links;
  std::size_t width = 0;
  for (const PlacedTerm* term : examples) {
    for (std::size_t i = 0; i < term->proposals.size(); ++i) {
      if (term->answers[i] == PlacedTerm::kUnknown) continue;
      const std::vector<float> inputs = inputs_of(term->proposals[i], sees_known);
      width = inputs.size();
      links.add_option(inputs, link_offset(term->proposals[i]));
      const std::size_t end = links.offsets.size();
      links.questions.push_back({end, term->answers[i] == PlacedTerm::kNoLink ? end : end - 1});
    }
  }
  if (width == 0) return;
  whether_ = fit_softmax(links, std::vector(width, kDeviation));

  Questions relations;
  for (const PlacedTerm* term : examples) {
    const std::vector<float> chances = chances_of_links(term->proposals);
    for (std::size_t i = 0; i < chances.size(); ++i) {
      if (term->answers[i] > kNarrower) continue;
      const std::vector<float> inputs =
          relation_inputs(term->proposals[i], sees_known, chances[i], total_of(chances));
      width = inputs.size();
      const std::size_t first = relations.offsets.size();
      for (std::size_t relation = 0; relation <= kNarrower; ++relation)
        relations.add_option(inputs, kHasARelation + relation_offset(term->proposals[i], relation),
                             relation * width);
      relations.questions.push_back({relations.offsets.size(), first + term->answers[i]});
    }
  }
  if (!relations.questions.empty())
    which_ = fit_softmax(relations, std::vector((kNarrower + 1) * width, kDeviation));
}

bool PlaceModel::is_sound() const {
  const Place place{};
  const auto has_size = [](const std::vector<double>& weights, std::size_t size) {
    return weights.empty() || (weights.size() == size && are_weights(weights));
  };
  return has_size(whether_, inputs_of({&place}, sees_known_).size()) &&
         has_size(which_, (kNarrower + 1) * relation_inputs({&place}, sees_known_, 0, 0).size());
}

bool PlacingModel::is_sound() const {
  return near.is_sound() && far.is_sound() &&
         std::ranges::all_of(
             std::array<double, 4>{untouched, is_mapped[0], is_mapped[1], threshold},
             [](double share) { return share >= 0 && share <= 1; });
}

std::vector<float> PlaceModel::chances_of_links(std::span<const Proposal> proposals) const {
  std::vector<float> chances;
  for (const Proposal& one : proposals)
    chances.push_back(1 / (1 + std::exp(-link_offset(one) -
                                        correction(whether_, 0, inputs_of(one, sees_known_)))));
  return chances;
}

std::vector<ByRelation> PlaceModel::predict(std::span<const Proposal> proposals) const {
  std::vector<ByRelation> results;
  for (const Proposal& one : proposals) results.push_back(one.prior);
  if (whether_.empty()) return results;
  const std::vector<float> chances = chances_of_links(proposals);
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    const std::vector<float> inputs =
        relation_inputs(proposals[i], sees_known_, chances[i], total_of(chances));
    ByRelation& odds = results[i];
    for (std::size_t relation = 0; relation <= kNarrower; ++relation)
      odds[relation] =
          relation_offset(proposals[i], relation) + correction(which_, relation, inputs);
    const float most = std::ranges::max(odds);
    for (float& value : odds) value = std::exp(value - most);
    const float total = total_of(odds);
    for (float& value : odds) value *= chances[i] / total;
  }
  return results;
}

}  // namespace sameish::matching::ontology
