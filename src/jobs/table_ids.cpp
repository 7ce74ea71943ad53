#include "jobs/table_ids.hpp"

#include <set>

#include "data/record_names.hpp"
#include "io/tables/cell_number.hpp"
#include "jobs/saved_ids.hpp"

namespace sameish::jobs {

std::string id_as_saved(std::string_view cell, const matching::records::SavedTables& saved,
                        std::uint32_t source) {
  return spelled_as_saved(data::record_id(data::record_name("", cell)),
                          [&](const std::string& id) { return saved.find(source, id) != kNone; });
}

std::vector<std::uint32_t> records_named(std::string_view spelling,
                                         const matching::records::SavedTables& saved) {
  if (spelling.starts_with('<') && spelling.ends_with('>') &&
      data::looks_like_iri(spelling.substr(1, spelling.size() - 2)))
    spelling = spelling.substr(1, spelling.size() - 2);
  std::vector<std::uint32_t> records;
  for (std::uint32_t source = 0; source < saved.head.sources.size(); ++source) {
    const matching::records::SavedSource& own = saved.head.sources[source];
    std::uint32_t record = saved.find(source, spelling);
    if (record == kNone && spelling.find('#') != spelling.npos) {
      for (const std::string& file : {own.file + '#', own.name + '#'}) {
        if (spelling.starts_with(file)) record = saved.find(source, spelling.substr(file.size()));
      }
      if (spelling.starts_with(data::record_name(own.file, "")))
        record = saved.find(source, data::record_id(spelling));
    }
    if (record != kNone) records.push_back(record);
  }
  return records;
}

bool holds_saved_ids(const data::RecordTable& table, std::size_t column,
                     const matching::records::SavedTables& saved, std::uint32_t source) {
  std::set<std::string> found;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    std::string id = id_as_saved(table.cell(row, column), saved, source);
    if (saved.find(source, id) != kNone && !found.insert(std::move(id)).second) return false;
  }
  return 2 * found.size() > table.rows.size();
}

bool holds_whole_numbers(const data::RecordTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (digits_of_id(table.cell(row, column)).empty()) return false;
  }
  return true;
}

bool counts_from_the_start(const data::RecordTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const auto number = io::cell_count(digits_of_id(table.cell(row, column)));
    if (!number || *number > table.rows.size()) return false;
  }
  return true;
}

}  // namespace sameish::jobs
