#include "jobs/cluster_previous.hpp"

#include <algorithm>

#include "cluster/levels.hpp"
#include "score/assignment.hpp"

namespace sameish::jobs {

std::uint32_t keep_numbers(const PreviousClusters& previous, ClusterResult& result) {
  const std::size_t k = result.sizes.size();
  Labels now;
  Labels before;
  std::vector<bool> stays(previous.numbers.size());
  for (std::size_t node = 0; node < result.nodes.size(); ++node) {
    const std::uint32_t was = previous.nodes.find(result.nodes[node]);
    now.push_back(static_cast<std::uint32_t>(result.clusters[node] - 1));
    before.push_back(was == kNone ? kNone : previous.numbers[was]);
    if (was != kNone) stays[was] = true;
  }
  const SparseMatrix shared = clustering::overlaps(now, k, before);
  const std::vector<float> old_members = row_sums(shared);
  std::uint32_t next = previous.last_number + 1;
  std::vector<float> old_sizes(next);
  for (const auto& [number, both] : shared.entries) old_sizes[number] += both;
  SparseRows<score::Cell> heirs;
  for (std::size_t cluster = 0; cluster < k; ++cluster) {
    for (const auto& [number, both] : shared.row(cluster)) {
      // A few strays carry no number over.
      if (2 * both >= std::min(old_members[cluster], old_sizes[number]))
        heirs.entries.push_back({number, static_cast<std::int64_t>(both)});
    }
    heirs.end_row();
  }
  Labels numbers = score::best_assignment(heirs, next);
  for (std::uint32_t& number : numbers) number = number == kNone ? next++ : number;

  const auto by_number = [&](auto& of_clusters) {
    std::remove_reference_t<decltype(of_clusters)> moved(std::ranges::max(numbers));
    for (std::size_t cluster = 0; cluster < k; ++cluster)
      moved[numbers[cluster] - 1] = of_clusters[cluster];
    of_clusters = std::move(moved);
  };
  by_number(result.sizes);
  by_number(result.stability);
  for (std::size_t node = 0; node < now.size(); ++node) {
    result.clusters[node] = numbers[now[node]];
    if (before[node] != result.clusters[node])
      result.changes.push_back(
          {result.nodes[node], before[node] == kNone ? 0 : before[node], result.clusters[node]});
  }
  for (std::uint32_t node = 0; node < stays.size(); ++node) {
    if (!stays[node])
      result.changes.push_back({std::string(previous.nodes[node]), previous.numbers[node], 0});
  }
  std::ranges::find(result.levels, k, &ClusterLevel::k)->clusters = result.clusters;
  return next - 1;
}

}  // namespace sameish::jobs
