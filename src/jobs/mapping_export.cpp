#include "jobs/mapping_export.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "core/strings.hpp"
#include "io/files/byte_stream.hpp"
#include "io/files/places.hpp"
#include "io/links/alignment.hpp"
#include "io/rdf/ntriples_writer.hpp"
#include "io/results/earlier_result.hpp"
#include "jobs/match_files.hpp"
#include "jobs/source_reading.hpp"
#include "match/merged_graph.hpp"

namespace sameish::jobs {
namespace {

struct WholeMapping {
  data::KnowledgeGraph graph;
  std::vector<data::OntologyHeader> ontologies;
  std::vector<io::Mapping> mappings;
  std::vector<io::MappingSlots> slots;
};

Json summary_in(const std::filesystem::path& result) {
  return Json::parse(io::file_bytes(result / io::kSummaryName), nullptr, false);
}

WholeMapping read_whole_mapping(const std::filesystem::path& result, io::Reading reading) {
  reading.encoding.clear();
  WholeMapping whole{.graph = {}, .ontologies = ontologies_of(result), .mappings = {}, .slots = {}};
  const auto add = [&](const char* name) {
    io::TableReader table(result / name, reading, "\t");
    table.next();
    std::ranges::move(io::read_sssom(table, reading, whole.graph, whole.ontologies, &whole.slots),
                      std::back_inserter(whole.mappings));
  };
  if (std::ranges::count(io::files_of_result(result), kKnownFile) > 0) add(kKnownFile);
  add("mappings.sssom.tsv");
  return whole;
}

bool is_web_address(std::string_view text) {
  return (text.starts_with("http://") || text.starts_with("https://")) &&
         text.find_first_of(" |<>\"") == text.npos;
}

bool is_calendar_date(const std::string& text) {
  if (text.size() != 10 || text.find_first_not_of("0123456789") != 4 || text[4] != '-' ||
      text[7] != '-' ||
      std::ranges::count_if(text, [](char letter) { return letter >= '0' && letter <= '9'; }) != 8)
    return false;
  const auto part = [&](std::size_t at) { return std::stoi(text.substr(at)); };
  return (std::chrono::year(part(0)) / part(5) / part(8)).ok();
}

/// A published set has its subjects in the first source.
void turn_forwards(io::Mapping& mapping, io::MappingSlots& slots) {
  std::swap(mapping.link.subject, mapping.link.object);
  if (mapping.link.predicate == data::term::broad_match)
    mapping.link.predicate = data::term::narrow_match;
  std::swap(mapping.sources[0], mapping.sources[1]);
  std::swap(slots.types[0], slots.types[1]);
  std::swap(slots.fields[0], slots.fields[1]);
}

void write_published(const ExportOptions& options, WholeMapping& whole, Run& run) {
  if (options.license.empty())
    run.warn("the set has no licence, so nobody may reuse it. Give its address to --license");
  const std::string date =
      options.date.empty() ? fmt::format("{:%F}", fmt::gmtime(std::time(nullptr))) : options.date;
  const std::string author = options.author.starts_with("orcid:")
                                 ? "https://orcid.org/" + std::string(local_name(options.author))
                                 : options.author;
  io::MappingSet set{.ontologies = whole.ontologies,
                     .slots = std::move(whole.slots),
                     .license = options.license,
                     .date = date};
  (is_web_address(author) ? set.creator : set.creator_label) = author;
  for (std::size_t row = 0; row < whole.mappings.size(); ++row) {
    io::MappingSlots& slots = set.slots[row];
    if (whole.mappings[row].runs_backwards()) turn_forwards(whole.mappings[row], slots);
    if (slots.method == "ManualMappingCuration" && slots.authors.empty() &&
        slots.author_labels.empty())
      std::tie(slots.authors, slots.author_labels) = std::pair(set.creator, set.creator_label);
  }
  io::write_sssom(options.output, whole.graph, whole.mappings, set);
}

/// Reads the sources where the run found them, and refuses any that has changed since.
data::KnowledgeGraph sources_of(const ExportOptions& options, Run& run) {
  const Json summary = summary_in(options.result);
  const Json given = summary.value("options", Json::object());
  MatchingInputs inputs;
  for (const std::string& name : given.value("sources", std::vector<std::string>())) {
    if (!std::filesystem::exists(inputs.sources.emplace_back(name)))
      refuse({name},
             "this source of the result is not there, and a merged graph is made of the sources",
             "Export from the folder in which match ran. Sources that were in memory have to be "
             "files");
  }
  inputs.id_columns = given.value("id", std::vector<std::string>());
  inputs.triples = given.value("triples", false);
  io::require_free(options.output, run.options().force, inputs.sources);
  MatchingData files = with_files({}, inputs);
  ReadInputs read = run.timed("read", [&] { return read_inputs(files, inputs, run); });
  move_tables_to_graph(read);
  for (const io::InputRecord& now : run.reading().inputs) {
    for (const Json& then : summary.value("inputs", Json::array())) {
      if (then.value("path", "") == now.path &&
          then.value("xxh3", "") != fmt::format("{:016x}", now.hash))
        refuse({now.path}, "this source has changed since it was matched", "Run match again");
    }
  }
  return std::move(read.graph);
}

std::size_t write_merged(const ExportOptions& options, const WholeMapping& whole, Run& run) {
  data::KnowledgeGraph graph = sources_of(options, run);
  const Labels nodes = graph.names.intern_all(whole.graph.names);
  std::vector<data::Triple> links;
  links.reserve(whole.mappings.size());
  for (const auto& [link, confidence, reason, rejected, own] : whole.mappings) {
    links.push_back({nodes[link.subject], nodes[link.predicate], nodes[link.object]});
  }
  matching::merge_equals(links, graph);
  io::NTriplesWriter triples(options.output);
  for (const data::Triple& edge : graph.edges) triples.write(graph.names, edge);
  for (const auto& [node, predicate, value] : graph.attributes)
    triples.write(graph.names[node], graph.names[predicate], graph.literal(value));
  triples.commit();
  return graph.edges.size() + graph.attributes.size();
}

}  // namespace

std::vector<data::OntologyHeader> ontologies_of(const std::filesystem::path& result) {
  const Json summary = summary_in(result);
  std::vector<data::OntologyHeader> ontologies;
  if (!summary.contains("ontologies")) return ontologies;
  for (const Json& one : summary["ontologies"])
    ontologies.push_back({one.value("iri", ""), one.value("version", ""), one.value("file", "")});
  return ontologies;
}

void check_publishing(const ExportOptions& options) {
  if (options.format != ExportFormat::sssom &&
      !(options.license + options.author + options.date).empty())
    refuse("--license, --author and --date have no effect on this format",
           "Leave them out, or give --to sssom");
  if (!options.license.empty() && !is_web_address(options.license))
    refuse(fmt::format("--license is '{}', which is no web address", options.license),
           "Give one such as https://creativecommons.org/licenses/by/4.0/");
  if (!options.date.empty() && !is_calendar_date(options.date))
    refuse(fmt::format("--date is '{}', which is no date", options.date), "Write it as YYYY-MM-DD");
}

std::size_t export_mapping(const ExportOptions& options, Run& run) {
  WholeMapping whole = read_whole_mapping(options.result, run.reading());
  if (options.format == ExportFormat::sssom) {
    write_published(options, whole, run);
    return whole.mappings.size();
  }
  const data::NodeId no_term = whole.graph.names.find(io::kNoTermFound);
  std::erase_if(whole.mappings,
                [&](const io::Mapping& one) { return one.rejected || one.link.object == no_term; });
  if (options.format == ExportFormat::merged) return write_merged(options, whole, run);
  io::write_alignment(options.output, whole.graph.names, whole.mappings, whole.ontologies);
  return whole.mappings.size();
}

}  // namespace sameish::jobs
