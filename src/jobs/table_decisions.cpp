#include "jobs/table_decisions.hpp"

#include <fmt/core.h>

#include "data/record_names.hpp"
#include "io/links/link_files.hpp"
#include "match/records/saved/packed_row.hpp"

namespace sameish::jobs {
namespace {

/// Names, each with its record.
struct RecordNames {
  data::NameTable names;
  std::vector<std::uint32_t> records;

  void add(const std::string& name, std::uint32_t record) {
    if (names.intern(name) == records.size()) records.push_back(record);
  }
  std::uint32_t find(std::string_view name) const {
    const std::uint32_t found = names.find(name);
    return found == kNone ? kNone : records[found];
  }
};

}  // namespace

void read_decisions(std::vector<Input> links, std::span<const GivenTable> tables,
                    matching::records::Batch& batch, Run& run) {
  if (links.empty()) return;
  const auto id_of = [&](std::uint32_t record) {
    return matching::records::id_in(batch.row_of(record));
  };
  RecordNames own;
  // By source, since a bare id that two sources have is the first one's at a link's first end.
  const auto& sources = batch.saved().head.sources;
  const auto by_source = group_by_row<std::uint32_t>(sources.size(), [&](auto add) {
    for (std::uint32_t record = 0; record < batch.size(); ++record)
      add(batch.source_of(record), record);
  });
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const std::uint32_t record : by_source.row(source))
      own.add(data::record_name(sources[source].file, id_of(record)), record);
  }
  RecordNames aliases;
  auto given = batch.given().begin();
  for (const GivenTable& table : tables) {
    const std::string file = std::filesystem::path(table.name).filename().string();
    for (std::size_t row = 0; row < table.table.rows.size(); ++row, ++given) {
      // In its own file, a row with no id goes by its number.
      const std::string id = table.has_ids ? std::string(id_of(*given)) : std::to_string(row + 1);
      aliases.add(data::record_name(file, id), *given);
      aliases.add(fmt::format("{}#{}", file, id), *given);
    }
  }

  const io::NodeSpellings spellings(own.names);
  std::vector<Pair> known;
  std::vector<Pair> rejected;
  for (Input& data : links) {
    const io::OpenInput input(std::move(data), run.reading());
    const io::NamedLinks read = io::read_links(input, run.reading(), &spellings);
    std::size_t lost = 0;
    std::string_view unknown;
    const auto record_of = [&](std::uint32_t node) {
      const std::uint32_t found = own.find(read.nodes[node]);
      const std::uint32_t record = found != kNone ? found : aliases.find(read.nodes[node]);
      if (record == kNone) unknown = read.nodes[node];
      return record;
    };
    const auto take = [&](const data::Link& link, std::vector<Pair>& pairs) {
      const std::uint32_t from = record_of(link.from);
      const std::uint32_t to = record_of(link.to);
      from == kNone || to == kNone ? void(++lost) : pairs.push_back(unordered_pair(from, to));
    };
    for (const data::Link& link : read.links)
      take(link, link.relation == Relation::same_as ? known : rejected);
    for (const data::Link& link : read.rejected) {
      if (link.relation == Relation::same_as) take(link, rejected);
    }
    const std::size_t all = read.links.size() + read.rejected.size();
    if (lost == all) {
      refuse(
          {input.name()},
          fmt::format("each of its links has a row that is neither saved nor given, such as '{}'",
                      unknown),
          "Name rows as matches.csv does, by their source and their id");
    }
    if (lost > 0) {
      run.warn(
          fmt::format("{}: left out {} of {} links that have a row which is neither saved nor "
                      "given, such as '{}'",
                      input.name(), lost, all, unknown));
    }
  }
  batch.decide(known, rejected);
}

}  // namespace sameish::jobs
