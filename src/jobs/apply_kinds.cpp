#include "jobs/apply_kinds.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/input.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/label_table.hpp"
#include "io/tables/table_writer.hpp"

namespace sameish::jobs {

Json addition_findings(std::string_view job, const ApplyResult& result, std::size_t saved) {
  return {{"fitted_by", job},
          {"counts",
           {{"new_nodes", result.given.added},
            {"changed_nodes", result.given.changed},
            {"unchanged_nodes", result.given.unchanged},
            {"removed_nodes", result.removed},
            {"nodes_again", result.new_nodes - result.given.added},
            {"saved_nodes", saved}}},
          {"joined", Json::array()}};
}

void object_to_reused_ids(const Place& place, std::span<const data::Revision> revisions,
                          std::string_view id, std::string_view source, std::string_view remedies,
                          Run& run) {
  data::RevisionCounts counts;
  for (const data::Revision revision : revisions) counts.add(revision);
  const std::string finding =
      fmt::format("{} of {} with a saved id of {} {} nothing like the saved row, such as '{}'",
                  counts.reused_ids, counted(counts.changed + counts.unchanged, "row"), source,
                  counts.reused_ids == 1 ? "is" : "are", id);
  if (counts.mostly_reuse_ids())
    refuse(place, finding, fmt::format("{}To replace the saved rows, give --replace", remedies));
  run.warn(fmt::format("{}: {}. The others bear the ids out, so these replace the saved rows",
                       place.file, finding));
}

void list_node(const MatchOutcome& outcome, std::uint32_t target, ApplyResult& result) {
  const MatchResult& found = outcome.result;
  result.nodes.push_back(found.nodes[target]);
  result.ids.push_back(found.ids[target]);
  result.labels.push_back(found.labels[target]);
  result.sources.emplace_back(outcome.source_of(target));
  result.clusters.push_back(std::size_t{found.clusters[target]} + 1);
}

FileWriter listed_clusters_file(const ApplyResult& result) {
  std::vector<std::string> nodes;
  Labels from_zero;
  for (std::size_t node = 0; node < result.new_nodes; ++node) {
    nodes.push_back(result.nodes[node]);
    from_zero.push_back(static_cast<std::uint32_t>(result.clusters[node] - 1));
  }
  return {"clusters.tsv", [nodes = std::move(nodes), from_zero = std::move(from_zero),
                           confidence = result.confidence](const io::Destination& file) {
            io::write_clusters(file, nodes, from_zero, confidence);
          }};
}

FileWriter candidates_file(const ApplyResult& result) {
  return table_file("candidates.tsv", {"node", "rank", "candidate", "score", "reason"},
                    [nodes = result.nodes, listed = result.candidates](io::TableWriter& table) {
                      std::uint32_t last = kNone;
                      std::size_t rank = 0;
                      for (const auto& [node, candidate, confidence, reason] : listed) {
                        rank = std::exchange(last, node) == node ? rank + 1 : 1;
                        table.row({nodes[node], std::to_string(rank), candidate,
                                   io::exact_cell(confidence), reason});
                      }
                    });
}

FileWriter report_merges(std::span<const Pair> merges, ApplyResult& result) {
  for (const Pair merge : merges)
    result.merges.push_back({std::size_t{first_of(merge)} + 1, std::size_t{second_of(merge)} + 1});
  return table_file("merges.tsv", {"cluster", "into"},
                    [merged = result.merges](io::TableWriter& table) {
                      for (const auto& [cluster, into] : merged)
                        table.row({std::to_string(cluster), std::to_string(into)});
                    });
}

std::uint32_t source_asked(std::span<const std::string> names, const std::string& asked) {
  const std::vector<std::uint32_t> named = sources_named(names, asked);
  if (named.size() != 1) {
    refuse(fmt::format("--as: the model has {} called '{}'",
                       named.empty() ? "no source" : "several sources", asked),
           fmt::format("Give one of {}", fmt::join(names, ", ")));
  }
  return named[0];
}

std::vector<std::uint32_t> sources_named(std::span<const std::string> names,
                                         const std::string& name) {
  const auto file = [](const std::string& path) {
    return io::without_final_slash(path).filename().string();
  };
  const auto stem = [&](const std::string& path) {
    return file(path).substr(0, file(path).find('.'));
  };
  std::array<std::vector<std::uint32_t>, 3> found;
  for (std::uint32_t number = 0; number < names.size(); ++number) {
    if (names[number] == name) found[0].push_back(number);
    if (file(names[number]) == file(name)) found[1].push_back(number);
    if (stem(names[number]) == name) found[2].push_back(number);
  }
  return !found[0].empty() ? found[0] : !found[1].empty() ? found[1] : found[2];
}

}  // namespace sameish::jobs
