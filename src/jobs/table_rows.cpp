#include "jobs/table_rows.hpp"

#include <fmt/format.h>

#include "io/tables/headings.hpp"
#include "jobs/apply_kinds.hpp"
#include "jobs/batch_spelling.hpp"
#include "jobs/query_cells.hpp"
#include "jobs/table_columns.hpp"
#include "jobs/table_ids.hpp"
#include "match/records/saved/packed_row.hpp"
#include "match/records/saved/revisions.hpp"

namespace sameish::jobs {
namespace {

using matching::records::pack_cell;
using matching::records::RevisedRow;
using matching::records::SavedSource;
using matching::records::SavedTables;
using matching::records::take_cell;

std::uint32_t column_of_text(std::span<const std::string> header) {
  const auto found = std::ranges::find_if(header, stands_for_text);
  return found == header.end() ? kNone : static_cast<std::uint32_t>(found - header.begin());
}

/// A given table, lined up with the saved source that it joins.
class JoinedTable {
 public:
  JoinedTable(const io::OpenInput& input, const ApplyOptions& options, const SavedTables& saved,
              Run& run)
      : name_(input.name()),
        read_(io::read_plain_table(input, run.reading())),
        saved_(saved),
        run_(run),
        name_column_(only_searches(options) ? column_of_text(table_.header) : kNone),
        source_(saved.head.sources[table_.source = choose_source(name_, table_, options.source,
                                                                 saved, name_column_ != kNone)]),
        headings_(io::distinct_headings(source_.header)),
        columns_(columns_by_name(source_, table_.header)),
        ids_(table_.rows.size()),
        records_(ids_.size(), kNone) {
    const std::optional<std::size_t> id_place = source_.id_column;
    if (id_place) find_renamed_ids(*id_place);
    if (std::ranges::count(columns_, name_column_) > 0) name_column_ = kNone;
    warn_of_columns(only_searches(options));
    spell_as_saved(table_, saved_columns(), name_, run);
    if (id_place) find_ids(*id_place, input.in_memory());
    is_ordered_ = input.in_memory() && !has_ids_;
    if (!table_.id_column && read_.starts_unnamed && std::ranges::count(columns_, 0) == 0)
      table_.id_column = 0;
  }

  /// Finds the rows that have no id again if the model has had just these, and else returns them.
  NewNamelessRows recall_nameless(data::NamelessRows& nameless, std::size_t first_place) {
    NewNamelessRows rows;
    for (std::uint32_t row = 0; row < ids_.size(); ++row) {
      if (!ids_[row].empty() && !by_position_) continue;
      rows.places.push_back(row);
      rows.hashes.push_back(Digest().add_number(table_.source).add(cells_of(row)).value());
    }
    const std::vector<std::uint32_t> records = nameless.find(rows.hashes, saved_.size());
    for (std::size_t at = 0; at < records.size(); ++at) {
      saved_.sections.require(saved_.record(records[at]).source == table_.source,
                              "an earlier input has rows of another source");
      records_[rows.places[at]] = records[at];
      ids_[rows.places[at]] = matching::records::id_in(saved_.row(records[at]));
    }
    for (std::uint32_t& place : rows.places) place += first_place;
    return records.empty() ? rows : NewNamelessRows();
  }

  /// `taken` has the ids that were given so far for this source.
  void require_own_ids(data::NameTable& taken) const {
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      const std::uint32_t before = taken.size();
      if (ids_[row].empty() || taken.intern(ids_[row]) == before) continue;
      refuse({name_, read_.lines[row]},
             fmt::format("an earlier row has the id '{}' too", ids_[row]),
             "Give each row once. A later run may replace it");
    }
  }

  void add_to(GivenRows& all, bool may_replace) && {
    std::vector<std::string> cells(ids_.size());
    for (std::size_t row = 0; row < ids_.size(); ++row) cells[row] = cells_of(row, records_[row]);
    const std::vector<data::Revision> revisions = revisions_of(cells);
    require_no_reused_ids(revisions, may_replace);
    all.digest.add_number(table_.source);
    for (const std::string& heading : table_.header) all.digest.add(heading);
    std::uint64_t sum_of_rows = 0;  // A query gives the same rows in any order.
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      Digest own;
      for (std::size_t column = 0; column < table_.header.size(); ++column)
        own.add(table_.cell(row, column));
      sum_of_rows += own.add_number(is_ordered_ ? row : 0).value();
      all.revisions.add(revisions[row]);
      std::string packed;
      pack_cell(ids_[row], packed);
      all.rows.push_back(
          {table_.source, packed + cells[row], revisions[row] == data::Revision::reused_id});
    }
    all.digest.add_number(sum_of_rows);
    all.tables.push_back(
        {name_, with_kept_cells(cells), select(source_.columns, lacking_), has_ids_});
  }

  void add_queries(GivenRows& all) const {
    for (std::size_t row = 0; row < ids_.size(); ++row)
      all.queries.push_back({cells_of(row), name_column_ == kNone
                                                ? ""
                                                : io::value_of_cell(table_, row, name_column_)});
  }

  std::uint32_t source() const { return table_.source; }

 private:
  /// Packed, in the source's columns. Where the table lacks one, a saved `record` keeps its cell.
  std::string cells_of(std::size_t row, std::uint32_t record = kNone) const {
    std::string_view before =
        record == kNone ? "" : matching::records::cells_in(saved_.row(record));
    std::string packed;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      const std::string_view kept = take_cell(before);
      const bool keeps = columns_[at] == kNone || (record != kNone && at == source_.id_column);
      pack_cell(keeps ? std::string(kept) : io::value_of_cell(table_, row, columns_[at]), packed);
    }
    return packed;
  }

  /// Those that the table joins, but for the ids.
  std::vector<SavedColumn> saved_columns() const {
    std::vector<std::string_view> rests;
    for (const std::uint32_t record : spread_records(saved_, table_.source, kCellsOfSample))
      rests.push_back(matching::records::cells_in(saved_.row(record)));
    std::vector<SavedColumn> joined;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      std::vector<std::string_view> sample(rests.size());
      std::ranges::transform(rests, sample.begin(), take_cell);
      if (columns_[at] == kNone || source_.columns[at] == kNone || at == source_.id_column)
        continue;
      joined.push_back(
          {columns_[at], saved_.head.model.schema.columns[source_.columns[at]], std::move(sample)});
    }
    return joined;
  }

  /// The ids may have another heading, as a named index has once it is a column again.
  void find_renamed_ids(std::size_t id_place) {
    for (std::uint32_t column = read_.starts_unnamed ? 1 : 0;
         column < table_.header.size() && columns_[id_place] == kNone; ++column) {
      if (std::ranges::count(columns_, column) == 0 &&
          holds_saved_ids(table_, column, saved_, table_.source))
        columns_[id_place] = column;
    }
  }

  void find_ids(std::size_t id_place, bool in_memory) {
    std::uint32_t& column = columns_[id_place];
    const bool by_index = read_.starts_unnamed && (column == 0 || column == kNone);
    // A fit in Python calls a frame's index "id", and that starts at 0.
    const bool was_index = column == 0 || (in_memory && headings_[id_place] == "id" &&
                                           saved_.find(table_.source, "0") != kNone);
    if (by_index) column = 0;
    if (column == kNone) return;
    table_.id_column = column;
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      ids_[row] = id_as_saved(table_.cell(row, column), saved_, table_.source);
      if (!ids_[row].empty()) records_[row] = saved_.find(table_.source, ids_[row]);
    }
    by_position_ = by_index && holds_whole_numbers(table_, 0);
    has_ids_ = !by_position_ || (was_index && may_keep_positions());
    if (by_position_) column = kNone;
    if (has_ids_) return;
    std::ranges::fill(ids_, "");
    std::ranges::fill(records_, kNone);
  }

  /// A position is no identity, so it names a row only where that replaces nothing.
  bool may_keep_positions() const {
    const bool starts_again = counts_from_the_start(table_, 0);
    if (starts_again && std::ranges::count(ids_, "0") > 0) return false;
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      const std::uint32_t record = records_[row];
      if (record == kNone ||
          cells_of(row, record) == matching::records::cells_in(saved_.row(record)))
        continue;
      if (starts_again) return false;
      run_.warn(fmt::format(
          "{}: its index has no name, so it is taken for row numbers, and its rows are new. If it "
          "holds ids, call it '{}'",
          name_, headings_[source_.id_column.value_or(0)]));
      return false;
    }
    return true;
  }

  std::vector<data::Revision> revisions_of(std::span<const std::string> cells) const {
    std::vector<RevisedRow> revised;
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (records_[row] != kNone) revised.push_back({records_[row], cells[row]});
    }
    const std::vector<data::Revision> found = compare_with_saved(saved_, table_.source, revised);
    std::vector<data::Revision> revisions(cells.size());
    for (std::size_t row = 0, next = 0; row < cells.size(); ++row) {
      if (records_[row] != kNone) revisions[row] = found[next++];
    }
    return revisions;
  }

  /// The cells that a row keeps say nothing of whose the others are, so those are judged alone. But
  /// an update of one column has nothing else to be known by, and is trusted unless its ids are row
  /// numbers.
  std::vector<data::Revision> by_given_cells(std::vector<data::Revision> revisions) const {
    const auto evidence = std::ssize(source_.columns) - std::ranges::count(source_.columns, kNone);
    if (lacking_.empty() || (evidence - std::ssize(lacking_) == 1 &&
                             !counts_from_the_start(table_, table_.id_column.value_or(0))))
      return revisions;
    std::vector<std::string> cells(ids_.size());
    for (std::size_t row = 0; row < ids_.size(); ++row) cells[row] = cells_of(row);
    const std::vector<data::Revision> alone = revisions_of(cells);
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      if (alone[row] == data::Revision::reused_id) revisions[row] = alone[row];
    }
    return revisions;
  }

  void require_no_reused_ids(const std::vector<data::Revision>& of_whole_rows, bool may_replace) {
    if (may_replace) return;
    const std::vector<data::Revision> revisions = by_given_cells(of_whole_rows);
    const auto first = std::ranges::find(revisions, data::Revision::reused_id);
    if (first == revisions.end()) return;
    const auto row = static_cast<std::size_t>(first - revisions.begin());
    std::string remedies = "If they are new, give them ids of their own or leave out their ids. ";
    if (saved_.head.sources.size() > 1) remedies += "If they are another source's, give --as. ";
    if (!lacking_.empty()) remedies += "If they are updates, add the columns that the file lacks. ";
    object_to_reused_ids({name_, read_.lines[row]}, revisions, ids_[row], source_.name, remedies,
                         run_);
  }

  /// So that the result shows a row as the model now has it.
  data::RecordTable with_kept_cells(std::span<const std::string> cells) {
    if (lacking_.empty() || std::ranges::count(records_, kNone) == std::ssize(records_))
      return std::move(table_);
    data::RecordTable whole;
    whole.source = table_.source;
    whole.header = table_.header;
    whole.rows = table_.rows;
    whole.id_column = table_.id_column;
    whole.has_decimal_commas = table_.has_decimal_commas;
    for (const std::uint32_t at : lacking_) whole.header.push_back(headings_[at]);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      for (std::size_t column = 0; column < table_.header.size(); ++column)
        whole.add_cell(table_.cell(row, column));
      std::string_view rest = cells[row];
      for (std::uint32_t at = 0; at < columns_.size(); ++at) {
        const std::string_view cell = take_cell(rest);
        if (std::ranges::binary_search(lacking_, at)) whole.add_cell(cell);
      }
    }
    return whole;
  }

  /// A query may lack any column.
  void warn_of_columns(bool are_queries) {
    for (std::uint32_t at = 0; at < columns_.size(); ++at) {
      if (columns_[at] == kNone && source_.columns[at] != kNone && at != source_.id_column)
        lacking_.push_back(at);
    }
    std::vector<std::string> added;
    for (std::uint32_t column = read_.starts_unnamed ? 1 : 0; column < table_.header.size();
         ++column) {
      if (std::ranges::count(columns_, column) == 0 && column != name_column_)
        added.emplace_back(table_.header[column]);
    }
    if (!lacking_.empty() && !are_queries) {
      run_.warn(
          fmt::format("{}: it lacks the {} of {}, so new rows are matched without, and saved ones "
                      "keep their cells",
                      name_, io::listed("column", select(headings_, lacking_)), source_.name));
    }
    if (!added.empty()) {
      run_.warn(fmt::format("{}: the {} {} new to {}, and so neither compared nor saved", name_,
                            io::listed("column", added), added.size() > 1 ? "are" : "is",
                            source_.name));
    }
  }

  std::string name_;
  io::PlainTable read_;
  data::RecordTable& table_ = read_.table;
  const SavedTables& saved_;
  Run& run_;
  std::uint32_t
      name_column_;  ///< Of queries' texts, where the source has no such column; or kNone.
  const SavedSource& source_;
  std::vector<std::string> headings_;   ///< The source's.
  std::vector<std::uint32_t> columns_;  ///< Of each heading: the table's column, or kNone.
  std::vector<std::uint32_t> lacking_;  ///< The headings that are evidence, and have no column.
  std::vector<std::string> ids_;        ///< Of each row. Empty for one that has none.
  std::vector<std::uint32_t> records_;  ///< Of each row: its saved self, or kNone.
  bool has_ids_ = false;
  bool by_position_ = false;  ///< Whether an index of row numbers stands in the place of ids.
  bool is_ordered_ = false;   ///< Whether the caller knows the rows of the result by their order.
};

/// Names the rows that have no id, once all the others are known.
void make_up_ids(const SavedTables& saved, std::span<const data::NameTable> taken,
                 GivenRows& given) {
  for (auto& [number, packed, reuses_id, of_query] : given.rows) {
    if (!matching::records::id_in(packed).empty()) continue;
    SavedSource& source = given.sources[number];
    std::string id;
    // Where the source has ids, a plain number might be that of a row to come.
    do {
      id = fmt::format("{}{}", source.id_column ? "new-" : "", ++source.unnamed_rows);
    } while (saved.find(number, id) != kNone || taken[number].find(id) != kNone);
    std::string named;
    pack_cell(id, named);
    packed = named.append(matching::records::cells_in(packed));
  }
}

}  // namespace

GivenRows read_given_rows(std::vector<Input> inputs, const ApplyOptions& options,
                          const SavedTables& saved, data::NamelessRows& nameless, Run& run) {
  GivenRows given{{}, {}, saved.head.sources};
  std::vector<data::NameTable> taken(given.sources.size());
  for (Input& data : inputs) {
    const io::OpenInput input(std::move(data), run.reading());
    if (!io::is_table(input, run.reading()))
      refuse({input.name()}, "this is no table, and the model is one of tables",
             "Give the new rows as CSV or TSV");
    JoinedTable table(input, options, saved, run);
    given.nameless.push_back(table.recall_nameless(nameless, given.rows.size()));
    table.require_own_ids(taken[table.source()]);
    if (options.top > 0) table.add_queries(given);
    std::move(table).add_to(given, options.replace);
  }
  make_up_ids(saved, taken, given);
  return given;
}

}  // namespace sameish::jobs
