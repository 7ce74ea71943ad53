#include "data/record_table.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/labels.hpp"

namespace sameish::data {

void PagedTexts::add(std::string_view text, const std::string& file) {
  if (pages_.empty() || pages_.back().stops.size() > kTextsOfPage) {
    if (!pages_.empty()) pages_.back().text.shrink_to_fit();
    pages_.emplace_back().stops.reserve(kTextsOfPage + 1);
  }
  Page& page = pages_.back();
  if (page.text.append(text).size() > kNone)
    refuse({file}, "some thousand cells of this table hold 4 GB", "Leave out its longest columns");
  page.stops.push_back(static_cast<std::uint32_t>(page.text.size()));
}

void move_values_to_graph(RecordTable& table, KnowledgeGraph& graph) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    table.for_each_value(row, [&](std::size_t column, std::string_view text) {
      graph.attributes.push_back(
          {table.rows[row], table.predicates[column], graph.intern_literal({text, {}, {}})});
    });
  }
  table.is_value = {};
  table.with_points = {};
}

std::size_t node_bound(std::span<const RecordTable> tables) {
  std::size_t bound = 0;
  for (const RecordTable& table : tables) {
    for (const NodeId row : table.rows) bound = std::max<std::size_t>(bound, row + 1);
  }
  return bound;
}

}  // namespace sameish::data
