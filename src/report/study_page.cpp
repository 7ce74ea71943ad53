#include "report/study_page.hpp"

#include <algorithm>

#include "report/node_map.hpp"

namespace sameish::report {
namespace {

NodeMap map_of_fold(const matching::Entities& entities, const studying::GoldClustering& gold,
                    const studying::FinishedFold& fold, const OnProgress& progress) {
  // Fewer than on the other pages, since there is a map for each graph and gold clustering.
  constexpr std::size_t kMostNodes = 2000;
  const std::vector<std::uint32_t> test = gold.split(fold.result.fold).others;
  const std::vector<std::uint32_t> rows =
      sample_by_cluster(select(gold.labels(), test), kMostNodes, gold.random());
  const std::vector<std::uint32_t> shown = select(test, rows);
  NodeMap map;
  map.total = test.size();
  for (const std::uint32_t target : shown)
    map.names.emplace_back(entities.graph.names[entities.targets[target]]);
  for (const std::uint32_t cluster : renumbered(select(gold.labels(), shown)))
    map.clusters.push_back(cluster + 1);
  map.positions =
      map_positions(rows_of(fold.test_points, test.size(), rows), gold.random(), progress);
  return map;
}

}  // namespace

Report study_page(const matching::Entities& entities,
                  std::span<const studying::GoldClustering> golds,
                  std::span<const studying::FinishedFold> folds, Monitor& monitor) {
  Report report;
  for (const studying::GoldClustering& gold : golds)
    report.sizes.push_back(count_cluster_sizes(gold.name(), gold.labels()));
  for (const studying::FinishedFold& fold : folds) {
    const FoldResult& result = fold.result;
    const std::string title = result.graph + " " + result.gold;
    for (const auto& [relation, links, quartiles] : result.distances) {
      report.distances.push_back({title,
                                  result.fold,
                                  std::string(to_string(relation)),
                                  links,
                                  {quartiles.begin(), quartiles.end()}});
    }
    report.curves.push_back({title, result.fold, fold.training_losses, fold.validation_losses});
    if (fold.test_points.empty()) continue;
    const auto gold = std::ranges::find(golds, result.gold, &studying::GoldClustering::name);
    report.maps.push_back(map_of_fold(entities, *gold, fold, monitor.progress("report")));
    report.maps.back().title = title;
  }
  return report;
}

}  // namespace sameish::report
