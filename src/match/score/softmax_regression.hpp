// Multinomial logistic regression over sparse features, with a Gaussian prior on each weight. It
// corrects the log-odds of rows and of places, and calibrates those of individuals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/sparse_matrix.hpp"

namespace sameish::matching {

/// Each question has some options, and "none", whose log-odds are 0.
struct Questions {
  SparseMatrix features;       ///< Of each option.
  std::vector<float> offsets;  ///< Of each option: its log-odds when all weights are 0.
  /// In place of an answer: the options are a record's candidates as they were found, or those that
  /// are left once its partner is taken away. Lists of the first sort are `1 + sum of odds` times
  /// as frequent as those of the second, times a factor that is fitted too, from `log_alone`.
  static constexpr std::size_t kAsFound = ~std::size_t{0};
  static constexpr std::size_t kWithoutPartner = kAsFound - 1;
  double log_alone = 0;
  /// In place of an answer: none is known, as for most questions that have a right option (Elkan
  /// and Noto, 2008).
  static constexpr std::size_t kUnlabelled = kAsFound - 2;

  /// The chance of a right option that no feature shows, as of a name and its alias. Much less
  /// probable ones then teach nothing, where they would flatten all the weights.
  double past_learning = 0;

  struct Question {
    std::size_t end = 0;     ///< Of its options, which start where the previous one's end.
    std::size_t answer = 0;  ///< An option, or `end` for none.
    double weight = 1;
    /// The chance of `kUnlabelled` if an option is right, over that if none is.
    double unlabelled_odds = 0;
  };
  std::vector<Question> questions;

  /// The `inputs` are its features from `first_column` on.
  void add_option(std::span<const float> inputs, float offset, std::size_t first_column = 0);
};

/// The most probable weights, given that each lies about 0 with its one of the `deviations`.
std::vector<double> fit_softmax(const Questions& questions, std::span<const double> deviations);

}  // namespace sameish::matching
