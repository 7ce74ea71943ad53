#include "jobs/record_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/strings.hpp"
#include "data/record_names.hpp"
#include "io/links/review_key.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/table_writer.hpp"
#include "jobs/entity_values.hpp"
#include "jobs/record_columns.hpp"

namespace sameish::jobs {
namespace {

using Cells = std::vector<std::string_view>;

Cells header_of(const std::vector<std::string>& ours, const std::vector<std::string>& theirs) {
  Cells header(ours.begin(), ours.end());
  header.insert(header.end(), theirs.begin(), theirs.end());
  return header;
}

/// For the reviewed nodes that are no rows of a table: their label and first literals, in one cell.
std::map<data::NodeId, std::string> literals_of_nodes(const MatchOutcome& outcome,
                                                      const RecordColumns& columns) {
  // What a spreadsheet's cell shows at a glance.
  constexpr std::size_t kMostBytes = 400;
  constexpr std::size_t kMostOfAValue = 80;
  const data::KnowledgeGraph& graph = outcome.entities.graph;
  std::map<data::NodeId, std::string> texts;
  for (const ReviewPair& pair : outcome.result.review) {
    for (const std::uint32_t end : {pair.from, pair.to}) {
      if (!columns.is_record(outcome.entities.targets[end])) texts[outcome.entities.targets[end]];
    }
  }
  for (const auto& [subject, predicate, literal] : graph.attributes) {
    const auto found = texts.find(subject);
    if (found == texts.end() || found->second.size() > kMostBytes) continue;
    found->second += fmt::format("{}{}: {}", found->second.empty() ? "" : "; ",
                                 percent_decoded(local_name(graph.names[predicate])),
                                 shortened(graph.literal(literal).text, kMostOfAValue));
  }
  return texts;
}

}  // namespace

void write_records(const io::Destination& file, const MatchOutcome& outcome) {
  const matching::Entities& entities = outcome.entities;
  const std::vector<std::string> ours{"cluster", "file", "id"};
  const RecordColumns columns(entities.tables, {}, ours, true);
  io::TableWriter table(file, ',');
  table.row(header_of(ours, columns.headings()));
  Labels target_of(entities.graph.names.size(), kNone);
  for (std::uint32_t target = 0; target < entities.targets.size(); ++target)
    target_of[entities.targets[target]] = target;
  for (const data::RecordTable& source : entities.tables) {
    table.rows(source.rows.size(), [&](std::size_t begin, std::size_t end, io::TableRows& rows) {
      Cells cells;
      for (const data::NodeId node : std::span(source.rows).subspan(begin, end - begin)) {
        const std::uint32_t target = target_of[node];
        if (target != kNone && target >= outcome.listed) continue;
        const std::string cluster =
            target != kNone ? std::to_string(outcome.result.clusters[target] + 1) : "";
        const std::string id = data::record_id(entities.graph.names[node]);
        cells = {cluster, outcome.source_names[source.source], id};
        for (std::size_t column = 0; column < columns.headings().size(); ++column)
          cells.push_back(columns.cell(node, column));
        rows.add(cells);
      }
    });
  }
  table.commit();
}

void write_entities(const io::Destination& file, const MatchOutcome& outcome) {
  const std::vector<std::string> ours{"cluster", "records"};
  const RecordColumns columns(outcome.entities.tables, outcome.result.fields, ours, true);
  io::TableWriter table(file, ',');
  table.row(header_of(ours, columns.headings()));
  const SparseRows<std::uint32_t> members = members_by_label(outcome.result.clusters);
  const EntityValues shared(outcome.entities.tables, columns, outcome.recency);
  table.rows(members.rows(), [&](std::size_t begin, std::size_t end, io::TableRows& rows) {
    std::vector<data::NodeId> records;
    Cells cells;
    EntityValues values = shared;
    for (std::size_t cluster = begin; cluster < end; ++cluster) {
      records.clear();
      for (const std::uint32_t member : members.row(cluster)) {
        if (columns.is_record(outcome.entities.targets[member]))
          records.push_back(outcome.entities.targets[member]);
      }
      if (records.empty() || members.row(cluster).front() >= outcome.listed) continue;
      const std::string number = std::to_string(cluster + 1);
      const std::string size = std::to_string(records.size());
      cells = {number, size};
      std::ranges::copy(values.merged(records), std::back_inserter(cells));
      rows.add(cells);
    }
  });
  table.commit();
}

void write_fields(const io::Destination& file, const MatchOutcome& outcome) {
  const std::vector<FieldReport>& fields = outcome.result.fields;
  io::TableWriter table(file);
  table.row({"file", "field", "kind", "counterpart", "agreeing", "differing"});
  for (const FieldReport& field : fields) {
    // Among more than two sources, a name alone would not say whose field it is.
    std::vector<std::string> counterparts;
    for (const FieldReport& other : select(fields, field.counterparts)) {
      counterparts.push_back(
          outcome.source_names.size() > 2
              ? fmt::format("{} ({})", other.name, outcome.source_names[other.source])
              : other.name);
    }
    table.row({outcome.source_names[field.source], field.name, field.kind,
               fmt::to_string(fmt::join(counterparts, "; ")),
               field.compared ? io::exact_cell(field.agreeing) : "",
               field.compared ? io::exact_cell(field.differing) : ""});
  }
  table.commit();
}

void write_review(const io::Destination& file, const MatchOutcome& outcome) {
  const MatchResult& result = outcome.result;
  const RecordColumns columns(outcome.entities.tables, result.fields, {"file", "id", "values"},
                              false);
  const std::map<data::NodeId, std::string> literals = literals_of_nodes(outcome, columns);
  std::vector<std::string> sides;
  for (const std::string& heading : columns.headings())
    sides.insert(sides.end(), {heading + "_a", heading + "_b"});
  if (!literals.empty()) sides.insert(sides.end(), {"values_a", "values_b"});
  sides.emplace_back(io::kReviewKeyHeading);

  io::TableWriter table(file, ',');
  table.row(header_of({"file_a", "id_a", "file_b", "id_b", "same", "confidence", "reason"}, sides));
  for (const ReviewPair& pair : result.review) {
    const std::string confidence = io::exact_cell(pair.confidence);
    Cells cells{outcome.source_of(pair.from),
                result.ids[pair.from],
                outcome.source_of(pair.to),
                result.ids[pair.to],
                "",
                confidence,
                pair.reason};
    const std::array ends{outcome.entities.targets[pair.from], outcome.entities.targets[pair.to]};
    for (std::size_t column = 0; column < columns.headings().size(); ++column) {
      for (const data::NodeId node : ends) cells.push_back(columns.cell(node, column));
    }
    for (const data::NodeId node : ends) {
      if (!literals.empty())
        cells.push_back(literals.contains(node) ? literals.at(node) : std::string_view());
    }
    const std::string key = io::review_key(result.ids[pair.from], result.ids[pair.to]);
    cells.emplace_back(key);
    table.row(cells);
  }
  table.commit();
}

}  // namespace sameish::jobs
