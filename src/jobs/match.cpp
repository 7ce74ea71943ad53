#include "sameish/match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/error.hpp"
#include "io/label_table.hpp"
#include "io/npy_writer.hpp"
#include "io/ntriples_writer.hpp"
#include "io/sssom.hpp"
#include "jobs/matching_task.hpp"
#include "link/holdout.hpp"
#include "link/rgcn_matcher.hpp"

namespace sameish {
namespace {

void write_files(const MatchingTask& task, const Matrix& points, const Proposal& proposal,
                 ResultFolder& folder) {
  std::vector<std::string_view> names;
  for (const NodeId target : task.targets) names.push_back(task.graph.names[target]);
  write_clusters(folder.add("clusters.tsv"), names, proposal.clusters, proposal.cluster_confidence);
  write_npy(folder.add("embedding.npy"), points);

  std::vector<Mapping> mappings;
  NTriplesWriter triples(folder.add("links.nt"));
  for (const auto& [link, confidence] : proposal.links) {
    const bool exact = link.relation == Relation::same_as && task.exact_match;
    const Triple triple{task.targets[link.from],
                        exact ? term::exact_match : predicate_of(link.relation),
                        task.targets[link.to]};
    triples.write(task.graph.names, triple);
    mappings.push_back({triple, confidence});
  }
  triples.commit();
  write_sssom(folder.add("mappings.sssom.tsv"), task.graph, mappings);
}

Json names_of(std::span<const Relation> relations) {
  Json names = Json::array();
  for (const Relation relation : relations) names.push_back(to_string(relation));
  return names;
}

Json describe(const MatchOptions& options) {
  Json json = describe(options.inputs, options.model);
  json.update({{"method", "rgcn"},
               {"infer", to_string(options.rules)},
               {"cluster_by", names_of(options.cluster_by)},
               {"relations", names_of(options.relations)},
               {"links_per_node", options.links_per_node}});
  return json;
}

Json describe(const RgcnEmbedding& embedding, const RgcnSplit& split) {
  Json json{{"training_nodes", split.training.size()},
            {"validation_nodes", split.validation.size()},
            {"epochs", embedding.epochs()},
            {"best_epoch", embedding.best_epoch},
            {"epoch_seconds", embedding.epoch_seconds}};
  for (const auto& [training, validation] : embedding.losses) {
    json["training_loss"].push_back(training);
    json["validation_loss"].push_back(validation);
  }
  return json;
}

Json describe(const MatchingTask& task, const Clustering& clustering, const Proposal& proposal) {
  Json json{{"counts", describe(task)},
            {"cut",
             {{"algorithm", clustering.algorithm},
              {"height", clustering.cut.height},
              {"validation_f1", clustering.cut.f1}}}};
  json["counts"]["clusters"] = std::ranges::max(proposal.clusters) + 1;
  for (const Relation relation : kRelations) {
    json["counts"]["new_links"][std::string(to_string(relation))] = std::ranges::count(
        proposal.links, relation, [](const ScoredLink& scored) { return scored.link.relation; });
  }
  for (const DistanceBand& band : proposal.bands) {
    json["distance_bands"].push_back(
        {{"up_to", band.farthest}, {"relation", to_string(band.relation)}, {"share", band.share}});
  }
  return json;
}

void warn_of_weak_results(const MatchOptions& options, const Clustering& clustering,
                          const Proposal& proposal, Run& run) {
  constexpr double kWeakF1 = 0.5;
  if (clustering.cut.f1 < kWeakF1) {
    run.warn(
        fmt::format("held-out nodes find their partners with an F1 of only {:.2f}, so trust few of "
                    "the links. The R-GCN needs "
                    "partners to share neighbours{}",
                    clustering.cut.f1,
                    options.inputs.sources.size() > 1 ? ", which separate graphs do not" : ""));
  }
  if (proposal.links.empty())
    run.warn(
        "no new link was found: the clusters hold only known ones, or none of the --relations");
}

MatchResult run_match(const MatchOptions& options, Run& run) {
  validate(options.model);
  if (options.links_per_node == 0) refuse("--links-per-node is 0", "Give 1 or more");
  std::optional<ResultFolder> folder;
  if (!options.output.empty()) folder.emplace(options.output, run.options().force);

  const MatchingTask task = read_task(options.inputs, run);
  const KnownLinks known(task.targets.size(), task.links, options.cluster_by);
  const Random random(run.options().seed);
  const RgcnSplit split = hold_out(known, random.fork(0));
  const Neighbourhood graph = infer_and_cut(task, options.rules, options.model.layers, run);
  const RgcnEmbedding embedding = run.timed("train", [&] {
    return train_rgcn(run.backend(), graph, split, known.clusters(), options.model, random.fork(1),
                      run.progress("train"));
  });
  const Clustering clustering = run.timed("cluster", [&] {
    return cluster_embedding(run.backend(), embedding.points, known, split.validation,
                             run.progress("cluster"));
  });
  const SourceRule rule =
      estimate_duplicates(task.sources, options.inputs.sources.size(), task.links);
  Proposal proposal = run.timed("link", [&] {
    return propose_links({run.backend(), graph, embedding.points, known, split.validation, rule,
                          options.links_per_node},
                         clustering.labels, run.progress("link"));
  });
  const RelationSet wanted(options.relations);
  std::erase_if(proposal.links,
                [&](const ScoredLink& scored) { return !wanted.contains(scored.link.relation); });
  warn_of_weak_results(options, clustering, proposal, run);
  if (folder) run.timed("write", [&] { write_files(task, embedding.points, proposal, *folder); });

  Json findings = describe(task, clustering, proposal);
  findings["sources_with_duplicates"] = rule.has_duplicates;
  findings["graph"] = {
      {"nodes", graph.nodes.size()}, {"edges", graph.edges}, {"predicates", graph.relations}};
  findings["training"] = describe(embedding, split);
  MatchResult result{
      .nodes = {},
      .clusters = proposal.clusters,
      .cluster_confidence = proposal.cluster_confidence,
      .embedding = {embedding.points.values().begin(), embedding.points.values().end()},
      .links = {},
      .known_links = task.links.size(),
      .validation_f1 = clustering.cut.f1,
      .summary_json = run.finish(describe(options), findings, folder ? &*folder : nullptr)};
  for (const NodeId target : task.targets) result.nodes.emplace_back(task.graph.names[target]);
  for (const auto& [link, confidence] : proposal.links)
    result.links.push_back({link.from, link.to, link.relation, confidence});
  return result;
}

}  // namespace

MatchResult match(const MatchOptions& options, const RunOptions& run_options) {
  return run_job("match", run_options, [&](Run& run) { return run_match(options, run); });
}

}  // namespace sameish
