#include "jobs/graph_model.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace sameish::jobs {

void require_savable_graphs(std::span<const data::RecordTable> tables,
                            const MatchOptions& options) {
  if (options.inputs.triples) {
    refuse("no model can be saved of tables of triples",
           "Give the triples as RDF, or leave out --save-model");
  }
  for (const data::RecordTable& table : tables) {
    if (table.id_column) continue;
    refuse({table.file},
           "no model can be saved: beside graphs, an encoder or other relations than sameAs, a "
           "table needs ids",
           "Name its column of ids with --id, or leave out --save-model");
  }
  if (!options.inputs.targets.empty()) {
    refuse("no model can be saved: --targets does not say which new nodes are targets",
           "Give --class in its place, or leave out --save-model");
  }
}

matching::SavedLinks links_to_save(const matching::Task& task, const MatchResult& result) {
  matching::SavedLinks saved{.targets = {},
                             .next_cluster = std::ranges::max(result.clusters) + 1,
                             .known = task.links,
                             .found = {},
                             .rejected = task.rejected,
                             .exact_match = task.exact_match};
  for (std::size_t place = 0; place < task.targets.size(); ++place)
    saved.targets.push_back({task.targets[place], result.clusters[place]});
  std::ranges::copy_if(task.targets, std::back_inserter(saved.unmatched),
                       [&](data::NodeId node) { return task.exclusions.is_unmatched(node); });
  for (const NewLink& link : result.links)
    saved.found.push_back({link.from, link.to, link.relation});
  for (auto* links : {&saved.known, &saved.found, &saved.rejected}) {
    for (data::Link& link : *links)
      link = {task.targets[link.from], task.targets[link.to], link.relation};
    data::normalise(*links);
  }
  return saved;
}

}  // namespace sameish::jobs
