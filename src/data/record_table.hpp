#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/knowledge_graph.hpp"

namespace sameish::data {

/// A list of texts that grows with no copy, and needs four bytes for the place of each.
class PagedTexts {
 public:
  std::string_view operator[](std::size_t at) const {
    const Page& page = pages_[at / kTextsOfPage];
    const std::uint32_t* stops = &page.stops[at % kTextsOfPage];
    return {page.text.data() + stops[0], stops[1] - stops[0]};
  }
  bool empty() const { return pages_.empty(); }
  /// `file` is named if they are too long.
  void add(std::string_view text, const std::string& file);

 private:
  struct Page {
    std::string text;
    std::vector<std::uint32_t> stops{0};
  };
  static constexpr std::size_t kTextsOfPage = 4096;
  std::vector<Page> pages_;
};

/// A table of records as it was read.
struct RecordTable {
  std::uint32_t source = 0;
  std::vector<std::string> header;  ///< A column that had no name is "column 3".
  std::vector<NodeId> predicates;   ///< Of each column.
  std::vector<NodeId> rows;
  std::optional<std::size_t> id_column;  ///< It gives no values.
  /// Whether the user chose that column, and so says that it may hold real identifiers.
  bool id_is_evidence = false;
  std::string file;  ///< What its ids are local to.
  bool has_decimal_commas = false;

  /// By cell. Empty once the values have moved to a graph.
  std::vector<bool> is_value;
  /// By cell, under decimal commas: the number with a point, or empty if it has no such comma.
  PagedTexts with_points;

  std::string_view cell(std::size_t row, std::size_t column) const {
    return cells_[row * header.size() + column];
  }
  /// Row after row, each with a cell for every column.
  void add_cell(std::string_view cell) { cells_.add(cell, file); }
  void clear_rows() {
    rows.clear();
    cells_ = {};
  }

  bool holds_values() const { return !is_value.empty(); }
  /// Empty if the cell is none.
  std::string_view value(std::size_t row, std::size_t column) const {
    const std::size_t at = row * header.size() + column;
    if (!holds_values() || !is_value[at]) return {};
    return with_points.empty() || with_points[at].empty() ? cells_[at] : with_points[at];
  }
  /// Calls `visit(column, text)` for the values of a row.
  template <class Visit>
  void for_each_value(std::size_t row, const Visit& visit) const {
    for (std::size_t column = 0; column < header.size() && holds_values(); ++column) {
      if (is_value[row * header.size() + column]) visit(column, value(row, column));
    }
  }

 private:
  PagedTexts cells_;
};

/// Makes them the literals of its rows, for what reads only triples.
void move_values_to_graph(RecordTable& table, KnowledgeGraph& graph);

/// A number above those of all the rows' nodes.
std::size_t node_bound(std::span<const RecordTable> tables);

}  // namespace sameish::data
