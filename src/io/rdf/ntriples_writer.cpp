#include "io/rdf/ntriples_writer.hpp"

#include <fmt/core.h>

#include <memory>

#include "core/parallel.hpp"
#include "io/files/letter_scan.hpp"

namespace sameish::io {
namespace {

/// Appends `text`, with `escape` in place of each control character and each of `kEscaped`.
template <char... kEscaped, class Escape>
void append_escaped(std::string& line, std::string_view text, Escape escape) {
  const auto is_escaped = [](char letter) -> std::uint8_t {
    return ((static_cast<unsigned char>(letter) < ' ') | ... | (letter == kEscaped));
  };
  if (!has_any(text, is_escaped)) {
    line.append(text);
    return;
  }
  for (const char letter : text) {
    if (is_escaped(letter)) {
      line.append(escape(letter));
    } else {
      line.push_back(letter);
    }
  }
}

std::string numeric_escape(char letter) {
  return fmt::format("\\u{:04X}", static_cast<int>(letter));
}

std::string literal_escape(char letter) {
  const std::size_t known = std::string_view("\"\\\n\r\t").find(letter);
  return known == std::string_view::npos ? numeric_escape(letter)
                                         : std::string{'\\', "\"\\nrt"[known]};
}

void append_node(std::string& text, std::string_view name) {
  if (data::is_blank(name)) {
    text.append(name);
    return;
  }
  text.push_back('<');
  append_escaped<' ', '<', '>', '"', '{', '}', '|', '^', '`', '\\'>(text, name, numeric_escape);
  text.push_back('>');
}

void append_start(std::string& text, std::string_view subject, std::string_view predicate) {
  for (const std::string_view name : {subject, predicate}) {
    append_node(text, name);
    text.push_back(' ');
  }
}

void append_triple(std::string& text, std::string_view subject, std::string_view predicate,
                   std::string_view object) {
  append_start(text, subject, predicate);
  append_node(text, object);
  text.append(" .\n");
}

void append_triple(std::string& text, std::string_view subject, std::string_view predicate,
                   const data::Literal& object) {
  append_start(text, subject, predicate);
  text.push_back('"');
  append_escaped<'"', '\\', '\x7f'>(text, object.text, literal_escape);
  text.push_back('"');
  if (!object.language.empty()) text.append("@").append(object.language);
  if (!object.datatype.empty()) {
    text.append("^^");
    append_node(text, object.datatype);
  }
  text.append(" .\n");
}

/// Threads turn blocks of pairs into text, which is written in order.
template <class ObjectOf>
void write_pairs(OutputFile& file, const data::NameTable& names, data::NodeId predicate,
                 std::span<const Pair> pairs, const ObjectOf& object_of,
                 const OnProgress& progress) {
  constexpr std::size_t kBlock = 1024;
  const auto text_of = [&](std::span<const Pair> block) {
    // Looking all terms up first lets their cache misses overlap.
    std::vector<std::pair<std::string_view, decltype(object_of(0))>> terms(block.size());
    for (std::size_t i = 0; i < block.size(); ++i)
      terms[i] = {names[first_of(block[i])], object_of(second_of(block[i]))};
    std::string text;
    for (const auto& [subject, object] : terms)
      append_triple(text, subject, names[predicate], object);
    return text;
  };
  std::size_t done = 0;
  parallel_pipeline([&]() -> PipelineItem {
    if (done == pairs.size()) return {};
    progress(done, pairs.size());
    const auto block = pairs.subspan(done, std::min(kBlock, pairs.size() - done));
    done += block.size();
    const auto text = std::make_shared<std::string>();
    return {[&, block, text] { *text = text_of(block); }, [&, text] { file.write(*text); }};
  });
}

}  // namespace

void NTriplesWriter::write(std::string_view subject, std::string_view predicate,
                           std::string_view object) {
  line_.clear();
  append_triple(line_, subject, predicate, object);
  file_.write(line_);
}

void NTriplesWriter::write(std::string_view subject, std::string_view predicate,
                           const data::Literal& object) {
  line_.clear();
  append_triple(line_, subject, predicate, object);
  file_.write(line_);
}

void NTriplesWriter::write_edges(const data::KnowledgeGraph& graph, data::NodeId predicate,
                                 std::span<const Pair> pairs, const OnProgress& progress) {
  write_pairs(
      file_, graph.names, predicate, pairs, [&](data::NodeId node) { return graph.names[node]; },
      progress);
}

void NTriplesWriter::write_attributes(const data::KnowledgeGraph& graph, data::NodeId predicate,
                                      std::span<const Pair> pairs, const OnProgress& progress) {
  write_pairs(
      file_, graph.names, predicate, pairs,
      [&](std::uint32_t value) { return graph.literal(value); }, progress);
}

}  // namespace sameish::io
