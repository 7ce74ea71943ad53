#include "kernels/contrastive.hpp"

#include "support/random_graphs.hpp"
#include "support/support.hpp"

namespace sameish {
namespace {

void contrast_agrees_with_reference(Backend backend) {
  Random random(1);
  for (const auto& [n, m, k] : std::vector<std::array<std::size_t, 3>>{
           {4, 2, 1}, {37, 16, 5}, {150, 33, 16}, {170, 70, 21}}) {
    const SparseMatrix graph = block_graph(n, 2, 0.9, 0.1, random);
    const double scale = 1 / std::sqrt(static_cast<double>(k));
    const Matrix nodes = random_matrix(n, k, random, scale);
    const Matrix landmarks = random_matrix(m, k, random, scale);
    std::vector<float> counts(m);
    for (float& count : counts) count = static_cast<float>(2 + random.below(4));

    const auto expected =
        plan_contrastive(Backend::reference, graph)->contrast(nodes, landmarks, counts);
    const auto found = plan_contrastive(backend, graph)->contrast(nodes, landmarks, counts);
    EXPECT_NEAR(found.value, expected.value, 1e-5 * std::abs(expected.value)) << n;
    EXPECT_LT(relative_error(found.node_gradient.values(), expected.node_gradient.values()), 1e-4);
    EXPECT_LT(relative_error(found.landmark_gradient.values(), expected.landmark_gradient.values()),
              1e-4);
  }
}

void similarities_agree_with_reference(Backend backend) {
  Random random(2);
  const SparseMatrix graph = block_graph(4, 1, 1, 1, random);
  const auto oracle = plan_contrastive(Backend::reference, graph);
  const auto plan = plan_contrastive(backend, graph);
  for (const auto& [m, k] : std::vector<std::array<std::size_t, 2>>{{2, 1}, {48, 5}, {101, 19}}) {
    const Matrix points = random_matrix(m, k, random, 0.4);
    const Matrix slopes = oracle->similarities(random_matrix(m, 2, random));
    EXPECT_LT(
        relative_error(plan->similarities(points).values(), oracle->similarities(points).values()),
        1e-5);
    EXPECT_LT(relative_error(plan->similarity_gradient(points, slopes).values(),
                             oracle->similarity_gradient(points, slopes).values()),
              1e-4);
  }
}

void far_points_give_no_nan(Backend backend) {
  Random random(3);
  const Matrix nodes = random_matrix(20, 3, random, 1e4);
  const auto term = plan_contrastive(backend, block_graph(20, 2, 1, 0.2, random))
                        ->contrast(nodes, nodes, std::vector<float>(20, 1));
  EXPECT_TRUE(std::isfinite(term.value));
  for (const float value : term.node_gradient.values()) EXPECT_NEAR(value, 0, 1e-5);
}

TEST(ContrastiveKernels, SimdContrastAgreesWithReference) {
  on_every_simd_target(contrast_agrees_with_reference);
}
TEST(ContrastiveKernels, SimdSimilaritiesAgreeWithReference) {
  on_every_simd_target(similarities_agree_with_reference);
}
TEST(ContrastiveKernels, SimdFarPointsGiveNoNan) { on_every_simd_target(far_points_give_no_nan); }

}  // namespace
}  // namespace sameish
