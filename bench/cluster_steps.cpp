// bench_cluster_steps GRAPH.mtx START.npy STEPS prints, as JSON, the objective's terms at START,
// exactly and by landmarks, and the mean time of STEPS exact steps from there.
#include <fmt/core.h>

#include "core/stopwatch.hpp"
#include "embed/contrastive.hpp"
#include "io/layer_formats.hpp"

namespace sameish {
namespace {

std::string to_json(const ContrastiveTerms& terms) {
  return fmt::format("[{}, {}, {}]", terms.contrast, terms.resistance, terms.community);
}

void measure(const char* graph_file, const char* start_file, std::size_t steps) {
  Reading reading;
  const SparseMatrix graph = read_matrix_market(graph_file, reading).values;
  const FeatureTable table = read_npy(start_file, reading);
  const Matrix start = to_dense(table.values, table.columns);

  ContrastiveObjective objective(Backend::simd, graph, {});
  const auto exact = objective.at(start);
  const auto quantised = objective.at(start, choose_landmarks(exact.embedding, {}, Random(0)));
  const Stopwatch watch;
  embed_contrastive(Backend::simd, graph, start,
                    {.gamma = {}, .steps = steps, .exact_nodes_per_landmark = start.rows()},
                    Random(0));
  fmt::print(R"({{"exact": {}, "landmarks": {}, "step_seconds": {}}})", to_json(exact.terms),
             to_json(quantised.terms), watch.seconds() / static_cast<double>(steps + 1));
}

}  // namespace
}  // namespace sameish

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  sameish::measure(argv[1], argv[2], std::strtoul(argv[3], nullptr, 10));
}
