#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/parallel.hpp"
#include "match/compare/descriptions.hpp"
#include "match/entities/node_cells.hpp"
#include "match/entities/record_input.hpp"
#include "match/score/seeds.hpp"

namespace sameish::matching {
namespace {

/// By target.
using MoreCells = std::vector<std::vector<NodeCell>>;
/// A source and a heading.
using ColumnKey = std::pair<std::uint32_t, std::string>;

MoreCells cells_round_targets(const EvidenceInput& input) {
  const MatchGraph& graph = input.graph;
  MoreCells more(graph.targets);
  if (!input.problem.aligns) return more;
  const NodeCells cells(graph, input.wants("values"), input.wants("neighbours"));
  parallel_ranges(graph.targets, 256, [&](std::size_t begin, std::size_t end) {
    for (auto item = static_cast<Item>(begin); item < end; ++item) {
      if (graph.pools[item] != kNone) more[item] = cells.of(item);
    }
  });
  if (input.wants("values") || !input.wants("text")) return more;
  // A run that may not compare the literals field by field has them as one value.
  const Descriptions& descriptions = *input.descriptions();
  for (Item item = 0; item < graph.targets; ++item) {
    std::string text;
    for (const Mention& mention : descriptions.own.row(item))
      text.append(graph.terms.literal(descriptions.literals[mention.text]).text).push_back(' ');
    if (!text.empty() && graph.pools[item] != kNone)
      more[item].push_back({"text", std::move(text), NodeCell::Origin::neighbour});
  }
  return more;
}

/// An encyclopedic graph has thousands of predicates, most too rare to show what they weigh. The
/// values of those become one list.
void pool_rare_columns(std::span<const std::uint32_t> sources, MoreCells& more) {
  /// A record has a few dozen values, so this also leaves a few hundred columns at most.
  constexpr std::size_t kRareOneIn = 20;
  std::map<ColumnKey, std::size_t> cells;
  std::map<std::uint32_t, std::size_t> sizes;
  for (Item item = 0; item < more.size(); ++item) {
    ++sizes[sources[item]];
    for (const NodeCell& cell : more[item]) ++cells[{sources[item], cell.heading}];
  }
  for (Item item = 0; item < more.size(); ++item) {
    std::set<std::string> rare;
    std::erase_if(more[item], [&](const NodeCell& cell) {
      const bool is_rare = kRareOneIn * cells[{sources[item], cell.heading}] < sizes[sources[item]];
      if (is_rare) rare.insert(cell.text);
      return is_rare;
    });
    if (!rare.empty()) {
      more[item].push_back({"other neighbours", fmt::format("{}", fmt::join(rare, "; ")),
                            NodeCell::Origin::neighbours});
    }
  }
}

/// The records then borrow the texts. The new columns go by name, which no order of triples
/// changes.
void add_cells(MoreCells& more, records::Records& records) {
  std::map<ColumnKey, std::uint32_t> own;
  for (std::uint32_t column = 0; column < records.columns.size(); ++column)
    own.emplace(ColumnKey(records.columns[column].source, records.columns[column].name), column);
  std::map<ColumnKey, bool> is_list;
  for (Item item = 0; item < more.size(); ++item) {
    for (auto& [heading, text, origin] : more[item]) {
      if (origin == NodeCell::Origin::part && own.contains({records.sources[item], heading}))
        heading += " of a part";
      is_list[{records.sources[item], heading}] |= origin == NodeCell::Origin::neighbours;
    }
  }
  for (const auto& [key, holds_lists] : is_list) {
    if (own.emplace(key, records.columns.size()).second)
      records.columns.push_back({key.first, key.second, false, holds_lists ? "list" : ""});
  }
  records.cells = group_by_row<records::Cell>(more.size(), [&](auto add) {
    for (Item item = 0; item < more.size(); ++item) {
      for (const records::Cell& cell : records.cells.row(item)) add(item, cell);
      for (const NodeCell& cell : more[item])
        add(item, {own.at({records.sources[item], cell.heading}), cell.text});
    }
  });
}

void keep_only_key_columns(RecordInput& input) {
  const auto rules = [&](const records::Cell& cell) {
    return std::ranges::count(input.guidance.keys, cell.column) > 0 ||
           std::ranges::count(input.guidance.must_agree, cell.column) > 0;
  };
  SparseRows<records::Cell> kept;
  for (std::size_t record = 0; record < input.records.cells.rows(); ++record) {
    std::ranges::copy_if(input.records.cells.row(record), std::back_inserter(kept.entries), rules);
    kept.end_row();
  }
  input.records.cells = std::move(kept);
}

}  // namespace

std::unique_ptr<const RecordModel> fit_node_records(
    const EvidenceInput& input, const std::optional<records::BareModel>& saved) {
  const MatchGraph& graph = input.graph;
  RecordInput given = record_input(input.task, std::span(graph.nodes).first(graph.targets),
                                   input.options.duplicates);
  // Known links train what is added to this model, and those held out must stay unseen.
  given.guidance.known.clear();
  given.guidance.rejected.clear();
  if (!input.wants("values")) keep_only_key_columns(given);
  MoreCells more = cells_round_targets(input);
  pool_rare_columns(given.records.sources, more);
  add_cells(more, given.records);
  if (given.records.cells.entries.empty()) return nullptr;
  const records::Model* fitted = if_it_fits(saved, given.records);
  return std::make_unique<const RecordModel>(std::move(given), records::Effort(),
                                             Random(input.random).next(), input.monitor, fitted);
}

std::vector<records::ScoredPair> score_helpers(const EvidenceInput& input,
                                               std::optional<records::BareModel>& learned) {
  const MatchGraph& graph = input.graph;
  if (!input.problem.aligns || !input.wants("values")) return {};
  records::Records own =
      record_input(input.task, std::span(graph.nodes).subspan(graph.targets), Duplicates::no)
          .records;
  if (own.cells.entries.empty()) return {};
  records::Guidance guidance;
  guidance.duplicates = false;
  const records::Model* fitted = if_it_fits(learned, own);
  const RecordModel model({std::move(own), guidance}, {}, 0, input.monitor, fitted);
  learned = {model.learned};
  std::vector<records::ScoredPair> pairs = model.scorer.candidates();
  for (records::ScoredPair& pair : pairs) {
    pair.a += static_cast<Item>(graph.targets);
    pair.b += static_cast<Item>(graph.targets);
  }
  return pairs;
}

}  // namespace sameish::matching
