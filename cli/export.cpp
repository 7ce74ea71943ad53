#include "sameish/export.hpp"

#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

ExportFormat parse_format(const std::string& name) {
  if (name == "alignment") return ExportFormat::alignment;
  if (name == "graphml") return ExportFormat::graphml;
  throw InputError(
      fmt::format("'{}' is not a format to export. Give --to alignment or graphml.", name));
}

Command export_command() {
  const auto options = std::make_shared<ExportOptions>();
  const auto run = [options](const RunOptions& run_options) -> Printed {
    const ExportResult result = export_result(*options, run_options);
    if (options->output == "-") return {};
    return {fmt::format("Wrote {} edges to {}\n", grouped(result.edges), options->output.string()),
            result.summary_json};
  };
  return {
      "export",
      "Write a result in another tool's format",
      "sameish export result --to alignment -o links.rdf",
      {{"DIR", "DIR", &options->result, "A result folder of match or cluster", true},
       {"--to", "alignment|graphml",
        [options](const std::string& name) { options->format = parse_format(name); },
        "The OAEI's Alignment format, or GraphML", true},
       {"-o,--output", "FILE", &options->output, "The file to write; - is standard output", true}},
      run};
}

const Registration kRegistration(export_command);

}  // namespace
}  // namespace sameish::cli
