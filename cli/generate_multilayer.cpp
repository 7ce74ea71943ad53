#include "sameish/generate_multilayer.hpp"

#include <fmt/format.h>

#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

Command generate_multilayer_command() {
  const auto options = std::make_shared<MultilayerOptions>();
  const auto set_model = [options](const std::string& name) {
    if (name != "blocks" && name != "gaussian") {
      throw InputError(
          fmt::format("--model: '{}' is not a choice. Give blocks or gaussian.", name));
    }
    options->model = name == "blocks" ? MultilayerModel::blocks : MultilayerModel::gaussian;
  };
  const auto run = [options](const RunOptions& run_options) -> Printed {
    const MultilayerResult result = generate_multilayer(*options, run_options);
    const std::string edges =
        result.edges > 0 ? fmt::format(" and {} edges", grouped(result.edges)) : "";
    return {fmt::format("{} nodes{} in {}\n", grouped(result.nodes), edges,
                        fmt::join(result.files, ", ")),
            result.summary_json};
  };
  return {"generate multilayer",
          "Make layers over nodes whose clusters are known",
          "sameish generate multilayer --nodes 10000 --noise-layers 2 -o data",
          {{"--model", "blocks|gaussian", set_model,
            "Networks from a block model (default), or views from Gaussian mixtures"},
           {"--nodes", "N", &options->nodes, "Nodes (default: 1000 for blocks, 50 for gaussian)"},
           {"-k", "K", &options->clusters, "Clusters (default: 5)"},
           {"--layers", "N", &options->layers, "Layers that follow the clusters (default: 3)"},
           {"--noise-layers", "N", &options->noise_layers, "Further layers of noise (default: 0)"},
           {"--degree", "X", &options->degree,
            "For blocks: a node's edges in each layer (default: 20)"},
           {"--mixing", "X", &options->mixing,
            "For blocks: the share of edges that ignore the clusters (default: 0.6)"},
           {"-o,--output", "DIR", &options->output, "The folder to write", true}},
          run};
}

const Registration kRegistration(generate_multilayer_command);

}  // namespace
}  // namespace sameish::cli
