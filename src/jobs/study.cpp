#include "sameish/study.hpp"

#include <algorithm>

#include "jobs/matching_task.hpp"
#include "jobs/options/setting.hpp"
#include "jobs/study_schedule.hpp"
#include "report/study_page.hpp"
#include "study/means.hpp"

namespace sameish::jobs {
namespace {

/// What the files of `study` are made from. The gold clusterings refer to the first two.
struct StudyOutcome {
  StudyOptions options;
  matching::Task task;
  std::vector<studying::GoldClustering> golds;  ///< Those that have a score.
  std::vector<studying::FinishedFold> folds;
  StudyResult result;
};

Json gold_sizes(std::span<const studying::GoldClustering> golds, const StudyOptions& options) {
  Json sizes;
  for (const studying::GoldClustering& gold : golds) {
    sizes[gold.name()]["largest"] = gold.largest();
    for (const std::size_t size : options.min_sizes)
      sizes[gold.name()]["clusters_of_at_least"][std::to_string(size)] =
          gold.clusters_of_at_least(size);
  }
  return sizes;
}

Json findings(const StudyResult& result, const matching::Task& task, const Json& sizes,
              std::size_t resumed) {
  Json json{{"counts", task_counts(task)}, {"gold", sizes}};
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

/// Literals play no part in a study.
matching::Task read_edges_only(MatchingData data, const StudyOptions& options, Run& run) {
  matching::Task task = read_task(std::move(data), options.inputs, run);
  matching::require_links(task);
  task.tables.clear();
  task.graph.literals = {};
  task.graph.attributes = std::vector<data::Triple>();
  return task;
}

std::vector<FileWriter> study_files(const std::shared_ptr<const StudyOutcome>& outcome) {
  using To = const io::Destination&;
  return {
      {"results.tsv", [outcome](To file) { write_fold_scores(file, outcome->result.folds); }},
      {"distances.tsv", [outcome](To file) { write_fold_distances(file, outcome->result.folds); }}};
}

StudyResult run_study(MatchingData data, const StudyOptions& given, Files files, Run& run) {
  studying::validate(given);
  const io::ResultFolder* folder = run.claim(given.output);
  const auto outcome = std::make_shared<StudyOutcome>();
  StudyOptions& options = outcome->options = given;
  data = with_files(std::move(data), options.inputs);
  outcome->task = read_edges_only(std::move(data), options, run);
  const matching::Task& task = outcome->task;
  const auto golds = studying::gold_clusterings(task, options, Random(run.options().seed), run);
  std::ranges::copy_if(golds, std::back_inserter(outcome->golds),
                       [](const auto& gold) { return !gold.scored_sizes().empty(); });

  Schedule schedule(options, outcome->golds, folder, run);
  const std::size_t resumed = schedule.finished();
  if (options.run_elsewhere) run.timed("folds", [&] { schedule.run_elsewhere(); });
  options.run_elsewhere = nullptr;  // The caller's function may not outlive the call.
  StudyResult& result = outcome->result;
  result.targets = task.targets.size();
  result.links = task.links.size();
  for (const std::string& name : options.graphs) {
    const studying::GraphVariant variant = studying::graph_variant(name);
    const data::Neighbourhood graph =
        matching::infer_and_cut(task, variant.rules, options.model.layers, run);
    result.graphs.push_back({variant.name, graph.nodes.size(), graph.edges, graph.relations});
    schedule.run_here(variant.name, graph);
  }
  outcome->task.edges = {};

  outcome->folds = schedule.take_folds();
  options.only_folds = studying::tested_folds(options);
  for (const studying::FinishedFold& fold : outcome->folds) {
    result.folds.push_back(fold.result);
    if (fold.result.fold == options.only_folds.back())
      studying::add_means(std::span(result.folds).last(options.only_folds.size()), result.means);
  }
  const Json found = findings(result, task, gold_sizes(golds, options), resumed);
  const auto page = [outcome](Monitor& monitor) {
    return report::study_page(outcome->task, outcome->golds, outcome->folds, monitor);
  };
  const ResultFiles delivered =
      run.draft(listed_options(options), found, study_files(outcome), page);
  run.commit();
  return handed_over(result, delivered, files);
}

std::string run_fold(MatchingData data, StudyOptions options, const std::string& request,
                     Run& run) {
  studying::validate(options);
  data = with_files(std::move(data), options.inputs);
  const matching::Task task = read_edges_only(std::move(data), options, run);
  const studying::FoldPlan plan = parse_request(request, study_identity(options, run));
  const studying::GoldClustering gold(plan.gold, task, options, Random(run.options().seed));
  const data::Neighbourhood graph = matching::infer_and_cut(
      task, studying::graph_variant(plan.graph).rules, options.model.layers, run);
  return to_text(gold.run_fold(plan, graph, run.backend(), run, "train"));
}

}  // namespace
}  // namespace sameish::jobs

namespace sameish {

StudyResult study(const StudyOptions& options, const RunOptions& run_options) {
  return jobs::run_job("study", run_options, [&](jobs::Run& run) {
    return jobs::run_study({}, options, jobs::Files::dropped, run);
  });
}

StudyResult study_data(MatchingData data, const StudyOptions& options,
                       const RunOptions& run_options) {
  return jobs::run_job("study", run_options, [&](jobs::Run& run) {
    return jobs::run_study(std::move(data), options, jobs::Files::kept, run);
  });
}

std::string study_fold(const StudyOptions& options, const std::string& request,
                       const RunOptions& run_options) {
  return study_data_fold({}, options, request, run_options);
}

std::string study_data_fold(MatchingData data, const StudyOptions& options,
                            const std::string& request, const RunOptions& run_options) {
  return jobs::run_job("study", run_options, [&](jobs::Run& run) {
    return jobs::run_fold(std::move(data), options, request, run);
  });
}

}  // namespace sameish
