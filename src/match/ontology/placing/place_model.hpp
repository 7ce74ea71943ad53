// Whether a term has a link to a place, and which. Two logistic regressions correct the chances
// that the names, the patterns and the texts give. Their weights start at zero, so that a few known
// links move them a little, and many a lot.
#pragma once

#include "match/ontology/broader_links.hpp"
#include "match/ontology/placing/places.hpp"

namespace sameish::matching::ontology {

/// The relations from the term to the place, and then broadMatch turned round.
inline constexpr std::size_t kNarrower = kRelations.size();
using ByRelation = std::array<float, kNarrower + 1>;

/// A place, with what the matching of equal terms says of it.
struct Proposal {
  const Place* place;
  float same = 0;  ///< The probability of sameAs.
  /// Those that put the term under the place, and over it. Null where none does.
  std::array<const BroaderLink*, 2> patterns{};
  /// The chance of each relation, before any learning. They add up to that of a link.
  ByRelation prior{};
};

/// The proposals of a term with known links.
struct PlacedTerm {
  std::vector<Proposal> proposals;
  /// For each: an index of `ByRelation`, or one of these two.
  std::vector<std::size_t> answers;
  static constexpr std::size_t kNoLink = kNarrower + 1;
  static constexpr std::size_t kUnknown = kNarrower + 2;
};

class PlaceModel {
 public:
  PlaceModel() = default;
  /// With no example, it gives each proposal its prior. Unless it `sees_known`, it does without
  /// the known links of other terms.
  PlaceModel(std::span<const PlacedTerm* const> examples, bool sees_known);

  /// For all the proposals of one term: the probability of each relation.
  std::vector<ByRelation> predict(std::span<const Proposal> proposals) const;

  /// Whether one that was read has a weight for each input.
  bool is_sound() const;

  template <class Archive>
  friend void members(Archive& archive, PlaceModel& model) {
    archive(model.sees_known_, model.whether_, model.which_);
  }

 private:
  std::vector<float> chances_of_links(std::span<const Proposal> proposals) const;

  bool sees_known_ = false;
  std::vector<double> whether_;
  std::vector<double> which_;  ///< The weights of each relation in turn.
};

/// All that known links have taught about placing.
struct PlacingModel {
  /// A curator who works chapter by chapter leaves terms that no known link is near. The model that
  /// leans on such links would find no place for those, so they get another.
  PlaceModel near;
  PlaceModel far;
  /// The share of the other terms that lie outside the parts which the curator has worked on.
  float untouched = 0;
  /// For leaves, and for other terms: 1 unless they have under half their share of the known links.
  std::array<float, 2> is_mapped{};
  /// The least confidence that is worth a link: half the F1 that the validation reached.
  double threshold = 0.5;

  bool is_sound() const;
};

template <class Archive>
void members(Archive& archive, PlacingModel& model) {
  archive(model.near, model.far, model.untouched, model.is_mapped, model.threshold);
}

}  // namespace sameish::matching::ontology
