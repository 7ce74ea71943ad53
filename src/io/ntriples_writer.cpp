#include "io/ntriples_writer.hpp"

#include <fmt/core.h>

#include <array>

namespace sameish {
namespace {

using ByteSet = std::array<bool, 256>;

constexpr ByteSet controls_and(std::string_view letters) {
  ByteSet set{};
  for (std::size_t byte = 0; byte < ' '; ++byte) set[byte] = true;
  for (const char letter : letters) set[static_cast<unsigned char>(letter)] = true;
  return set;
}

constexpr ByteSet kEscapedInIri = controls_and(" <>\"{}|^`\\");
constexpr ByteSet kEscapedInLiteral = controls_and("\"\\\x7f");

template <class Escape>
void append_escaped(std::string& line, std::string_view text, const ByteSet& escaped,
                    Escape escape) {
  std::size_t plain_from = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!escaped[static_cast<unsigned char>(text[i])]) continue;
    line.append(text.substr(plain_from, i - plain_from)).append(escape(text[i]));
    plain_from = i + 1;
  }
  line.append(text.substr(plain_from));
}

std::string numeric_escape(char letter) {
  return fmt::format("\\u{:04X}", static_cast<int>(letter));
}

std::string literal_escape(char letter) {
  const std::size_t known = std::string_view("\"\\\n\r\t").find(letter);
  return known == std::string_view::npos ? numeric_escape(letter)
                                         : std::string{'\\', "\"\\nrt"[known]};
}

}  // namespace

void NTriplesWriter::node(std::string_view name) {
  if (is_blank(name)) {
    line_.append(name);
    return;
  }
  line_.push_back('<');
  append_escaped(line_, name, kEscapedInIri, numeric_escape);
  line_.push_back('>');
}

void NTriplesWriter::start(std::string_view subject, std::string_view predicate) {
  line_.clear();
  for (const std::string_view name : {subject, predicate}) {
    node(name);
    line_.push_back(' ');
  }
}

void NTriplesWriter::write(std::string_view subject, std::string_view predicate,
                           std::string_view object) {
  start(subject, predicate);
  node(object);
  file_.write(line_.append(" .\n"));
}

void NTriplesWriter::write(std::string_view subject, std::string_view predicate,
                           const Literal& object) {
  start(subject, predicate);
  line_.push_back('"');
  append_escaped(line_, object.text, kEscapedInLiteral, literal_escape);
  line_.push_back('"');
  if (!object.language.empty()) line_.append("@").append(object.language);
  if (!object.datatype.empty()) {
    line_.append("^^");
    node(object.datatype);
  }
  file_.write(line_.append(" .\n"));
}

}  // namespace sameish
