#include "io/table_reader.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "io/spreadsheet.hpp"

namespace sameish {
namespace {

/// The line at `position` with its ending (LF, CRLF or CR), past which `position` then moves.
std::string_view take_line(std::string_view text, std::size_t& position) {
  const std::size_t start = position;
  while (position < text.size() && text[position] != '\n' && text[position] != '\r') ++position;
  if (position < text.size()) position += text.substr(position, 2) == "\r\n" ? 2 : 1;
  return text.substr(start, position - start);
}

}  // namespace

/// libcsv, fed a line at a time so that each row's line is known.
class TableReader::RowParser {
 public:
  explicit RowParser(char separator) : separator_(separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  ~RowParser() { csv_free(&parser_); }

  /// Returns false while a quoted cell goes on past the line.
  bool feed(std::string_view line) {
    if (std::exchange(complete_, false)) used_ = 0;
    csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this);
    if (!line.ends_with('\n') && !line.ends_with('\r'))
      csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
    while (complete_ && used_ > 0 && cells_[used_ - 1].empty()) --used_;
    return complete_;
  }
  bool between_rows() const { return complete_; }
  std::span<const std::string> cells() const { return std::span(cells_).first(used_); }

 private:
  static void on_cell(void* data, std::size_t size, void* handle) {
    auto& self = *static_cast<RowParser*>(handle);
    if (size == 0 && self.separator_ == ' ' && self.parser_.quoted == 0) return;
    if (self.used_ == self.cells_.size()) self.cells_.emplace_back();
    self.cells_[self.used_++] = without_added_apostrophe({static_cast<const char*>(data), size});
  }
  static void on_row(int /*ending*/, void* handle) {
    static_cast<RowParser*>(handle)->complete_ = true;
  }

  csv_parser parser_{};
  char separator_;
  std::vector<std::string> cells_;  ///< Kept from row to row, with their room.
  std::size_t used_ = 0;
  bool complete_ = true;
};

char TableReader::choose_separator(std::string_view text) {
  constexpr std::size_t kSampleRows = 100;
  for (const char separator : {'\t', ';', ',', ' '}) {
    RowParser parser(separator);
    std::size_t rows = 0;
    std::size_t split_rows = 0;
    for (std::size_t position = 0; position < text.size() && rows < kSampleRows;) {
      const std::string_view line = take_line(text, position);
      if (trimmed(line).empty() || line.starts_with('#') || !parser.feed(line) ||
          parser.cells().empty())
        continue;
      ++rows;
      if (parser.cells().size() > 1) ++split_rows;
    }
    if (2 * split_rows > rows) return separator;
  }
  return '\t';
}

TableReader::TableReader(const std::filesystem::path& path, Reading& reading)
    : stream_(path, reading),
      block_(stream_.next()),
      separator_(choose_separator(block_.text)),
      parser_(std::make_unique<RowParser>(separator_)) {}

TableReader::~TableReader() = default;

bool TableReader::next_line(std::string_view& line) {
  if (position_ == block_.text.size()) {
    block_ = stream_.next();
    position_ = 0;
  }
  line = take_line(block_.text, position_);
  ++line_;
  return !line.empty();
}

bool TableReader::next() {
  const bool is_first = row_line_ == 0;
  for (std::string_view line; next_line(line);) {
    if (parser_->between_rows()) {
      if (trimmed(line).empty()) continue;
      // Below the top, "#tag<separator>..." is a row: names may start with '#'.
      if (line.starts_with('#') &&
          (is_first || line.starts_with("# ") || line.find(separator_) == line.npos)) {
        if (is_first)
          preamble_.append(line.substr(1, line.find_last_not_of("\t\r\n"))).push_back('\n');
        continue;
      }
      row_line_ = line_;
    }
    if (parser_->feed(line) && !cells().empty()) return true;
  }
  if (!parser_->between_rows())
    refuse(place(), "a quoted cell is never closed", "Add the missing \", or double the stray one");
  return false;
}

std::span<const std::string> TableReader::cells() const { return parser_->cells(); }

std::string_view TableReader::cell(std::size_t column) const {
  return column < cells().size() ? std::string_view(cells()[column]) : std::string_view();
}

std::optional<std::size_t> TableReader::find(std::initializer_list<std::string_view> names) const {
  for (std::size_t column = 0; column < cells().size(); ++column) {
    if (std::ranges::find(names, ascii_lower(trimmed(cell(column)))) != names.end()) return column;
  }
  return std::nullopt;
}

}  // namespace sameish
