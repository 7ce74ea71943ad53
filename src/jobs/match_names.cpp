#include "jobs/match_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "match/compare/kinds.hpp"
#include "match/entities/iri_names.hpp"
#include "match/entities/meanings.hpp"
#include "match/ontology/terms.hpp"

namespace sameish::jobs {
namespace {

bool leaves_out(const MatchOptions& options, std::string_view kind) {
  return std::ranges::count(options.without, kind) > 0;
}

TermCounts count_terms(const matching::Entities& entities) {
  TermCounts counts;
  for (const data::NodeId node : entities.targets) {
    const data::TermKind kind = entities.kinds[node];
    counts.classes += kind == data::TermKind::named_class ? 1 : 0;
    counts.properties += data::is_property(kind) ? 1 : 0;
    counts.concepts += kind == data::TermKind::skos_concept ? 1 : 0;
  }
  return counts;
}

void warn_of_conflicts(const matching::Entities& entities,
                       std::span<const matching::DroppedLink> dropped, Run& run) {
  if (dropped.empty()) return;
  const auto label = [&](data::NodeId node) { return entities.terms->label(entities.graph, node); };
  const auto& [link, confidence, unsatisfiable, disjoint] = dropped.front();
  run.warn(fmt::format(
      "dropped {} to keep the ontologies coherent; summary.json lists them under conflicts. "
      "Linking '{}' to '{}' would put '{}' under both '{}' and '{}', which are disjoint",
      counted(dropped.size(), "link"), label(entities.targets[link.from]),
      label(entities.targets[link.to]), label(unsatisfiable), label(disjoint[0]),
      label(disjoint[1])));
}

}  // namespace

void require_encoder(const MatchOptions& options, const Run& run) {
  if (options.encoder.empty() || run.options().encode) return;
  refuse("--encoder runs a model, which this program cannot do",
         "Run: pip install 'sameish[encoder]', and then the same command as python -m sameish");
}

void add_names(const MatchOptions& options, matching::Entities& entities, Run& run) {
  run.timed("read", [&] {
    entities.has_iri_names =
        2 * matching::add_iri_names(options.iri_names, entities) > entities.targets.size();
    if (!entities.has_terms || leaves_out(options, matching::kTermEvidence)) return;
    entities.terms = std::make_shared<matching::ontology::Terms>(
        matching::ontology::read_terms(entities.graph, entities.edges));
  });
  entities.across_languages = matching::differ_in_language(entities);
  if (entities.across_languages && !entities.has_terms && entities.tables.empty())
    run.timed("read", [&] { matching::add_romanised_names(entities); });
  if (options.encoder.empty() && entities.across_languages) {
    run.warn(
        "the sources seem to be in different languages. To compare their names by meaning, add "
        "--encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2");
  }
}

void add_meanings(const MatchOptions& options, matching::Entities& entities, Run& run) {
  if (options.encoder.empty() || leaves_out(options, "meaning")) return;
  const auto encode = [&](std::span<const std::string> texts) {
    return run.options().encode(options.encoder, texts);
  };
  entities.meanings = run.timed("encode", [&] {
    return std::make_shared<matching::Meanings>(
        matching::encode_names(entities, encode, run.progress("encode")));
  });
}

Json report_terms(const matching::Entities& entities, const matching::Prediction& prediction,
                  MatchResult& result, Run& run) {
  const TermCounts& counts = result.terms.emplace(count_terms(entities));
  warn_of_conflicts(entities, prediction.dropped, run);
  Json conflicts = Json::array();
  const data::NameTable& names = entities.graph.names;
  for (const auto& [link, confidence, unsatisfiable, disjoint] : prediction.dropped) {
    conflicts.push_back({{"subject", names[entities.targets[link.from]]},
                         {"object", names[entities.targets[link.to]]},
                         {"relation", to_string(link.relation)},
                         {"confidence", confidence},
                         {"unsatisfiable", names[unsatisfiable]},
                         {"disjoint", {names[disjoint[0]], names[disjoint[1]]}}});
  }
  return {{"terms",
           {{"classes", counts.classes},
            {"properties", counts.properties},
            {"concepts", counts.concepts}}},
          {"conflicts", conflicts}};
}

}  // namespace sameish::jobs
