#include "io/tables/table_writer.hpp"

#include "io/files/letter_scan.hpp"
#include "io/tables/spreadsheet.hpp"

namespace sameish::io {

void TableWriter::comment(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    for (const std::string_view part : {{"#"}, line, {"\n"}}) file_.write(part);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

void TableWriter::row(std::span<const std::string_view> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) file_.write({&separator_, 1});
    cell(cells[i]);
  }
  file_.write("\n");
}

void TableWriter::cell(std::string_view text) {
  const auto is_special = [separator = separator_](char letter) -> std::uint8_t {
    return static_cast<int>(letter == '\t') | static_cast<int>(letter == '\r') |
           static_cast<int>(letter == '\n') | static_cast<int>(letter == '"') |
           static_cast<int>(letter == separator);
  };
  const bool quoted = has_any(text, is_special) || text.starts_with('#') || text.starts_with(' ') ||
                      text.ends_with(' ');
  if (quoted) file_.write("\"");
  if (needs_apostrophe(text)) file_.write("'");
  for (std::size_t quote = 0; quoted && (quote = text.find('"')) != std::string_view::npos;) {
    file_.write(text.substr(0, quote));
    file_.write("\"\"");
    text.remove_prefix(quote + 1);
  }
  file_.write(text);
  if (quoted) file_.write("\"");
}

}  // namespace sameish::io
