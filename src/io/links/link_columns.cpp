#include "io/links/link_columns.hpp"

#include <algorithm>
#include <set>

#include "core/function_ref.hpp"
#include "core/strings.hpp"
#include "io/links/review_key.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/headings.hpp"

namespace sameish::io {
namespace {

constexpr std::size_t kNoColumn = LinkColumns::kAbsent;

/// Ours, Splink's and Magellan's. Other ends are told by their cells.
constexpr std::array<std::string_view, 2> kEndHeadings{"ida uniqueidl ltableid",
                                                       "idb uniqueidr rtableid"};

class LinkColumnFinder {
 public:
  LinkColumnFinder(std::span<const TableReader::Row> rows, const NodeSpellings& nodes)
      : rows_(rows), nodes_(nodes) {}

  LinkColumns find(const TableReader& table) && {
    if (rows_.empty()) return found_;
    if (table.has_header() || is_header(rows_[0])) {
      found_.header = table.header();
      rows_ = rows_.subspan(1);
    }
    std::size_t width = found_.header.size();
    for (const TableReader::Row& row : rows_) width = std::max(width, row.size());
    found_.width = std::max(found_.width, width);
    for (std::size_t column = 0; column < found_.width; ++column) free_.push_back(column);
    // pandas and R number the rows in a column without a heading.
    if (width > 2 && !found_.header.empty() && found_.header[0].empty() && !holds_ends_first())
      take(0);

    if (names_ends(found_.header)) {
      found_.ends = {take(headed(kEndHeadings[0])), take(headed(kEndHeadings[1]))};
      found_.files = {take(headed("filea")), take(headed("fileb"))};
      if (const std::size_t key = headed(kReviewKeyHeading); share(key, is_key) > 0)
        found_.key = take(key);
      // What follows our reason is the records' own values, under any headings.
      if (const std::size_t reason = headed("reason"); reason != kNoColumn) {
        found_.answer = take(headed("same"));
        std::erase_if(free_, [&](std::size_t column) { return column >= reason; });
      }
    } else {
      find_ends();
    }
    find_statements(width);
    return std::move(found_);
  }

 private:
  static bool names_ends(const TableReader::Row& row) {
    return find_heading(row, kEndHeadings[0]) && find_heading(row, kEndHeadings[1]);
  }

  bool is_header(const TableReader::Row& row) const {
    return names_ends(row) || row[0].empty() ||
           std::ranges::none_of(row, [&](const std::string& cell) {
             return data::looks_like_iri(cell) || !nodes_.find(cell).empty();
           });
  }

  /// Whether the unnamed first column is needed as an end, as an index of ids is.
  bool holds_ends_first() const {
    return found_.header.size() == 3 &&
           (headed(kAnswers) != kNoColumn ||
            std::max(share(1, names_relation), share(2, names_relation)) >= 0.5);
  }

  std::size_t take(std::size_t column) {
    return std::erase(free_, column) > 0 ? column : kNoColumn;
  }

  std::size_t headed(std::string_view headings) const {
    return find_heading(found_.header, headings).value_or(kNoColumn);
  }

  /// Of the column's filled cells.
  double share(std::size_t column, FunctionRef<bool(std::string_view)> fits) const {
    double filled = 0;
    double fitting = 0;
    for (const TableReader::Row& row : rows_) {
      if (column >= row.size() || row[column].empty()) continue;
      ++filled;
      fitting += fits(row[column]) ? 1 : 0;
    }
    return fitting / std::max(filled, 1.0);
  }

  std::size_t first_holding(double least, FunctionRef<bool(std::string_view)> fits) const {
    const auto found = std::ranges::find_if(
        free_, [&](std::size_t column) { return share(column, fits) >= least; });
    return found == free_.end() ? kNoColumn : *found;
  }

  static constexpr auto names_relation = [](std::string_view cell) {
    return link_statement_named(cell).has_value();
  };
  static constexpr auto is_key = [](std::string_view cell) {
    return ids_in_review_key(cell).has_value();
  };
  static constexpr auto is_answer = [](std::string_view cell) {
    return yes_or_no(cell).has_value();
  };

  /// Verdicts are a few short phrases, such as "yes", "unsure" and "not the same".
  bool holds_free_text(std::size_t column) const {
    constexpr std::size_t kMostVerdicts = 4;
    constexpr std::size_t kMostWordsOfVerdict = 3;
    if (share(column, is_answer) + share(column, names_relation) > 0) return false;
    std::set<std::string> phrases;
    for (const TableReader::Row& row : rows_) {
      if (column < row.size() && !row[column].empty()) phrases.insert(ascii_lower(row[column]));
    }
    return phrases.size() > kMostVerdicts || share(column, [](std::string_view cell) {
                                               return split(cell, ' ').size() > kMostWordsOfVerdict;
                                             }) >= 0.5;
  }

  void find_ends() {
    if (free_.size() > 2) found_.relation = take(first_holding(0.5, names_relation));
    const auto names_node = [&](std::string_view cell) { return !nodes_.find(cell).empty(); };
    std::vector<std::size_t> ends = free_;
    // Ids may be 0 and 1 too, so only the likeliest columns are given up.
    const auto give_up = [&](FunctionRef<bool(std::size_t)> is_no_end) {
      for (std::size_t at = ends.size(); at-- > 0 && ends.size() > 2;) {
        if (is_no_end(ends[at])) ends.erase(ends.begin() + static_cast<std::ptrdiff_t>(at));
      }
    };
    give_up([&](std::size_t column) { return share(column, is_answer) == 1; });
    give_up([&](std::size_t column) { return share(column, names_node) == 0; });
    found_.ends = {take(ends[0]), take(ends[1])};
  }

  void find_statements(std::size_t width) {
    const auto settle = [&](std::size_t& role, std::size_t column) {
      if (role == kNoColumn) role = take(column);
    };
    settle(found_.relation, headed("relation predicate relationship"));
    settle(found_.answer, headed(kAnswers));
    settle(found_.relation, first_holding(0.5, names_relation));
    if (found_.answer == kNoColumn && width <= 3)
      settle(found_.relation, first_holding(1, is_answer));
    settle(found_.confidence, headed("confidence measure score probability similarity "
                                     "matchprobability"));
    if (found_.answer == kNoColumn) settle(found_.answer, first_holding(1, is_answer));
    settle(found_.confidence, first_holding(1, [](std::string_view cell) {
             const float value = cell_number(cell).value_or(-1);
             return value >= 0 && value <= 1;
           }));
    take(headed("comment comments note notes remark remarks reason"));
    // A lone third column most likely judges the pair, so words that we do not know are refused.
    if (width <= 3 && !free_.empty() && !holds_free_text(free_.front()))
      settle(found_.relation, free_.front());
    for (const std::size_t column : free_) {
      if (column >= width) continue;
      const bool named = column < found_.header.size() && !found_.header[column].empty();
      found_.unused.push_back(named ? found_.header[column] : std::to_string(column + 1));
    }
  }

  static constexpr std::string_view kAnswers =
      "same match ismatch matched issame duplicate isduplicate decision answer";

  std::span<const TableReader::Row> rows_;
  const NodeSpellings& nodes_;
  std::vector<std::size_t> free_;  ///< The columns that have no role yet.
  LinkColumns found_;
};

}  // namespace

std::optional<bool> yes_or_no(std::string_view cell) {
  if (const auto number = cell_number(cell); number == 0 || number == 1) return number == 1;
  if (is_one_of(cell, "true yes y t same")) return true;
  if (is_one_of(cell, "false no n f different")) return false;
  return std::nullopt;
}

LinkColumns find_link_columns(const TableReader& table, const NodeSpellings& nodes) {
  return LinkColumnFinder(table.opening_rows(), nodes).find(table);
}

}  // namespace sameish::io
