#include "sameish/evaluate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/sort.hpp"
#include "core/strings.hpp"
#include "io/links/link_files.hpp"
#include "io/results/earlier_result.hpp"
#include "jobs/run.hpp"
#include "score/cluster_scores.hpp"
#include "score/link_scores.hpp"

namespace sameish::jobs {

namespace fs = std::filesystem;

namespace {

/// Reads the result itself or, if it is a folder, its file `name`.
template <class Content>
Content read_result(const fs::path& result, std::string_view name, std::string_view what,
                    Run& run) {
  const bool is_folder = fs::is_directory(result);
  if (is_folder) io::require_result_folder(result);
  io::require_written(result, {name});
  if (!is_folder || fs::exists(result / name)) {
    io::Reading ours;  // --encoding and --format describe the user's files.
    ours.progress = run.reading().progress;
    io::Reading& reading = is_folder ? ours : run.reading();
    auto content = io::read_links_or_labels({is_folder ? result / name : result, reading}, reading);
    run.reading().inputs.insert(run.reading().inputs.end(), ours.inputs.begin(), ours.inputs.end());
    if (auto* found = std::get_if<Content>(&content)) return std::move(*found);
  }
  refuse({result.string()}, fmt::format("this result has no {}", what),
         "Score links against gold links (RDF or SSSOM), and clusters against a table of labels");
}

[[noreturn]] void refuse_unknown_nodes(const fs::path& gold, std::string_view cause,
                                       std::string_view unknown,
                                       const data::NameTable& result_nodes) {
  NearestSpelling nearest(unknown);
  for (std::uint32_t node = 0; node < result_nodes.size(); ++node)
    nearest.offer(result_nodes[node]);
  refuse({io::display_name(gold)},
         fmt::format("{}: it has '{}', where the result's nearest spelling is '{}'", cause, unknown,
                     nearest.best()),
         "Check that both name their nodes alike, and come from the same data");
}

void warn_of_missing(const EvaluateResult& result, std::string_view example,
                     std::string_view effect, Run& run) {
  if (result.missing_nodes == 0) return;
  run.warn(fmt::format("the result lacks {} of the {} gold nodes, such as '{}'; {}",
                       result.missing_nodes, result.gold_nodes, example, effect));
}

EvaluateResult evaluate_labels(const EvaluateOptions& options, const io::NamedLabels& gold,
                               Run& run) {
  const auto clusters =
      read_result<io::NamedLabels>(options.result, "clusters.tsv", "clusters", run);
  if (gold.labels.empty())
    refuse({io::display_name(options.gold)}, "no node has a label",
           "Give two columns, node and label");
  const data::RecordFinder finder(clusters.nodes);
  Labels truth;
  Labels predicted;
  std::string_view example;
  for (std::uint32_t node = 0; node < gold.nodes.size(); ++node) {
    const std::vector<std::uint32_t> rows = finder.find(gold.nodes[node]);
    if (rows.size() != 1) {
      example = gold.nodes[node];
      continue;
    }
    truth.push_back(gold.labels[node]);
    predicted.push_back(clusters.labels[rows.front()]);
  }
  if (truth.empty())
    refuse_unknown_nodes(options.gold, "no gold node is in the result", example, clusters.nodes);

  EvaluateResult result;
  result.gold_nodes = gold.labels.size();
  result.missing_nodes = gold.labels.size() - truth.size();
  result.clusters = score::score_clusters(truth, predicted);
  result.pairs = score::score_pairs(truth, predicted);
  warn_of_missing(result, example, "they are not scored", run);
  return result;
}

data::NameTable ends_of(const io::NamedLinks& predicted) {
  data::NameTable nodes;
  for (const data::Link& link : predicted.links) {
    for (const std::uint32_t end : {link.from, link.to}) nodes.intern(predicted.nodes[end]);
  }
  return nodes;
}

/// Each gold link is looked up from the end that comes first in the result.
RankScores score_ranks(const fs::path& path, const io::NamedLinks& gold,
                       const data::NameTable& targets) {
  std::map<Pair, double> ranks;
  io::Reading ours;
  io::TableReader table(path, ours, "\t");
  for (table.next(); table.next();)
    ranks[make_pair_key(targets.find(table.cell(0)), targets.find(table.cell(2)))] =
        std::strtod(std::string(table.cell(1)).c_str(), nullptr);
  RankScores scores;
  const auto share = 1 / static_cast<double>(gold.links.size());
  for (const data::Link& link : gold.links) {
    const std::uint32_t from = targets.find(gold.nodes[link.from]);
    const std::uint32_t to = targets.find(gold.nodes[link.to]);
    const auto found = ranks.find(make_pair_key(std::min(from, to), std::max(from, to)));
    if (found == ranks.end()) continue;
    scores.hits_at_1 += found->second == 1 ? share : 0;
    scores.hits_at_10 += found->second <= 10 ? share : 0;
    scores.mrr += share / found->second;
  }
  return scores;
}

EvaluateResult evaluate_links(const EvaluateOptions& options, io::NamedLinks gold,
                              const data::NameTable& targets, Run& run) {
  if (gold.links.empty()) {
    refuse({io::display_name(options.gold)}, "this file holds no link",
           "Give links that use owl:sameAs or SKOS's mapping predicates");
  }
  auto predicted = read_result<io::NamedLinks>(options.result, "links.nt", "links", run);
  const data::NameTable ends = targets.size() > 0 ? data::NameTable() : ends_of(predicted);
  const data::NameTable& known = targets.size() > 0 ? targets : ends;

  EvaluateResult result;
  std::vector<bool> seen(gold.nodes.size());
  std::string_view example;
  bool any_within = false;
  for (const data::Link& link : gold.links) {
    bool within = true;
    for (const std::uint32_t end : {link.from, link.to}) {
      const bool missing = known.find(gold.nodes[end]) == kNone;
      within &= !missing;
      if (seen[end]) continue;
      seen[end] = true;
      ++result.gold_nodes;
      if (missing && ++result.missing_nodes == 1) example = gold.nodes[end];
    }
    any_within |= within;
  }
  if (!any_within)
    refuse_unknown_nodes(options.gold, "no gold link has both ends in the result", example, known);
  warn_of_missing(result, example, "their links count as missed", run);

  if (fs::exists(options.result / "candidates.tsv"))
    result.ranks = score_ranks(options.result / "candidates.tsv", gold, targets);

  const std::vector<std::uint32_t> number = gold.nodes.intern_all(predicted.nodes);
  for (data::Link& link : predicted.links)
    link = {number[link.from], number[link.to], link.relation};
  data::normalise(predicted.links);
  const score::LinkReport report =
      score::score_links(gold.nodes.size(), gold.links, predicted.links);
  for (const Relation relation : kRelations) {
    const auto& [open, complete] = report.by_relation[data::index_of(relation)];
    if (complete.gold + complete.judged > 0) result.links.push_back({relation, open, complete});
  }
  result.links.push_back({std::nullopt, report.overall.open, report.overall.complete});
  result.unjudged_links = report.overall.complete.judged - report.overall.open.judged;
  return result;
}

Json to_json(const LinkScores& scores) {
  return {{"judged", scores.judged},       {"correct", scores.correct}, {"gold", scores.gold},
          {"precision", scores.precision}, {"recall", scores.recall},   {"f1", scores.f1}};
}

Json findings(const EvaluateResult& result) {
  Json json{
      {"counts", {{"gold_nodes", result.gold_nodes}, {"missing_nodes", result.missing_nodes}}}};
  if (result.pairs) json["pairs"] = to_json(*result.pairs);
  if (result.clusters) {
    const auto& [acc, ari, nmi, ami, purity] = *result.clusters;
    json["clusters"] = {{"acc", acc}, {"ari", ari}, {"nmi", nmi}, {"ami", ami}, {"purity", purity}};
    return json;
  }
  json["counts"]["unjudged_links"] = result.unjudged_links;
  if (result.ranks)
    json["ranks"] = {{"hits_at_1", result.ranks->hits_at_1},
                     {"hits_at_10", result.ranks->hits_at_10},
                     {"mrr", result.ranks->mrr}};
  for (const auto& [relation, open, complete] : result.links) {
    json["links"][std::string(relation ? to_string(*relation) : "all")] = {
        {"open", to_json(open)}, {"complete", to_json(complete)}};
  }
  return json;
}

EvaluateResult run_evaluate(const EvaluateOptions& options, Run& run) {
  io::require_exists(options.result);
  // A table of gold links names nodes as the user's sources do, so the result's are needed first.
  const bool has_links =
      fs::exists(options.result / "links.nt") || io::is_unwritten(options.result, "links.nt");
  const data::NameTable targets =
      has_links
          ? read_result<io::NamedLabels>(options.result, "clusters.tsv", "clusters", run).nodes
          : data::NameTable();
  const io::NodeSpellings spellings(targets);
  auto gold = io::read_links_or_labels({options.gold, run.reading()}, run.reading(),
                                       has_links ? &spellings : nullptr);
  auto* links = std::get_if<io::NamedLinks>(&gold);
  EvaluateResult result = links ? evaluate_links(options, std::move(*links), targets, run)
                                : evaluate_labels(options, std::get<io::NamedLabels>(gold), run);
  result.summary_json = run.finish(Json::object(), findings(result));
  return result;
}

}  // namespace
}  // namespace sameish::jobs

namespace sameish {

EvaluateResult evaluate(const EvaluateOptions& options, const RunOptions& run_options) {
  return jobs::run_job("evaluate", run_options,
                       [&](jobs::Run& run) { return jobs::run_evaluate(options, run); });
}

}  // namespace sameish
