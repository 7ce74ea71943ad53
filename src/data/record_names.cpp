#include "data/record_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/strings.hpp"

namespace sameish::data {
namespace {

constexpr std::string_view kScheme = "file:";

bool is_record(std::string_view name) {
  return name.starts_with(kScheme) && name.find('/') == name.npos && name.find('#') != name.npos;
}

}  // namespace

bool looks_like_iri(std::string_view text) {
  return (text.find("://") != text.npos || text.starts_with("urn:")) &&
         text.find_first_of(" \t<>\"") == text.npos;
}

std::string record_name(std::string_view file, std::string_view id) {
  if (id.starts_with('<') && id.ends_with('>') && looks_like_iri(id.substr(1, id.size() - 2)))
    id = id.substr(1, id.size() - 2);
  if (looks_like_iri(id)) return std::string(id);
  return std::string(kScheme).append(percent_encoded(file)).append("#").append(percent_encoded(id));
}

std::string column_name(std::string_view file, std::string_view column) {
  if (looks_like_iri(column)) return std::string(column);
  return fmt::format("{}{}/column#{}", kScheme, percent_encoded(file), percent_encoded(column));
}

std::string record_id(std::string_view name) {
  return is_record(name) ? percent_decoded(name.substr(name.find('#') + 1)) : std::string(name);
}

RecordFinder::RecordFinder(const NameTable& names) : names_(names) {
  std::string_view last;
  for (std::uint32_t node = 0; node < names.size(); ++node) {
    const std::string_view name = names[node];
    if (!is_record(name)) continue;
    const std::string_view file = name.substr(kScheme.size(), name.find('#') - kScheme.size());
    if (std::exchange(last, file) != file && std::ranges::count(files_, percent_decoded(file)) == 0)
      files_.push_back(percent_decoded(file));
  }
}

std::vector<std::uint32_t> RecordFinder::find(std::string_view spelling) const {
  if (spelling.starts_with('<') && spelling.ends_with('>') && spelling.find(':') != spelling.npos)
    spelling = spelling.substr(1, spelling.size() - 2);
  if (const std::uint32_t node = names_.find(spelling); node != kNone) return {node};
  std::vector<std::uint32_t> nodes;
  for (const std::string& file : files_) {
    const bool names_file = spelling.starts_with(file + '#');
    nodes.push_back(
        names_.find(record_name(file, spelling.substr(names_file ? file.size() + 1 : 0))));
  }
  std::erase(nodes, kNone);
  return nodes;
}

std::uint32_t RecordFinder::find_end(std::string_view spelling, std::size_t end,
                                     const Place& place) const {
  const std::vector<std::uint32_t> nodes = find(spelling);
  if (nodes.size() < 2) return nodes.empty() ? kNone : nodes.front();
  if (files_.size() == 2) return nodes[end];
  refuse(place, fmt::format("several sources have the id '{}'", spelling),
         fmt::format("Put the file before it, as in {}#{}", files_.front(), spelling));
}

}  // namespace sameish::data
