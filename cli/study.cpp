#include "sameish/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "console.hpp"
#include "matching_flags.hpp"
#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

/// "1,3" or "1..3".
std::vector<std::size_t> parse_counts(const std::string& flag, const std::string& value) {
  constexpr std::size_t kLongestRange = 1000;
  std::vector<std::size_t> counts;
  for (const std::string& part : parse_list(value)) {
    const std::size_t dots = part.find("..");
    const std::size_t first = parse_count(flag, part.substr(0, dots));
    const std::size_t last =
        dots == std::string::npos ? first : parse_count(flag, part.substr(dots + 2));
    if (last < first || last - first > kLongestRange) {
      throw InputError(fmt::format("{}: '{}' is not a range. Give one such as 1..5.", flag, part));
    }
    for (std::size_t i = 0; i <= last - first; ++i) counts.push_back(first + i);
  }
  return counts;
}

std::string graph_table(const StudyResult& result) {
  TextTable table;
  table.add({"graph", "nodes", "edges", "predicates"});
  for (const auto& [graph, nodes, edges, predicates] : result.graphs)
    table.add({graph, grouped(nodes), grouped(edges), grouped(predicates)});
  return fmt::format("{} targets, {} known links. The graphs, as cut:\n{}", grouped(result.targets),
                     grouped(result.links), table.str());
}

std::string score_table(const StudyResult& result, std::size_t min_size) {
  std::vector<MeanScores> rows = result.means;
  std::erase_if(rows, [&](const MeanScores& row) { return row.min_size != min_size; });
  if (rows.empty())
    return fmt::format("\nNo gold clustering has two clusters of {} or more.\n", min_size);
  std::ranges::stable_sort(rows, {}, &MeanScores::gold);
  TextTable table(3);
  table.add({"gold", "graph", "algorithm", "ACC", "ARI", "NMI", "AMI"});
  for (const MeanScores& row : rows) {
    // The baseline is the same on every graph.
    const bool is_baseline = row.algorithm == kOneCluster;
    if (is_baseline && row.graph != result.graphs.back().graph) continue;
    const auto cell = [&](double ClusterScores::*metric) {
      return decimal(row.mean.*metric, 2) + " ± " + decimal(row.deviation.*metric, 2);
    };
    table.add({row.gold, is_baseline ? "" : row.graph, row.algorithm, cell(&ClusterScores::acc),
               cell(&ClusterScores::ari), cell(&ClusterScores::nmi), cell(&ClusterScores::ami)});
  }
  return fmt::format("\nGold clusters of {} or more, mean ± deviation over folds:\n{}", min_size,
                     table.str());
}

std::string distance_table(const StudyResult& result) {
  TextTable table(2);
  std::vector<std::string> header{"gold", "graph"};
  for (const Relation relation : kRelations) header.emplace_back(to_string(relation));
  table.add(header);
  std::vector<FoldResult> folds = result.folds;
  std::ranges::stable_sort(folds, {}, &FoldResult::gold);
  for (auto fold = folds.begin(); fold != folds.end();) {
    std::vector<std::string> row{fold->gold, fold->graph};
    std::array<std::vector<double>, kRelations.size()> medians;
    for (; fold != folds.end() && fold->gold == row[0] && fold->graph == row[1]; ++fold) {
      for (const LinkDistances& links : fold->distances)
        medians.at(static_cast<std::size_t>(links.relation)).push_back(links.quartiles[2]);
    }
    for (const std::vector<double>& values : medians) {
      row.push_back(values.empty() ? "-"
                                   : decimal(std::reduce(values.begin(), values.end()) /
                                                 static_cast<double>(values.size()),
                                             2));
    }
    table.add(row);
  }
  return "\nMedian distance between linked test nodes, mean over folds:\n" + table.str();
}

Command study_command() {
  const auto options = std::make_shared<StudyOptions>();
  const auto run = [options](const RunOptions& run_options) -> Printed {
    const StudyResult result = study(*options, run_options);
    std::string text = graph_table(result);
    for (const std::size_t size : options->min_sizes) text += score_table(result, size);
    return {text + distance_table(result), result.summary_json};
  };
  const std::vector<Flag> own{
      {"--graphs", "LIST",
       [options](const std::string& list) { options->graphs = parse_list(list); },
       "G0 to G5, or rules joined by +, as in sameas+inverses (default: G0,G5)"},
      {"--gold", "LIST", [options](const std::string& list) { options->gold = parse_list(list); },
       "Gold clusterings, C0 to C6 (default: all)"},
      {"--min-size", "LIST",
       [options](const std::string& list) {
         options->min_sizes = parse_counts("--min-size", list);
       },
       "Score gold clusters of at least these sizes (default: 10,20,50)"},
      {"--folds", "N", &options->folds, "Folds of the cross-validation (default: 5)"},
      {"--fold", "LIST",
       [options](const std::string& list) { options->only_folds = parse_counts("--fold", list); },
       "Test only these folds, as in 1 or 1..3 (default: all)"}};
  return {"study", "Cross-validate the R-GCN on a graph and its gold links",
          "sameish study graph.ttl --links gold.ttl --class ex:Relationship --gold C0,C2 -o study",
          matching_flags(options->inputs, own, options->model, options->output), run};
}

const Registration kRegistration(study_command);

}  // namespace
}  // namespace sameish::cli
