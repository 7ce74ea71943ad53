#include "io/tables/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <map>

#include "core/strings.hpp"
#include "io/files/line_reader.hpp"
#include "io/tables/row_splitter.hpp"

namespace sameish::io {
namespace {

constexpr std::pair<std::string_view, char> kSeparatorNames[] = {
    {"tab", '\t'}, {"semicolon", ';'}, {"comma", ','}, {"pipe", '|'}, {"space", ' '}};

char separator_named(std::string_view name) {
  for (const auto& [known, separator] : kSeparatorNames) {
    if (ascii_lower(name) == known) return separator;
  }
  if (name == "\\t") return '\t';
  if (name.size() == 1 && name.find_first_of("\"\r\n") == name.npos) return name[0];
  refuse(fmt::format("'{}' is not a separator", name),
         "Give `separator` tab, semicolon, comma, pipe, space or one character");
}

std::string_view name_of_separator(char separator) {
  return std::ranges::find(kSeparatorNames, separator, &std::pair<std::string_view, char>::second)
      ->first;
}

Dialect split_opening(std::string_view text, bool is_all, char separator) {
  Dialect dialect{separator, 0, {}};
  RowSplitter splitter(separator);
  std::size_t unmarked = 0;
  for (std::size_t line = 1; !text.empty() && unmarked < kSampleRows; line += splitter.lines()) {
    const bool is_marked = text[0] == '#' || (text[0] == '%' && unmarked == 0);
    // A comment's quote opens nothing.
    std::size_t end = 0;
    const bool is_remark = is_marked && text.substr(1).starts_with(' ');
    const auto outcome =
        splitter.split(is_remark ? take_line(text, end) : text, is_all || is_marked);
    if (outcome == RowSplitter::Outcome::needs_more && unmarked > 0) break;
    if (outcome == RowSplitter::Outcome::needs_more) splitter.split(text, true);
    if (!splitter.cells().empty()) {
      dialect.rows.push_back({{splitter.cells().begin(), splitter.cells().end()},
                              splitter.width(),
                              line,
                              text.substr(0, splitter.bytes()),
                              is_marked,
                              splitter.is_awkward()});
      unmarked += is_marked ? 0 : 1;
    } else if (!dialect.rows.empty()) {
      dialect.rows.back().gap_follows = true;
    }
    text.remove_prefix(splitter.bytes());
  }
  dialect.width = usual_width(dialect.rows);
  return dialect;
}

bool has_only_decimal_commas(std::string_view text) {
  const auto is_digit = [&](std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
  };
  for (std::size_t at = text.find(','); at != text.npos; at = text.find(',', at + 1)) {
    if (!is_digit(at - 1) || !is_digit(at + 1)) return false;
  }
  return true;
}

/// The rows that vote. Marked ones may be comments, so they do only where there are no others.
auto count_rows(const std::vector<SampleRow>& rows, const auto& counts) {
  const bool all_marked = std::ranges::all_of(rows, &SampleRow::is_marked);
  return std::ranges::count_if(
      rows, [&](const SampleRow& row) { return row.is_marked == all_marked && counts(row); });
}

/// What speaks against a separator. The lesser is the better, by the first member that differs.
struct Misfit {
  std::ptrdiff_t badly_split = 0;  ///< Rows of one cell, or with stray quotes.
  bool is_no_tab = true;           ///< Text seldom holds tabs.
  std::ptrdiff_t of_other_width = 0;
  bool is_punctuation = false;  ///< As the commas of "Lee, Ann" and of "0,5" are.

  auto operator<=>(const Misfit&) const = default;
};

Misfit misfit_of(const Dialect& dialect) {
  const auto is_unlike_text = [&](const SampleRow& row) {
    return row.width > 1 && !reads_as_prose(row, dialect.separator) &&
           !(dialect.separator == ',' && has_only_decimal_commas(row.text));
  };
  return {
      count_rows(dialect.rows,
                 [](const SampleRow& row) { return row.width < 2 || row.is_awkward; }),
      dialect.separator != '\t',
      count_rows(dialect.rows, [&](const SampleRow& row) { return row.width != dialect.width; }),
      count_rows(dialect.rows, is_unlike_text) == 0};
}

bool holds_in_most_rows(const Dialect& dialect, bool (*holds)(const SampleRow&)) {
  return count_rows(dialect.rows, holds) >
         count_rows(dialect.rows, [&](const SampleRow& row) { return !holds(row); });
}

bool splits_most_rows(const Dialect& dialect) {
  return holds_in_most_rows(dialect, [](const SampleRow& row) { return row.cells.size() > 1; }) ||
         (dialect.separator != '\t' &&
          holds_in_most_rows(dialect, [](const SampleRow& row) { return row.width > 1; }));
}

/// Whether its first two columns both hold names such as gi|123.
bool has_piped_names(const Dialect& dialect) {
  return holds_in_most_rows(dialect, [](const SampleRow& row) {
    return row.cells.size() > 1 && row.cells[0].find('|') != std::string::npos &&
           row.cells[1].find('|') != std::string::npos;
  });
}

/// Whether it opens as R's write.table does, with "id" "name". Spaces can then separate any text.
bool has_quoted_words(std::string_view opening) {
  return opening.starts_with('"') && opening.find("\" \"") < opening.find_first_of("\r\n");
}

/// Any text has spaces, so they have to do plainly better than another separator.
bool spaces_do_better(const Dialect& spaced, const Dialect& other) {
  const Misfit ours = misfit_of(spaced);
  const Misfit theirs = misfit_of(other);
  if (ours.badly_split >= theirs.badly_split || ours.of_other_width > theirs.of_other_width)
    return false;
  return count_rows(other.rows, [](const SampleRow& row) { return row.is_awkward; }) > 0 ||
         (ours.of_other_width < theirs.of_other_width &&
          !(spaced.rows[0].gap_follows && spaced.rows[0].width == spaced.width));
}

}  // namespace

std::size_t usual_width(const std::vector<SampleRow>& rows) {
  const bool all_marked = std::ranges::all_of(rows, &SampleRow::is_marked);
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (const SampleRow& row : rows) {
    // Of equally common widths the later wins, since titles come first.
    if (row.is_marked == all_marked && ++counts[row.width] >= counts[usual]) usual = row.width;
  }
  return usual;
}

bool reads_as_prose(const SampleRow& row, char separator) {
  const std::string_view text = row.text.substr(0, row.text.find_last_not_of(",;\r\n") + 1);
  if ((separator != ',' && separator != ';') || text.find(separator) == text.npos) return false;
  for (std::size_t at = text.find(separator); at != text.npos; at = text.find(separator, at + 1)) {
    if (!text.substr(at + 1).starts_with(' ')) return false;
  }
  return true;
}

Dialect choose_dialect(std::string_view opening, bool is_all, std::string_view separators,
                       std::string_view given, const std::string& file) {
  if (separators.size() == 1) return split_opening(opening, is_all, separators[0]);
  // Excel's line "sep=;" says as much as the user's word.
  if (opening.starts_with("sep=") && opening.find_first_of("\r\n", 5) == 5)
    given = opening.substr(4, 1);
  if (!given.empty()) {
    Dialect dialect = split_opening(opening, is_all, separator_named(given));
    if (splits_most_rows(dialect)) return dialect;
  }

  Dialect best;
  Misfit least{PTRDIFF_MAX};
  char rival = 0;
  std::string tried(separators);
  if (tried.find(' ') == tried.npos && has_quoted_words(opening)) tried += ' ';
  for (const char separator : tried) {
    if (opening.find(separator) == opening.npos) continue;
    Dialect dialect = split_opening(opening, is_all, separator);
    if (!splits_most_rows(dialect)) continue;
    const Misfit misfit = misfit_of(dialect);
    if (separator == ' ' && best.width > 0 && !spaces_do_better(dialect, best)) {
      const bool is_tie = best.separator == '|' && misfit <= least &&
                          dialect.rows.back().cells[0].find('|') != std::string::npos;
      if (is_tie && (dialect.width > best.width || has_piped_names(dialect))) return dialect;
      if (is_tie) rival = ' ';
      continue;
    }
    if (misfit < least) {
      best = std::move(dialect);
      least = misfit;
      rival = 0;
    } else if (misfit == least && dialect.width >= best.width &&
               !(separator == '|' && has_piped_names(best))) {
      rival = separator;
    }
  }
  if (rival != 0) {
    refuse({file},
           fmt::format("a {} splits its rows as evenly as a {} does",
                       name_of_separator(best.separator), name_of_separator(rival)),
           fmt::format("Give `separator` {} or {}", name_of_separator(best.separator),
                       name_of_separator(rival)));
  }
  return best.width > 0 ? best : split_opening(opening, is_all, '\t');
}

}  // namespace sameish::io
