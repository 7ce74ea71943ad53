#include "io/rdf_reader.hpp"

#include <fmt/core.h>
#include <serd/serd.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/byte_stream.hpp"
#include "io/compression.hpp"
#include "io/rdf_file.hpp"

namespace sameish {

namespace fs = std::filesystem;

namespace {

std::vector<fs::path> rdf_files_below(const fs::path& folder, Reading& reading) {
  std::vector<fs::path> files;
  std::vector<fs::path> others;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      const bool is_rdf = rdf_format_named(format_extension(*entry)) || !reading.format.empty();
      (is_rdf ? files : others).push_back(*entry);
    }
  }
  if (files.empty()) {
    refuse({folder.string()}, "this folder holds no RDF file",
           "Name the files .nt, .nq, .ttl, .trig, .rdf or .owl, or give --format");
  }
  if (!others.empty()) {
    reading.warn(fmt::format("{}: passed over {} with no RDF extension, such as {}",
                             folder.string(), counted(others.size(), "file"),
                             std::ranges::min(others).filename().string()));
  }
  std::ranges::sort(files);
  return files;
}

std::string file_iri(const fs::path& path) {
  const std::string absolute = fs::absolute(path).lexically_normal().string();
  SerdNode node = serd_node_new_file_uri(reinterpret_cast<const std::uint8_t*>(absolute.c_str()),
                                         nullptr, nullptr, true);
  std::string iri(reinterpret_cast<const char*>(node.buf), node.n_bytes);
  serd_node_free(&node);
  return iri;
}

}  // namespace

void refuse_syntax(const RdfFile& file, std::size_t line, std::string_view cause) {
  const bool by_extension = rdf_format_named(format_extension(file.path)).has_value();
  std::string printable(trimmed(cause));
  std::ranges::replace_if(
      printable, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  refuse({display_name(file.path), line},
         fmt::format("not valid {}: {}", to_string(file.format), printable),
         fmt::format(
             "Correct it or, if the format is another, {}",
             by_extension ? "give the file that format's extension" : "name it with --format"));
}

std::vector<RdfFormat> read_rdf(const fs::path& path, Reading& reading, KnowledgeGraph& graph) {
  require_exists(path);
  const bool is_folder = path != "-" && fs::is_directory(path);
  std::vector<RdfFormat> formats;
  for (const fs::path& name : is_folder ? rdf_files_below(path, reading) : std::vector{path}) {
    const RdfFile file{name, rdf_format_of(name, reading.format), file_iri(name),
                       fmt::format("_:f{}_", reading.inputs.size() + 1)};
    (file.format == RdfFormat::rdf_xml ? parse_rdf_xml : parse_rdf_text)(file, reading, graph);
    if (reading.inputs.back().bytes == 0)
      reading.warn(fmt::format("{}: this file is empty", display_name(name)));
    formats.push_back(file.format);
  }
  return formats;
}

}  // namespace sameish
