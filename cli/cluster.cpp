#include "sameish/cluster.hpp"

#include <fmt/format.h>

#include <charconv>
#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "layout_flags.hpp"
#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

std::size_t parse_k(const std::string& value) {
  if (value == "auto") return 0;
  const std::size_t k = parse_count("-k", value);
  if (k == 0) throw InputError("-k: there cannot be 0 clusters. Give 1 or more, or auto.");
  return k;
}

std::vector<double> parse_weights(const std::string& list) {
  std::vector<double> weights;
  for (const std::string& part : parse_list(list)) {
    const char* const end = part.data() + part.size();
    const auto parsed = std::from_chars(part.data(), end, weights.emplace_back());
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      throw InputError(
          fmt::format("--weights: '{}' is not a number. Give a list such as 1,0.5,2.", part));
    }
  }
  return weights;
}

std::string describe(const ClusterResult& result) {
  constexpr std::size_t kShownSizes = 12;
  TextTable layers(2);
  layers.add({"layer", "kind", "nodes", "edges", "weight"});
  for (const auto& [name, kind, nodes, edges, weight] : result.layers) {
    layers.add({name, kind, grouped(nodes), grouped(edges), decimal(weight)});
  }
  std::string text = layers.str() + "\n" + grouped(result.nodes.size()) + " nodes";
  if (result.nodes_in_every_input < result.nodes.size()) {
    text += fmt::format(" ({} are in every input)", grouped(result.nodes_in_every_input));
  }
  std::vector<std::string> sizes;
  for (const std::size_t size : result.sizes) {
    if (sizes.size() <= kShownSizes)
      sizes.push_back(sizes.size() < kShownSizes ? grouped(size) : "...");
  }
  text += fmt::format(" in {} cluster{} of {}\n", result.sizes.size(),
                      result.sizes.size() == 1 ? "" : "s", fmt::join(sizes, " / "));
  std::vector<std::string> runners_up;
  for (std::size_t i = 1; i < result.k_candidates.size(); ++i) {
    runners_up.push_back(
        fmt::format("{} ({:.2f})", result.k_candidates[i].k, result.k_candidates[i].score));
  }
  if (!runners_up.empty()) {
    text += fmt::format("K = {} was chosen. Runners-up for -k, with their share of its score: {}\n",
                        result.k_candidates[0].k, fmt::join(runners_up, ", "));
  }
  return text;
}

Command cluster_command() {
  const auto options = std::make_shared<ClusterOptions>();
  ViewOptions& views = options->view_options;
  using Text = const std::string&;
  std::vector<Flag> flags{
      {"INPUT", "FILE", &options->inputs, "Networks, or RDF with --class; - is standard input"},
      {"--view", "FILE", &options->views, "A feature table, with a row for each node"},
      {"-o,--output", "DIR", &options->output, "The result folder", true},
      {"-k", "K|auto", [options](Text value) { options->k = parse_k(value); },
       "The number of clusters (default: auto)"},
      {"--method", "NAME", [options](Text name) { options->method = parse_cluster_method(name); },
       "auto (default), contrastive, mean, projection, geometric or learned-graph"},
      {"--weights", "LIST", [options](Text list) { options->weights = parse_weights(list); },
       "A weight for each layer, networks first (default: learned by auto, else equal)"},
      {"--gamma1", "X", &options->gamma1, "Weight of the effective resistance (default: 0.1)"},
      {"--gamma2", "X", &options->gamma2, "Weight of the community term (default: 100)"},
      {"--scale", "NAME", [&views](Text name) { views.scale = parse_view_scale(name); },
       "How views are scaled: auto (default), none, standard, log or tfidf"},
      {"--metric", "NAME", [&views](Text name) { views.metric = parse_view_metric(name); },
       "How rows are compared: auto (default), cosine or euclidean"},
      {"--neighbours", "N", &views.neighbours,
       "Neighbours of each row of a view (default: up to 15 for auto, else 20)"},
      {"--edge-weights", "NAME",
       [&views](Text name) { views.weights = parse_neighbour_weights(name); },
       "How neighbours weigh: falling (by rank; default) or inverse-distance"},
      {"--class", "IRI", &options->classes, "Cluster the instances of this class, in RDF"},
      {"--infer", "RULES", [options](Text list) { options->rules = parse_rules(list); },
       "For RDF: all (default), none, or a list of sameas,inverses,subproperties,subclasses"}};
  for (Flag& flag : layout_flags(options->layout)) flags.push_back(std::move(flag));
  return {"cluster", "Group the nodes that several networks or feature tables share",
          "sameish cluster edges.csv --view features.csv -k 5 -o result", std::move(flags),
          [options](const RunOptions& run_options) -> Printed {
            const ClusterResult result = cluster(*options, run_options);
            return {describe(result), result.summary_json};
          }};
}

const Registration kRegistration(cluster_command);

}  // namespace
}  // namespace sameish::cli
