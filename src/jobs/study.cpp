#include "sameish/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "jobs/study_design.hpp"
#include "jobs/study_files.hpp"

namespace sameish {
namespace {

/// The gold clusterings that can be scored.
std::vector<GoldClustering> make_gold(const StudyOptions& options, const MatchingTask& task,
                                      Json& sizes, Run& run) {
  std::vector<GoldClustering> scored;
  std::vector<std::string> warnings;
  std::size_t largest = 0;
  for (const std::string& name : options.gold) {
    GoldClustering gold(name, task, options, Random(run.options().seed));
    largest = std::max(largest, gold.largest());
    sizes[gold.name()]["largest"] = gold.largest();
    for (const std::size_t size : options.min_sizes) {
      const std::size_t count = gold.clusters_of_at_least(size);
      sizes[gold.name()]["clusters_of_at_least"][std::to_string(size)] = count;
      if (count >= 2) continue;
      warnings.push_back(
          fmt::format("{} has {} of {} or more nodes, so it has no score at that size", gold.name(),
                      counted(count, "cluster"), size));
    }
    if (!gold.scored_sizes().empty()) scored.push_back(std::move(gold));
  }
  if (scored.empty()) {
    refuse(
        fmt::format(
            "no gold clustering has two clusters of {} or more nodes; the largest cluster has {}",
            std::ranges::min(options.min_sizes), largest),
        "Lower --min-size and --folds, choose another --gold, or give more links");
  }
  for (const std::string& warning : warnings) run.warn(warning);
  return scored;
}

/// All that one fold's result depends on, beside its graph, gold and number.
Json identity_of(const StudyOptions& options, const Run& run) {
  Json identity = describe(options.inputs, options.model);
  // Files count by their content, wherever they lie.
  for (const char* paths : {"sources", "with", "links"}) identity[paths] = identity[paths].size();
  identity.erase("targets");
  for (const Json& input : run.inputs()) identity["input files"].push_back(input["xxh3"]);
  identity.update({{"min-size", options.min_sizes},
                   {"folds", options.folds},
                   {"seed", run.options().seed},
                   {"encoding", run.options().encoding},
                   {"device", run.options().device},
                   {"version", version()}});
  return identity;
}

/// `folds` are those of one graph and gold clustering.
void add_means(std::span<const FoldResult> folds, std::vector<MeanScores>& means) {
  for (std::size_t row = 0; row < folds.front().scores.size(); ++row) {
    const FoldScores& first = folds.front().scores[row];
    MeanScores scores{
        folds.front().graph, folds.front().gold, first.min_size, first.algorithm, {}, {}};
    for (const auto metric : {&ClusterScores::acc, &ClusterScores::ari, &ClusterScores::nmi,
                              &ClusterScores::ami, &ClusterScores::purity}) {
      std::vector<double> values;
      for (const FoldResult& fold : folds) values.push_back(fold.scores[row].scores.*metric);
      const Spread spread = spread_of(values);
      scores.mean.*metric = spread.mean;
      scores.deviation.*metric = spread.deviation;
    }
    means.push_back(scores);
  }
}

Json findings(const StudyResult& result, const MatchingTask& task, const Json& gold_sizes,
              std::size_t resumed) {
  Json json{{"counts", describe(task)}, {"gold", gold_sizes}};
  json["counts"].update({{"folds", result.folds.size()}, {"resumed_folds", resumed}});
  for (const auto& [graph, nodes, edges, predicates] : result.graphs) {
    json["graphs"][graph] = {{"nodes", nodes}, {"edges", edges}, {"predicates", predicates}};
  }
  const auto four = [](const ClusterScores& scores) {
    return Json{{"acc", scores.acc}, {"ari", scores.ari}, {"nmi", scores.nmi}, {"ami", scores.ami}};
  };
  for (const MeanScores& row : result.means) {
    json["scores"].push_back({{"graph", row.graph},
                              {"gold", row.gold},
                              {"min_size", row.min_size},
                              {"algorithm", row.algorithm},
                              {"mean", four(row.mean)},
                              {"deviation", four(row.deviation)}});
  }
  return json;
}

StudyResult run_study(const StudyOptions& options, Run& run) {
  validate(options);
  std::optional<ResultFolder> folder;
  if (!options.output.empty()) folder.emplace(options.output, run.options().force);
  MatchingTask task = read_task(options.inputs, run);
  task.graph.literals = {};
  task.graph.attributes = std::vector<Triple>();
  Json gold_sizes;
  const std::vector<GoldClustering> golds = make_gold(options, task, gold_sizes, run);
  std::optional<FinishedFolds> finished;
  if (folder)
    finished.emplace(folder->work_folder(), identity_of(options, run), run.options().force);

  std::vector<std::size_t> folds;
  for (std::size_t fold = 1; fold <= options.folds; ++fold) {
    if (options.only_folds.empty() || std::ranges::count(options.only_folds, fold) > 0)
      folds.push_back(fold);
  }
  StudyResult result{task.targets.size(), task.links.size(), {}, {}, {}, {}};
  std::size_t resumed = 0;
  for (const std::string& name : options.graphs) {
    const GraphVariant variant = graph_variant(name);
    const Neighbourhood graph = infer_and_cut(task, variant.rules, options.model.layers, run);
    result.graphs.push_back({variant.name, graph.nodes.size(), graph.edges, graph.relations});
    for (const GoldClustering& gold : golds) {
      for (const std::size_t fold : folds) {
        std::optional<FoldResult> done =
            finished ? finished->find(variant.name, gold.name(), fold) : std::nullopt;
        if (done) {
          ++resumed;
        } else {
          const std::string title = fmt::format(
              "{} {} fold {} ({} of {})", variant.name, gold.name(), fold, result.folds.size() + 1,
              options.graphs.size() * golds.size() * folds.size());
          done = gold.run_fold(fold, graph, run, title);
          done->graph = variant.name;
          if (finished) finished->save(*done);
        }
        result.folds.push_back(*done);
      }
      add_means(std::span(result.folds).last(folds.size()), result.means);
    }
  }

  if (folder) write_study_tables(result.folds, *folder);
  Json chosen = describe(options.inputs, options.model);
  chosen.update({{"graphs", options.graphs},
                 {"gold", options.gold},
                 {"min_size", options.min_sizes},
                 {"folds", options.folds},
                 {"fold", folds}});
  result.summary_json =
      run.finish(chosen, findings(result, task, gold_sizes, resumed), folder ? &*folder : nullptr);
  return result;
}

}  // namespace

StudyResult study(const StudyOptions& options, const RunOptions& run_options) {
  return run_job("study", run_options, [&](Run& run) { return run_study(options, run); });
}

}  // namespace sameish
