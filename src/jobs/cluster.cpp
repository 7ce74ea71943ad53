#include "sameish/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cluster/limits.hpp"
#include "cluster/misfits.hpp"
#include "cluster/saved/saving.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "jobs/cluster_files.hpp"
#include "jobs/cluster_input.hpp"
#include "jobs/cluster_previous.hpp"
#include "jobs/model_output.hpp"
#include "jobs/options/setting.hpp"
#include "report/cluster_page.hpp"

namespace sameish::jobs {
namespace {

using report::ClusterOutcome;

Json to_json(const embed::ContrastiveTerms& terms) {
  return {{"objective", terms.total},
          {"contrast", terms.contrast},
          {"resistance", terms.resistance},
          {"community", terms.community}};
}

Json findings(const ClusterOutcome& outcome) {
  constexpr std::string_view kProposers[] = {"spectral", "contrastive", "leiden", "density",
                                             "camps"};
  const auto& [joined, layers, model, assignment, markers, batches] = outcome;
  const ClusterResult& result = assignment.result;
  Json json{
      {"counts",
       {{"nodes", result.nodes.size()},
        {"layers", result.layers.size()},
        {"clusters", model.levels[model.chosen_level].k}}},
      {"modularity", result.modularity},
      {"proposer", kProposers[static_cast<std::size_t>(model.levels[model.chosen_level].proposer)]},
      {"cluster_sizes", result.sizes},
      {"cluster_stability", result.stability}};
  std::size_t all_edges = 0;
  for (std::size_t s = 0; s < result.layers.size(); ++s) {
    const auto& [name, kind, nodes, edges, weight] = result.layers[s];
    json["layers"].push_back(
        {{"name", name}, {"kind", kind}, {"nodes", nodes}, {"edges", edges}, {"weight", weight}});
    if (kind != "network") json["layers"].back()["recall"] = layers.facts[s].recall;
    if (model.powers[s] != 1) json["layers"].back()["weight_power"] = model.powers[s];
    all_edges += edges;
  }
  json["counts"].update({{"edges", all_edges},
                         {"nodes_in_every_input", joined.in_every_source},
                         {"unplaced_nodes", assignment.unplaced},
                         {"outliers", result.outliers.size()},
                         {"memberships", result.memberships.size()},
                         {"negative_edges", layers.repulsion.entries.size() / 2}});
  for (const auto& [k, score] : result.k_candidates)
    json["k_candidates"].push_back({{"k", k}, {"score", score}});
  for (const ClusterLevel& level : result.levels) {
    json["levels"].push_back({{"k", level.k},
                              {"separation", level.separation},
                              {"supported", level.supported},
                              {"stability", level.stability}});
  }
  if (model.joined_share > 0) json["joined_view_share"] = model.joined_share;
  if (const auto& refinement = model.refinement) {
    json["contrastive"] = {{"kept", refinement->kept},
                           {"fit_before", refinement->fit_before},
                           {"fit_after", refinement->fit_after}};
  }
  if (const auto& descent = model.descent) {
    json["contrastive"] = {{"landmarks", descent->landmarks},
                           {"start", to_json(descent->start)},
                           {"end", to_json(descent->end)}};
  }
  return json;
}

void warn_of(const clustering::Assignment& assignment, std::size_t k, Run& run) {
  if (assignment.unplaced > 0) {
    run.warn(fmt::format(
        "nothing ties {} to a cluster. Such nodes join the largest, with a confidence of 0",
        counted(assignment.unplaced, "node")));
  }
  if (const std::size_t found = assignment.result.sizes.size(); found < k)
    run.warn(fmt::format("the data tells only {} apart", counted(found, "cluster")));
}

void warn_of_powers(const clustering::Model& model, const ClusterResult& result, Run& run) {
  std::vector<std::uint32_t> raised = indices_below(model.powers.size());
  std::erase_if(raised, [&](std::uint32_t s) { return model.powers[s] == 1; });
  if (raised.empty()) return;
  run.warn(fmt::format(
      "a few heavy edges hide the communities of the layer '{}', so its weights count by their "
      "fourth roots"
      "{}. `method` mean takes weights as they are",
      result.layers[raised[0]].name,
      raised.size() > 1 ? fmt::format(". So it is with {} more", raised.size() - 1) : ""));
}

void warn_if_unsupported(const clustering::Model& model, std::size_t asked, Run& run) {
  const clustering::Level& chosen = model.levels[model.chosen_level];
  if (asked == 0 && chosen.k == 1) {
    run.warn(
        "there is no evidence of clusters: one cloud or a random graph would look the same. "
        "To divide the nodes all the same, give -k");
  }
  if (chosen.k == 1 || chosen.separation.supported()) return;
  std::vector<std::size_t> supported;
  for (const clustering::Level& level : model.levels) {
    if (level.separation.supported()) supported.push_back(level.k);
  }
  run.warn(fmt::format(
      "the data does not support {} clusters: some are no further apart than the parts of one "
      "cloud or of a random graph. {}",
      chosen.k,
      supported.empty()
          ? "Take them as a division, and not as a finding"
          : fmt::format("It supports {}; see levels.tsv", fmt::join(supported, " or "))));
}

void warn_if_unstable(const clustering::Model& model, const ClusterResult& result, Run& run) {
  // Hennig (2007) does not trust a cluster below this.
  constexpr double kLeastStability = 0.6;
  std::size_t clusters = 0;
  std::size_t nodes = 0;
  for (std::size_t c = 0; c < result.sizes.size(); ++c) {
    if (result.stability[c] >= kLeastStability) continue;
    ++clusters;
    nodes += result.sizes[c];
  }
  // Clusters that are not supported have had their warning.
  if (4 * nodes < result.nodes.size() || !model.levels[model.chosen_level].separation.supported())
    return;
  run.warn(fmt::format(
      "low stability: {}, with {} of the {} nodes, came out differently when a fifth of the nodes "
      "was "
      "left out. Rely on those whose stability in the report is above {}, or on a coarser level",
      counted(clusters, "cluster"), nodes, result.nodes.size(), kLeastStability));
}

data::FeatureTable copy_of(const data::FeatureTable& view) {
  data::FeatureTable copy;
  copy.name = view.name;
  copy.nodes.intern_all(view.nodes);
  copy.column_names = view.column_names;
  copy.values = view.values;
  copy.categories = view.categories;
  return copy;
}

ClusterResult run_cluster(ClusterData data, ClusterOptions options, Files files, Run& run) {
  clustering::validate(options);
  ModelOutput model_output(options.save_model, options.keep_model, options.output,
                           run.options().force);
  if (model_output.wanted() && !options.classes.empty()) {
    refuse("no model can be saved: the layers of RDF depend on the whole graph",
           "Leave out --save-model, or give the layers as networks and views");
  }
  std::optional<PreviousClusters> previous;
  if (!options.previous.empty())
    previous = read_previous_clusters(options.previous, "cluster", kLargestClusterNumber);
  run.claim(options.output);
  clustering::Sources sources = read_cluster_sources(std::move(data), options, run);

  const auto outcome = std::make_shared<ClusterOutcome>();
  const std::uint64_t seed = run.options().seed;
  outcome->joined = run.timed("layers", [&] { return clustering::join_nodes(sources, seed, run); });
  clustering::require_feasible(sources, outcome->joined.names.size(), options);
  outcome->layers = run.timed("layers", [&] {
    return clustering::build_layers(sources, outcome->joined, options, run.backend(), Random(seed),
                                    run);
  });
  outcome->model = clustering::fit(outcome->layers, options, run.backend(), Random(seed), run);
  for (clustering::ScaledView& view : outcome->layers.views) view.points = Matrix();
  outcome->assignment = run.timed("group", [&] {
    return clustering::apply(outcome->model, outcome->layers, outcome->joined, sources.aliases);
  });
  ClusterResult& result = outcome->assignment.result;
  warn_of(outcome->assignment, options.k, run);
  warn_of_powers(outcome->model, result, run);
  warn_if_unsupported(outcome->model, options.k, run);
  warn_if_unstable(outcome->model, result, run);
  const std::size_t last_number = previous ? keep_numbers(*previous, result) : result.sizes.size();
  run.timed("misfits", [&] {
    clustering::find_misfits(outcome->layers, outcome->model, outcome->assignment);
  });
  outcome->model.graph = {};
  std::vector<data::FeatureTable> saved_views;  // The markers use theirs up.
  if (model_output.wanted())
    std::ranges::transform(sources.views, std::back_inserter(saved_views), copy_of);
  outcome->markers = run.timed("markers", [&] {
    return clustering::find_markers(std::move(sources.views), outcome->layers, outcome->joined,
                                    result.clusters, result.sizes.size());
  });
  result.markers = std::move(outcome->markers.all);
  outcome->batches = std::move(sources.batches);
  Json found = findings(*outcome);
  found["last_cluster_id"] = last_number;
  if (previous) found["counts"]["changes"] = result.changes.size();
  if (options.method != ClusterMethod::automatic) found.erase("proposer");
  std::size_t self_loops = 0;
  for (const data::Network& network : sources.networks) self_loops += network.self_loops;
  found["counts"]["self_loops"] = self_loops;
  options.view_options = outcome->layers.view_options;
  const auto page = [outcome, seed](Monitor& monitor) {
    return report::cluster_page(*outcome, Random(seed), monitor);
  };
  const ResultFiles delivered =
      run.draft(listed_options(options), found, cluster_files(outcome, previous.has_value()), page);
  result.model =
      model_output.commit(run, "cluster", kClusterModel, [&](data::SectionWriter& writer) {
        clustering::save_fitted(saved_views, outcome->layers, result, options.layout, run.backend(),
                                Random(seed), writer);
      });
  return handed_over(result, delivered, files);
}

}  // namespace
}  // namespace sameish::jobs

namespace sameish {

ClusterResult cluster(const ClusterOptions& options, const RunOptions& run_options) {
  return jobs::run_job("cluster", run_options, [&](jobs::Run& run) {
    return jobs::run_cluster({}, options, jobs::Files::dropped, run);
  });
}

ClusterResult cluster_data(ClusterData data, const ClusterOptions& options,
                           const RunOptions& run_options) {
  return jobs::run_job("cluster", run_options, [&](jobs::Run& run) {
    return jobs::run_cluster(std::move(data), options, jobs::Files::kept, run);
  });
}

}  // namespace sameish
