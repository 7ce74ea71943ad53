#include "data/record_table.hpp"

#include "core/error.hpp"
#include "core/labels.hpp"

namespace sameish::data {

void RecordTable::add_cell(std::string_view cell) {
  if (pages_.empty() || pages_.back().stops.size() > kCellsOfPage) {
    if (!pages_.empty()) pages_.back().text.shrink_to_fit();
    pages_.emplace_back().stops.reserve(kCellsOfPage + 1);
  }
  Page& page = pages_.back();
  if (page.text.append(cell).size() > kNone)
    refuse({file}, "some thousand cells of this table hold 4 GB", "Leave out its longest columns");
  page.stops.push_back(static_cast<std::uint32_t>(page.text.size()));
}

}  // namespace sameish::data
