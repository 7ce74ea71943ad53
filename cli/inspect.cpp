#include "sameish/inspect.hpp"

#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "layout_flags.hpp"

namespace sameish::cli {
namespace {

std::string describe(const FileContents& file) {
  constexpr std::size_t kShown = 10;
  TextTable table;
  for (const auto& [name, count] : file.counts) table.add({"  " + name, grouped(count)});
  for (const auto& [title, items] : file.lists) {
    if (items.empty()) continue;
    table.add({items.size() > kShown
                   ? fmt::format("{} ({} of {})", title, kShown, grouped(items.size()))
                   : title});
    for (std::size_t i = 0; i < std::min(items.size(), kShown); ++i)
      table.add({"  " + items[i].name, grouped(items[i].count)});
  }
  return fmt::format("{}: {}\n{}", file.path.string(), file.format, table.str());
}

Command inspect_command() {
  const auto options = std::make_shared<InspectOptions>();
  const auto run = [options](const RunOptions& run_options) {
    const InspectResult result = inspect(*options, run_options);
    Printed printed{"", result.summary_json};
    for (const FileContents& file : result.files)
      printed.text += (printed.text.empty() ? "" : "\n") + describe(file);
    return printed;
  };
  std::vector<Flag> flags{
      {"FILE", "FILE", &options->files, "RDF, networks or feature tables; - is standard input"},
      {"--view", "FILE", &options->views, "A file to read as a feature table"}};
  for (Flag& flag : layout_flags(options->layout)) flags.push_back(std::move(flag));
  return {"inspect", "Say what files hold: counts, classes, predicates or layers, axioms and links",
          "sameish inspect graph.nt.gz edges.csv --view features.csv", std::move(flags), run};
}

const Registration kRegistration(inspect_command);

}  // namespace
}  // namespace sameish::cli
