#include "match/score/softmax_regression.hpp"

#include <array>
#include <cmath>

#include "support/support.hpp"

namespace sameish::matching {
namespace {

TEST(SoftmaxRegression, FindsTheOddsOfTheAnswers) {
  Questions data;
  for (std::size_t option = 0; option < 4; ++option) {
    data.add_option(std::array{1.0F}, -1);
    data.questions.push_back({option + 1, option == 0 ? 1 : option, 1000});
  }
  EXPECT_NEAR(fit_softmax(data, std::array{10.0})[0], 1 + std::log(3), 0.01);
  EXPECT_NEAR(fit_softmax(data, std::array{1e-4})[0], 0, 0.01);
}

}  // namespace
}  // namespace sameish::matching
