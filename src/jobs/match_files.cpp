#include "jobs/match_files.hpp"

#include <algorithm>
#include <utility>

#include "io/links/sssom.hpp"
#include "io/matrices/npy_writer.hpp"
#include "io/rdf/ntriples_writer.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/label_table.hpp"
#include "io/tables/table_writer.hpp"
#include "jobs/record_files.hpp"

namespace sameish::jobs {
namespace {

data::NodeId predicate_of(const NewLink& link, const MatchResult& result) {
  // owl:sameAs is for individuals.
  const bool exact = link.relation == Relation::same_as &&
                     (result.exact_match || result.is_term[link.from] || result.is_term[link.to]);
  return exact ? data::term::exact_match : data::predicate_of(link.relation);
}

data::Triple triple_of(const NewLink& link, const MatchOutcome& outcome) {
  const std::vector<data::NodeId>& targets = outcome.entities.targets;
  return {targets[link.from], predicate_of(link, outcome.result), targets[link.to]};
}

void write_triples(const io::Destination& file, const MatchOutcome& outcome) {
  const MatchResult& result = outcome.result;
  io::NTriplesWriter triples(file);
  for (const NewLink& link : result.links)
    triples.write(result.nodes[link.from], data::kTermIris[predicate_of(link, result)],
                  result.nodes[link.to]);
  triples.commit();
}

/// In SSSOM's words.
io::MappingSlots term_slots(const NewLink& link, const MatchOutcome& outcome) {
  constexpr std::array<std::string_view, 7> kTypes{
      "owl named individual", "owl class",         "skos concept", "rdf property",
      "owl object property",  "owl data property", "rdfs resource"};
  constexpr std::array<std::string_view, 5> kMethods{
      "CompositeMatching", "LexicalMatching", "LexicalSimilarityThresholdMatching",
      "SemanticSimilarityThresholdMatching", "LogicalReasoning"};
  const auto type_of = [&](std::uint32_t target) {
    return kTypes[static_cast<std::size_t>(
        outcome.entities.kinds[outcome.entities.targets[target]])];
  };
  io::MappingSlots slots{.types = {type_of(link.from), type_of(link.to)}};
  const auto found = outcome.grounds.find({link.from, link.to, link.relation});
  if (found == outcome.grounds.end()) return slots;
  slots.method = kMethods[static_cast<std::size_t>(found->second.kind)];
  slots.fields = found->second.fields;
  slots.match_string = found->second.text;
  return slots;
}

void write_mappings(const io::Destination& file, const MatchOutcome& outcome) {
  const matching::Entities& entities = outcome.entities;
  io::MappingSet set{.method = outcome.method == MatchMethod::rgcn
                                   ? "SemanticSimilarityThresholdMatching"
                                   : "CompositeMatching",
                     .ontologies = entities.headers,
                     .tables = entities.tables};
  std::vector<io::Mapping> mappings;
  mappings.reserve(outcome.result.links.size());
  for (const NewLink& link : outcome.result.links) {
    mappings.push_back({triple_of(link, outcome),
                        link.confidence,
                        link.reason,
                        false,
                        {outcome.result.sources[link.from], outcome.result.sources[link.to]}});
    if (entities.has_terms) set.slots.push_back(term_slots(link, outcome));
  }
  io::write_sssom(file, entities.graph, mappings, set);
}

/// The known links, the rejected ones, and the nodes that have no match.
void write_known(const io::Destination& file, const MatchOutcome& outcome) {
  const matching::Entities& entities = outcome.entities;
  const matching::Knowledge& known = outcome.known;
  io::MappingSet set{
      .method = "UnspecifiedMatching", .ontologies = entities.headers, .tables = entities.tables};
  std::vector<io::Mapping> mappings;
  const auto add = [&](const data::Link& link, bool is_rejected) {
    const NewLink own{link.from, link.to, link.relation, 1, ""};
    io::Mapping& mapping = mappings.emplace_back(
        triple_of(own, outcome), 1, "", is_rejected,
        std::array{outcome.result.sources[link.from], outcome.result.sources[link.to]});
    io::MappingSlots& slots = set.slots.emplace_back(term_slots(own, outcome).types);
    if (link.from == link.to) {
      mapping = {{mapping.link.subject, mapping.link.predicate,
                  entities.graph.names.find(io::kNoTermFound)},
                 1,
                 "",
                 false,
                 {mapping.sources[0], {}}};
      if (entities.sources == 2 && mapping.sources[0])
        mapping.sources[1] = 1 - mapping.sources[0].value_or(0);
      slots.types[1] = "";
    }
    const auto note = known.notes.find(
        {data::canonical({entities.targets[link.from], entities.targets[link.to], link.relation}),
         is_rejected});
    if (note == known.notes.end()) return;
    const auto& [method, comment, authors, author_labels, date, confidence] = note->second;
    mapping.confidence = confidence;
    mapping.reason = comment;
    slots = {.types = slots.types,
             .method = method,
             .authors = authors,
             .author_labels = author_labels,
             .date = date};
  };
  for (const data::Link& link : known.links) add(link, false);
  for (const data::Link& link : known.rejected) add(link, true);
  for (std::uint32_t target = 0; target < entities.targets.size(); ++target) {
    if (known.exclusions.is_unmatched(entities.targets[target]))
      add(data::no_match_of(target).first, true);
  }
  io::write_sssom(file, entities.graph, mappings, set);
}

void write_matches(const io::Destination& file, const MatchOutcome& outcome) {
  const MatchResult& result = outcome.result;
  io::TableWriter table(file, ',');
  table.row({"file_a", "id_a", "file_b", "id_b", "relation", "confidence", "reason"});
  table.rows(result.links.size(), [&](std::size_t begin, std::size_t end, io::TableRows& rows) {
    for (const auto& [from, to, relation, confidence, reason] :
         std::span(result.links).subspan(begin, end - begin)) {
      rows.add({outcome.source_of(from), result.ids[from], outcome.source_of(to), result.ids[to],
                to_string(relation), io::exact_cell(confidence), reason});
    }
  });
  table.commit();
}

void write_candidates(const io::Destination& file, const MatchOutcome& outcome) {
  const MatchResult& result = outcome.result;
  io::TableWriter table(file);
  table.row({"node", "rank", "candidate", "score"});
  std::uint32_t last = kNone;
  std::size_t rank = 0;
  for (const auto& [node, candidate, score] : result.candidates) {
    rank = std::exchange(last, node) == node ? rank + 1 : 1;
    table.row(
        {result.nodes[node], std::to_string(rank), result.nodes[candidate], io::exact_cell(score)});
  }
  table.commit();
}

void write_match_clusters(const io::Destination& file, const MatchOutcome& outcome) {
  const MatchResult& result = outcome.result;
  io::write_clusters(file,
                     std::span(result.nodes).first(std::min(result.nodes.size(), outcome.listed)),
                     result.clusters, result.cluster_confidence);
}

void write_embedding(const io::Destination& file, const MatchOutcome& outcome) {
  io::write_npy(file, outcome.result.embedding, outcome.result.nodes.size());
}

}  // namespace

std::vector<FileWriter> match_files(const std::shared_ptr<const MatchOutcome>& outcome,
                                    bool lists_candidates) {
  std::vector<FileWriter> files;
  const auto add = [&](const char* name, auto* write) {
    files.push_back(
        {name, [outcome, write](const io::Destination& file) { write(file, *outcome); }});
  };
  add("clusters.tsv", write_match_clusters);
  if (!outcome->result.embedding.empty()) add("embedding.npy", write_embedding);
  add("links.nt", write_triples);
  add("mappings.sssom.tsv", write_mappings);
  const matching::Entities& entities = outcome->entities;
  const matching::Knowledge& known = outcome->known;
  if (!known.links.empty() || !known.rejected.empty() ||
      std::ranges::any_of(entities.targets,
                          [&](data::NodeId node) { return known.exclusions.is_unmatched(node); }))
    add(kKnownFile, write_known);
  if (entities.has_tables) add("matches.csv", write_matches);
  if (lists_candidates) add("candidates.tsv", write_candidates);
  if (!entities.tables.empty()) {
    add("records.csv", write_records);
    add("entities.csv", write_entities);
  }
  if (outcome->method == MatchMethod::automatic) {
    add("fields.tsv", write_fields);
    add("review.csv", write_review);
  }
  return files;
}

}  // namespace sameish::jobs
