#include "sameish/match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "console.hpp"
#include "matching_flags.hpp"
#include "sameish/error.hpp"

namespace sameish::cli {
namespace {

std::vector<Relation> parse_relations(const std::string& list) {
  if (list == "all") return {kRelations.begin(), kRelations.end()};
  std::vector<Relation> relations;
  for (const std::string& name : parse_list(list)) relations.push_back(parse_relation(name));
  return relations;
}

MatchMethod parse_method(const std::string& name) {
  if (name == "auto") return MatchMethod::automatic;
  if (name == "rgcn") return MatchMethod::rgcn;
  throw InputError(fmt::format("'{}' is not a method. Give --method auto or rgcn.", name));
}

std::string describe(const MatchResult& result, const std::filesystem::path& folder) {
  std::vector<std::size_t> sizes(result.nodes.size());
  for (const std::uint32_t cluster : result.clusters) ++sizes[cluster];
  TextTable counts;
  counts.add({"targets", grouped(result.nodes.size())});
  counts.add({"known links", grouped(result.known_links)});
  counts.add({"clusters of two or more", grouped(static_cast<std::size_t>(std::ranges::count_if(
                                             sizes, [](std::size_t size) { return size > 1; })))});
  counts.add({"largest cluster", grouped(std::ranges::max(sizes))});
  counts.add({"F1 on held-out nodes", decimal(result.validation_f1)});

  TextTable links;
  links.add({"relation", "new links", "mean confidence"});
  for (const Relation relation : kRelations) {
    std::size_t count = 0;
    double confidence = 0;
    for (const NewLink& link : result.links) {
      if (link.relation != relation) continue;
      ++count;
      confidence += link.confidence;
    }
    if (count > 0)
      links.add({std::string(to_string(relation)), grouped(count),
                 decimal(confidence / static_cast<double>(count))});
  }
  return fmt::format("{}\n{}\nThe links are in {}\n", counts.str(), links.str(),
                     (folder / "mappings.sssom.tsv").string());
}

Command match_command() {
  const auto options = std::make_shared<MatchOptions>();
  const auto run = [options](const RunOptions& run_options) -> Printed {
    const MatchResult result = match(*options, run_options);
    return {describe(result, options->output), result.summary_json};
  };
  const std::vector<Flag> own{
      {"--method", "auto|rgcn",
       [options](const std::string& name) { options->method = parse_method(name); },
       "auto (default) chooses rgcn, the one method there is"},
      {"--infer", "RULES",
       [options](const std::string& list) { options->rules = parse_rules(list); }, kRulesHelp},
      {"--cluster-by", "LIST",
       [options](const std::string& list) { options->cluster_by = parse_relations(list); },
       "Relations that join clusters beside sameAs, as in closeMatch,broadMatch"},
      {"--relations", "LIST",
       [options](const std::string& list) { options->relations = parse_relations(list); },
       "Write only links of these relations (default: all)"},
      {"--links-per-node", "N", &options->links_per_node,
       "Link a node to at most N of its cluster (default: 10)"}};
  return {"match", "Find the nodes of RDF graphs that are the same or alike",
          "sameish match graph.ttl --links known.ttl --class ex:Relationship -o result",
          matching_flags(options->inputs, own, options->model, options->output), run};
}

const Registration kRegistration(match_command);

}  // namespace
}  // namespace sameish::cli
