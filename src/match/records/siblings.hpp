// The classes of siblings while they are learned. There is one for each identifying field, and one
// of namesakes for each date.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "match/records/level_counts.hpp"
#include "match/records/mixture.hpp"
#include "match/records/posterior.hpp"

namespace sameish::matching::records {

class SiblingLearner {
 public:
  /// Adds the classes to `mixture`, halfway between its matches and its strangers. `seen` counts
  /// all pairs of the block. `repeating` is as in `Correlations`. All must outlive this.
  SiblingLearner(const BlockFacts& facts, const Counts& seen, const std::vector<Pair>& repeating,
                 Mixture& mixture);

  /// Counts as matches the siblings that agree in what tells a household's members apart. They
  /// have moved house, and matches that have never seen a move would not take them.
  void hand_back_movers(Posterior& posterior) const;

  /// The maximisation step. `matches` holds counts. Returns how many siblings were counted.
  double learn(const Posterior& posterior, const PairClass& matches);

  /// A class can also fill up with matches that have an error in its field. Each such class is
  /// narrowed to namesakes, which differ in a good part of the other fields as well.
  void narrow_mistaken(const Posterior& posterior, const PairClass& matches);

 private:
  /// Classes that would pass for matches, but are too many or differ in a date as well.
  void find_households(const Posterior& posterior, const PairClass& matches);
  bool is_of_one_person(std::span<const Comparison> pattern) const;
  bool repeats(std::uint32_t field, Aspect aspect) const;
  double fill_of(std::uint32_t field) const;
  /// What each aspect weighs among those in which namesakes would differ and matches do not.
  std::vector<double> stable_aspects(std::size_t siblings) const;
  /// Whether a pattern shows that its pairs may be of a class. Those that lack its field do not.
  bool shows(std::size_t siblings, std::span<const Comparison> pattern,
             std::span<const double> stable) const;
  /// The pairs of a class that the other fields alone would make matches.
  PairClass contested(std::size_t siblings, const Posterior& posterior, double matches) const;

  const Values& values_;
  const Block& block_;
  const Counts& seen_;
  const std::vector<Pair>& repeating_;
  Mixture& mixture_;
  std::vector<Counts> expected_;
  std::array<bool, kMostSiblingClasses> are_namesakes_{};
  /// Such a class learns from the near pairs alone. Strangers who share a town and its postcode
  /// grow as the square of the rows, and in a large table they would take the class over.
  std::vector<bool> are_households_;
  /// The two fields that tell a household's members apart. A pair that agrees in both is one
  /// person, who may have moved house.
  std::optional<std::array<std::uint32_t, 2>> name_and_birth_;
};

}  // namespace sameish::matching::records
