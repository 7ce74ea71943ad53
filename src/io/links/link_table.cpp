#include "io/links/link_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/strings.hpp"
#include "io/links/link_columns.hpp"
#include "io/links/review_key.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/headings.hpp"

namespace sameish::io {
namespace {

/// What the present row says of its two ends.
LinkStatement statement_of(const TableReader& table, const LinkColumns& columns) {
  LinkStatement statement;
  if (const std::string_view said = table.cell(columns.relation); !said.empty()) {
    if (const auto named = link_statement_named(said)) {
      statement = *named;
    } else if (const auto same = yes_or_no(said)) {
      statement.rejected = !*same;
    } else {
      refuse(table.place(), fmt::format("'{}' is not a relation", said),
             "Write sameAs, exactMatch, closeMatch, relatedMatch, related, broadMatch or "
             "narrowMatch, or 1 for the same and 0 for not. Head a column of remarks 'note'");
    }
  }
  if (columns.answer == LinkColumns::kAbsent) return statement;
  const std::string_view said = trimmed(table.cell(columns.answer));
  if (const auto same = yes_or_no(said)) return {statement.predicate, statement.rejected || !*same};
  if (const auto named = link_statement_named(said)) return *named;
  refuse(table.place(), fmt::format("'{}' is not an answer", said),
         "Write 1 for the same and 0 for not, or leave the cell empty");
}

}  // namespace

std::vector<data::NodeId> NodeSpellings::find(std::string_view spelling) const {
  std::vector<data::NodeId> nodes = records_.find(spelling);
  if (!nodes.empty()) return nodes;
  if (const std::string_view whole = without_zero_fraction(spelling); whole != spelling)
    return records_.find(whole);
  return graph_ != nullptr ? graph_->resolve(spelling) : nodes;
}

std::string NodeSpellings::name_at(std::string_view spelling, std::string_view file,
                                   std::size_t end, const Place& place) const {
  if (!file.empty() && names_.find(spelling) == kNone) {
    // A source goes by its file's name, unless two share one. A table in memory has no extension.
    const std::string whole(file);
    const std::string name = std::filesystem::path(whole).filename().string();
    for (const std::string& source : {whole, name, whole + ".tsv"}) {
      for (const std::string_view id : {spelling, without_zero_fraction(spelling)}) {
        if (std::string node = data::record_name(source, id); names_.find(node) != kNone)
          return node;
      }
    }
    return data::record_name(name, spelling);
  }
  const std::vector<data::NodeId> nodes = find(spelling);
  if (nodes.empty()) return std::string(spelling);
  if (records_.find(spelling).empty()) spelling = without_zero_fraction(spelling);
  const data::NodeId record = records_.find_end(spelling, end, place);
  // Two sources may give one prefix different meanings.
  return std::string(names_[record != kNone ? record : end == 0 ? nodes.front() : nodes.back()]);
}

float link_confidence(std::string_view cell, const Place& place) {
  cell = trimmed(cell);
  if (is_missing(cell)) return 1;
  const bool is_percent = cell.ends_with('%');
  if (const auto number = cell_number(cell.substr(0, cell.size() - (is_percent ? 1 : 0)), ';'))
    return is_percent ? *number / 100 : *number;
  refuse(place, fmt::format("the confidence '{}' is not a number", cell),
         "Write one from 0 to 1, or leave it empty");
}

std::optional<LinkStatement> link_statement_named(std::string_view name) {
  constexpr std::pair<std::string_view, LinkStatement> kNames[] = {
      {"= ≡ sameas equivalence equivrelation", {data::term::same_as}},
      {"exactmatch equivalentclass equivalentproperty", {data::term::exact_match}},
      {"closematch", {data::term::close_match}},
      {"relatedmatch", {data::term::related_match}},
      {"related", {data::term::related}},
      {"< broadmatch subclassof subpropertyof subsumedby subsumedrelation",
       {data::term::broad_match}},
      {"> narrowmatch subsumes subsumerelation", {data::term::narrow_match}},
      {"% differentfrom disjointwith disjoint incompatrelation", {data::term::same_as, true}}};
  if (name.size() > 1 && name.ends_with('>')) name.remove_suffix(1);
  // The Alignment API also names a relation by its Java class.
  name = local_name(name);
  if (name.starts_with("fr.inrialpes.")) name.remove_prefix(name.rfind('.') + 1);
  for (const auto& [names, statement] : kNames) {
    if (is_one_of(name, names)) return statement;
  }
  return std::nullopt;
}

std::optional<LinkStatement> link_statement_of(std::string_view iri) {
  const bool is_standard = std::ranges::any_of(
      data::kStandardPrefixes, [&](const auto& prefix) { return iri.starts_with(prefix.iri); });
  return is_standard ? link_statement_named(iri) : std::nullopt;
}

bool names_two_nodes(const TableReader& table, const NodeSpellings& nodes) {
  const std::vector<TableReader::Row>& rows = table.opening_rows();
  const LinkColumns columns = find_link_columns(table, nodes);
  if (columns.files[1] != LinkColumns::kAbsent) return true;
  const std::size_t second = columns.ends[1];
  std::size_t pairs = 0;
  for (const TableReader::Row& row : rows) {
    if (row.size() <= second) continue;
    const auto heads_labels = [](const std::string& cell) {
      return is_one_of(cell, "cluster label class group community gold");
    };
    if (pairs == 0 && (heads_labels(row[second]) || heads_labels(row[1]))) return false;
    pairs += nodes.find(row[second]).empty() ? 0 : 1;
  }
  return 3 * pairs >= rows.size() && pairs > 0;
}

std::vector<Mapping> read_link_table(TableReader& table, const NodeSpellings& nodes,
                                     Reading& reading, data::KnowledgeGraph& graph) {
  const LinkColumns columns = find_link_columns(table, nodes);
  const bool has_answers = columns.answer != LinkColumns::kAbsent;
  std::vector<Mapping> mappings;
  std::size_t unanswered = 0;
  for (bool more = columns.header.empty() || table.next(); more; more = table.next()) {
    if (table.cells().size() > columns.width) {
      refuse(table.place(),
             fmt::format("this row has {} cells, where those above have {}", table.cells().size(),
                         columns.width),
             "Put quotes round a cell that holds the separator");
    }
    if (has_answers && is_missing(trimmed(table.cell(columns.answer)))) {
      ++unanswered;
      continue;
    }
    const auto written = ids_in_review_key(table.cell(columns.key));
    const auto node_at = [&](std::size_t end) {
      std::string_view cell = table.cell(columns.ends[end]);
      if (written && is_rewritten_id(cell, (*written)[end], !nodes.find(cell).empty()))
        cell = (*written)[end];
      if (cell.empty()) {
        refuse(table.place(), "this link lacks an end",
               "Name both of its nodes, or remove the row");
      }
      return graph.names.intern(
          nodes.name_at(cell, table.cell(columns.files[end]), end, table.place()));
    };
    const data::NodeId from = node_at(0);
    const data::NodeId to = node_at(1);
    const auto [predicate, rejected] = statement_of(table, columns);
    // An answer overrules the confidence that the question came with.
    const std::string_view confidence = has_answers ? "" : table.cell(columns.confidence);
    mappings.push_back(
        {{from, predicate, to}, link_confidence(confidence, table.place()), {}, rejected});
  }
  const std::string file = table.place().file;
  if (mappings.empty() && unanswered > 0) {
    refuse({file},
           fmt::format("it asks about {}, and holds no answer", counted(unanswered, "pair")),
           fmt::format("In column {}, write 1 for the same and 0 for not", columns.answer + 1));
  }
  if (!columns.unused.empty()) {
    reading.warn(
        fmt::format("{}: passed over the {}. One that says whether the pair is "
                    "the same must be called same",
                    file, listed("column", columns.unused)));
  }
  return mappings;
}

}  // namespace sameish::io
