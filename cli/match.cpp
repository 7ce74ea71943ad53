#include "sameish/match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "console.hpp"
#include "matching_flags.hpp"

namespace sameish::cli {
namespace {

std::string describe_expectation(const MatchResult& result) {
  const auto own = std::ranges::find(result.expected, result.threshold, &Expectation::threshold);
  if (own == result.expected.end())
    return fmt::format("F1 on held-out nodes: {}", decimal(result.validation_f1));
  return fmt::format("Expected precision {} and recall {}, {}", decimal(own->precision),
                     decimal(own->recall),
                     result.held_out_links == 0
                         ? "by the confidences alone: no known links could be held out"
                         : fmt::format("from {} known links held out ({} of them were candidates)",
                                       grouped(result.held_out_links),
                                       decimal(100 * result.candidate_recall, 1) + "%"));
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
  return fmt::format("{}\n{}\n{}\nThe links are in {}\n", counts.str(), links.str(),
                     describe_expectation(result), (folder / "mappings.sssom.tsv").string());
}

Command match_command() {
  const auto options = std::make_shared<MatchOptions>();
  const auto run = [options](const RunOptions& run_options) -> Printed {
    const MatchResult result = match(*options, run_options);
    return {describe(result, options->output), result.summary_json};
  };
  const std::vector<Flag> own{
      {"--method", "auto|rgcn",
       [options](const std::string& name) { options->method = parse_match_method(name); },
       "auto (default) weighs all the evidence; rgcn clusters the R-GCN's embedding"},
      {"--threshold", "P",
       [options](const std::string& value) {
         options->threshold = parse_number("--threshold", value);
       },
       "The least confidence of a link (default: 0.5); 0 gives each node its best match"},
      {"--top", "K", &options->top, "List each node's K best candidates in candidates.tsv"},
      {"--only", "FILE", &options->only, "Seek only the links that touch the nodes listed here"},
      {"--duplicates", "auto|yes|no",
       [options](const std::string& answer) { options->duplicates = parse_duplicates(answer); },
       "Whether the sources hold several nodes for one thing (default: estimated)"},
      {"--thorough", "", &options->thorough, "Also train embeddings: better, and much slower"},
      {"--without", "LIST",
       [options](const std::string& list) { options->without = parse_list(list); },
       "Leave out evidence: text, values, neighbours, propagation, roles"},
      {"--infer", "RULES",
       [options](const std::string& list) { options->rules = parse_rules(list); }, kRulesHelp},
      {"--cluster-by", "LIST",
       [options](const std::string& list) { options->cluster_by = parse_relations(list); },
       "Relations that join clusters beside sameAs, as in closeMatch,broadMatch"},
      {"--relations", "LIST",
       [options](const std::string& list) { options->relations = parse_relations(list); },
       "Write only links of these relations (default: all)"},
      {"--links-per-node", "N", &options->links_per_node,
       "With rgcn, link a node to at most N of its cluster (default: 10)"}};
  return {"match", "Find the nodes of graphs, or the rows of tables, that are the same or alike",
          "sameish match graph.ttl --links known.ttl --class ex:Relationship -o result",
          matching_flags(options->inputs, own, options->model, options->output), run};
}

const Registration kRegistration(match_command);

}  // namespace
}  // namespace sameish::cli
