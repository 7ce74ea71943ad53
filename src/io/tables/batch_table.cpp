#include "io/tables/batch_table.hpp"

#include <fmt/format.h>

#include "io/cells/cell_formats.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/like_names.hpp"
#include "io/tables/table_reader.hpp"

namespace sameish::io {
namespace {

void add_to_batch(std::string_view node, std::string_view batch, const Place& place,
                  data::Batches& batches) {
  if (node.empty() || is_missing(batch)) return;
  const std::uint32_t number = batches.nodes.intern(node);
  if (number == batches.labels.size()) batches.labels.push_back(batches.names.intern(batch));
  if (batches.names[batches.labels[number]] == batch) return;
  refuse(place,
         fmt::format("'{}' is in two batches, '{}' and '{}'", node,
                     batches.names[batches.labels[number]], batch),
         "Give each node one");
}

}  // namespace

data::Batches read_batches(const OpenInput& input, Reading& reading) {
  data::Batches batches{input.name(), {}, {}, {}};
  TableReader table(input, reading);
  const auto opening = table.opening_rows();
  bool more = table.next();
  // R leaves out the cell above the names.
  const std::size_t shift =
      opening.size() > 1 && opening[0].size() + 1 == opening[1].size() ? 1 : 0;
  const auto named = more ? table.find({"batch"}) : std::nullopt;
  const std::size_t id = table.find({"node", "id", "barcode", "cell"}).value_or(kNone);
  const bool has_id = id != kNone && shift == 0;
  if (!more || table.cells().size() + shift < 2 || (!named && table.cells().size() + shift > 2)) {
    refuse({batches.file}, "which column holds the batches is unclear",
           "Give two columns, node and batch, or call one column 'batch'");
  }
  const std::size_t batch = named ? *named + shift : (has_id && id == 1 ? 0 : 1);
  const std::size_t node = has_id ? id : (batch == 0 ? 1 : 0);
  if (named || has_id || shift > 0 || table.has_header()) more = table.next();
  for (std::string buffer; more; more = table.next())
    add_to_batch(node_in_cell(table.cell(node), buffer), table.cell(batch), table.place(), batches);
  warn_of_like_names(batches.names, "batches", batches.file, reading);
  return batches;
}

data::Batches read_obs_batches(std::span<const std::filesystem::path> files,
                               const std::string& column) {
  data::Batches batches{files.front().string(), {}, {}, {}};
  std::vector<std::string> choices;
  bool found = false;
  for (const std::filesystem::path& file : files) {
    const CellColumn obs = read_obs_column(file, column);
    found |= !obs.cells.empty();
    for (std::size_t i = 0; i < obs.cells.size(); ++i)
      add_to_batch(obs.cells[i], obs.values[i], {file.string()}, batches);
    choices.insert(choices.end(), obs.choices.begin(), obs.choices.end());
  }
  if (found) return batches;
  refuse({batches.file}, fmt::format("'{}' is no column of its obs, and no file", column),
         fmt::format("Give `batch` a table of node and batch{}{}",
                     choices.empty() ? "" : ", or one of ", fmt::join(choices, ", ")));
}

}  // namespace sameish::io
