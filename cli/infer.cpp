#include "sameish/infer.hpp"

#include <memory>

#include "console.hpp"
#include "matching_flags.hpp"

namespace sameish::cli {
namespace {

Command infer_command() {
  const auto options = std::make_shared<InferOptions>();
  const auto run = [options](const RunOptions& run_options) -> Printed {
    const InferResult result = infer(*options, run_options);
    if (options->output == "-") return {};
    TextTable table;
    table.add({"triples read", grouped(result.triples_read)});
    table.add({"nodes merged into others", grouped(result.merged_nodes)});
    table.add({"triples written", grouped(result.triples_written)});
    return {table.str(), result.summary_json};
  };
  return {"infer",
          "Write a graph with all that follows from its axioms",
          "sameish infer graph.ttl --infer sameas,subclasses -o closed.nt.gz",
          {{"SOURCE", "FILE", &options->sources, "RDF files or folders; - is standard input", true},
           {"--infer", "RULES",
            [options](const std::string& list) { options->rules = parse_rules(list); }, kRulesHelp},
           {"-o,--output", "FILE", &options->output,
            "N-Triples to write, compressed by extension; - is standard output", true}},
          run};
}

const Registration kRegistration(infer_command);

}  // namespace
}  // namespace sameish::cli
