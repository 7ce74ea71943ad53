// The precision and recall to expect of the links, with their ranges. Rows, individuals and terms
// all feed it their tallies, and what a hold-out showed if there was one.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "data/links.hpp"

namespace sameish::matching {

struct Validation;

/// A point estimate, with the range that the truth is likely to lie in.
struct Range {
  double value = 0;
  double low = 0;
  double high = 1;
};

/// What the new links of at least this probability are expected to score.
struct ExpectedScore {
  double threshold = 0;
  double links = 0;
  Range precision;
  Range recall;
};

struct QualityEstimate {
  std::vector<ExpectedScore> scores;  ///< By rising threshold, the run's own among them.
  /// If not, show `rests_on` and no number. The point estimates are still the best there are.
  bool can_tell = false;
  /// What it rests on, or why the data cannot tell: a clause in lower case, with no full stop.
  std::string rests_on;
  std::size_t held_out_links = 0;
  double candidate_recall = 0;  ///< The share of those that were among the candidates.

  /// The threshold must be among the scores'.
  const ExpectedScore& at(double threshold) const;
};

/// Some new pairs that are linked at any threshold up to their probability.
struct Tally {
  float probability = 0;
  double links = 1;
  bool is_doubtful = false;  ///< Whether they could be between things that only look alike.
  Relation relation = Relation::same_as;
};

/// The errors that no probability foresees, for each doubtful link.
struct Allowance {
  double wrong = 0;
  double most_wrong = 0;
  double most_missed = 0;
};

struct Findings {
  std::vector<Tally> tallies;
  double missed = 0;  ///< The true links to expect among pairs that no threshold would link.
  /// By relation: the hold-out of the model that decides it; null if there is none.
  std::array<const Validation*, kRelations.size()> validations{};
  /// The relations' recalls are averaged by how many of these each has.
  std::span<const data::Link> known{};

  // For the relations that have no hold-out:
  double overconfidence = 1;  ///< How many times more errors there may be than probabilities say.
  Allowance allowance{};
  double linked_nodes = INFINITY;  ///< Their links are no more independent trials than this.
  bool can_tell = false;           ///< These two are as in `QualityEstimate`.
  std::string rests_on{};
};

/// The low end of a range without its allowance for so few trials, for an estimate that builds on
/// it.
double before_widening(double low, double trials);

double links_reaching(std::span<const Tally> tallies, double threshold);

QualityEstimate estimate_quality(const Findings& findings, double threshold);

}  // namespace sameish::matching
