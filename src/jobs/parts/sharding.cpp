#include "jobs/parts/sharding.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <deque>

#include "data/record_names.hpp"
#include "io/files/byte_stream.hpp"
#include "io/files/compression.hpp"
#include "io/links/link_files.hpp"
#include "io/links/review_key.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/record_table.hpp"
#include "io/tables/streamed_rows.hpp"
#include "jobs/parts/stored_rows.hpp"
#include "jobs/source_reading.hpp"
#include "match/records/partition/neighbours.hpp"

namespace sameish::jobs {
namespace {

/// Where no pilot can screen the pairs, a part takes twice the usual memory. A shard's keys take up
/// to three times what its rows would.
constexpr std::size_t kMemoryOverPart = 2;
constexpr std::size_t kMemoryOverShard = 5;
/// Larger parts are no faster, and with this bound all large machines give one result.
constexpr std::size_t kMostRowsOfPart = 1'000'000;
/// A fit on fewer says little of so many.
constexpr std::size_t kLeastRowsOfPart = 2000;
/// Of all sources, to plan the keys by.
constexpr std::size_t kMostSampledRows = 50'000;

/// Every id that these files may mean, and much else.
data::NameTable ids_in_links(std::span<const Input> links, io::Reading reading) {
  reading.warn = [](const std::string&) {};  // They are read again.
  data::NameTable ids;
  const auto add = [&](std::string_view spelling) {
    ids.intern(spelling);
    ids.intern(io::without_zero_fraction(spelling));
    if (spelling.starts_with('<') && spelling.ends_with('>'))
      ids.intern(spelling = spelling.substr(1, spelling.size() - 2));
    if (const std::size_t mark = spelling.find('#'); mark != spelling.npos) {
      ids.intern(spelling.substr(mark + 1));
      ids.intern(data::record_id(spelling));
    }
  };
  for (const Input& file : links) {
    const io::OpenInput input(file, reading);
    if (io::is_table(input, reading)) {
      io::TableReader table(input, reading);
      while (table.next() && !table.find({"subject_id"})) {
        for (const std::string& cell : table.cells()) {
          add(cell);
          if (const auto both = io::ids_in_review_key(cell)) std::ranges::for_each(*both, add);
        }
      }
      if (!table.find({"subject_id"})) continue;
    }
    const io::NamedLinks read = io::read_links(input, reading);
    for (std::uint32_t node = 0; node < read.nodes.size(); ++node) add(read.nodes[node]);
  }
  return ids;
}

/// Keeps the rows of least hash.
class RowSample {
 public:
  explicit RowSample(std::size_t most_memory, std::size_t most_rows)
      : most_memory_(most_memory), most_rows_(most_rows) {}

  void offer(std::uint64_t hash, StoredRow row, std::size_t memory) {
    if (hash > greatest_) return;
    row.append_to(kept_.emplace_back(Kept{hash, memory}).row);
    memory_ += memory;
    while (kept_.size() > 1 && (kept_.size() > most_rows_ || memory_ > most_memory_)) {
      greatest_ /= 2;
      std::erase_if(kept_, [&](const Kept& one) {
        if (one.hash > greatest_) memory_ -= one.memory;
        return one.hash > greatest_;
      });
    }
  }
  void append_to(std::string& rows) const {
    for (const Kept& one : kept_) rows += one.row;
  }

 private:
  struct Kept {
    std::uint64_t hash;
    std::size_t memory;
    std::string row{};
  };
  std::size_t most_memory_;
  std::size_t most_rows_;
  std::size_t memory_ = 0;
  std::uint64_t greatest_ = UINT64_MAX;
  std::vector<Kept> kept_;
};

/// The first rows that fill a column.
struct ColumnExamples {
  /// Enough to tell its kind, and to learn a little of a source that is this small.
  static constexpr std::size_t kMost = 100;
  std::vector<std::uint32_t> rows;
  std::size_t filled = 0;
};

class Sharder {
 public:
  Sharder(std::size_t memory, const std::filesystem::path& work, PartsPlan& plan, Run& run,
          data::NameTable named_ids)
      : memory_(memory), work_(work), plan_(plan), run_(run), named_ids_(std::move(named_ids)) {}

  void read_source(Input input) {
    const std::string name = io::display_name(io::path_of(input));
    require_given_once(io::path_of(input), plan_.options.inputs);
    const std::string file = file_of_source(input, plan_.options.inputs);
    const std::unique_ptr<io::RowSource> rows = io::stream_rows(std::move(input), run_.reading());
    const auto& source = plan_.sources.emplace_back(
        matching::records::SavedSource{name,
                                       file,
                                       rows->header(),
                                       io::find_id_column(*rows, plan_.options.inputs.id_columns),
                                       {}});
    plan_.has_decimal_commas.push_back(rows->has_decimal_commas() ? 1 : 0);
    const std::size_t sources = plan_.options.inputs.sources.size();
    RowSample sample(
        std::max(memory_ / kMemoryOverShard, memory_of_rows(kLeastRowsOfPart, 0, 0) * 8) / sources,
        std::max(kLeastRowsOfPart, kMostSampledRows / sources));
    examples_.resize(examples_.size() + source.header.size());
    while (rows->next()) add_row(*rows, source, sample);
    if (rows_ == plan_.rows()) io::refuse_no_records(name);
    end_shard();
    plan_.source_starts.push_back(rows_);
    sample.append_to(sharded_.sample);
  }

  ShardedRows finish() && {
    require_distinct_ids();
    plan_.rows_of_part = static_cast<std::uint32_t>(std::clamp(
        memory_ / kMemoryOverPart / (all_memory_ / rows_), kLeastRowsOfPart, kMostRowsOfPart));
    // In turns, since the first part may have room for only some.
    for (std::size_t turn = 0; turn < ColumnExamples::kMost; ++turn) {
      for (const auto& [rows, filled] : examples_) {
        if (turn < rows.size() &&
            filled < ColumnExamples::kMost * ceil_div(rows_, plan_.rows_of_part))
          sharded_.with_rare_columns.push_back(rows[turn]);
      }
    }
    std::vector<StoredRow> sampled = stored_rows_in(sharded_.sample);
    std::ranges::sort(sampled, {}, &StoredRow::number);
    sampled.erase(std::ranges::unique(sampled, {}, &StoredRow::number).begin(), sampled.end());
    std::string rising;
    for (const StoredRow row : sampled) row.append_to(rising);
    sharded_.sample = std::move(rising);
    return std::move(sharded_);
  }

 private:
  static std::uint64_t hash_of_name(const matching::records::SavedSource& source,
                                    std::string_view id) {
    const std::string name = data::record_name(source.file, id);
    return XXH3_64bits(name.data(), name.size());
  }

  void add_row(const io::RowSource& rows, const matching::records::SavedSource& source,
               RowSample& sample) {
    if (rows_ == kNone - 1) refuse("there are more than 2^32 rows", "Match fewer at a time");
    const std::string id = io::id_of_row(rows, source.id_column);
    StoredRow::start(rows_++, rows.place().line, bytes_);
    matching::records::pack_cell(id, bytes_);
    bool is_example = false;
    const std::span examples = std::span(examples_).last(source.header.size());
    for (std::size_t column = 0; column < examples.size(); ++column) {
      const std::string_view cell = rows.cell(column);
      matching::records::pack_cell(cell, bytes_);
      if (io::is_missing_text(cell) || ++examples[column].filled > ColumnExamples::kMost) continue;
      examples[column].rows.push_back(rows_ - 1);
      is_example = true;
    }
    const StoredRow row(bytes_);
    if (is_example) row.append_to(sharded_.sample);
    row.append_to(shard_);
    if (rows.number() <= 2 || (named_ids_.size() > 0 && named_ids_.find(id) != kNone))
      row.append_to(sharded_.named);
    name_hashes_.push_back(hash_of_name(source, id));

    const std::size_t memory = memory_of_rows(1, source.header.size(), row.cells().size());
    sample.offer(name_hashes_.back(), row, memory);
    all_memory_ += memory;
    shard_memory_ += memory;
    const std::size_t size = rows_ - plan_.shard_starts.back();
    if (size == matching::records::kMostRowsOfShard ||
        (shard_memory_ > memory_ / kMemoryOverShard && size >= kLeastRowsOfPart))
      end_shard();
  }

  void end_shard() {
    if (shard_.empty()) return;
    io::write_file(PartsFolder::shard_in(work_, plan_.shards()), shard_);
    plan_.shard_starts.push_back(rows_);
    sharded_.bytes += shard_.size();
    sharded_.digest = XXH3_64bits_withSeed(shard_.data(), shard_.size(), sharded_.digest);
    shard_.clear();
    shard_memory_ = 0;
  }

  /// Only where two hashes are equal are the rows read again.
  void require_distinct_ids() {
    std::ranges::sort(name_hashes_);
    std::vector<std::uint64_t> repeated;
    for (std::size_t at = 1; at < name_hashes_.size(); ++at) {
      if (name_hashes_[at] == name_hashes_[at - 1]) repeated.push_back(name_hashes_[at]);
    }
    data::NameTable names;
    for (std::size_t shard = 0; shard < plan_.shards() && !repeated.empty(); ++shard) {
      const auto& source = plan_.sources[plan_.source_of(plan_.shard_starts[shard])];
      const std::string bytes = io::file_bytes(PartsFolder::shard_in(work_, shard));
      for (const StoredRow row : stored_rows_in(bytes)) {
        if (!std::ranges::binary_search(repeated, hash_of_name(source, row.id()))) continue;
        const std::uint32_t before = names.size();
        if (names.intern(data::record_name(source.file, row.id())) < before)
          io::refuse_repeated_id({source.name, row.line()}, row.id());
      }
    }
  }

  std::size_t memory_;
  const std::filesystem::path& work_;
  PartsPlan& plan_;
  Run& run_;
  data::NameTable named_ids_;
  ShardedRows sharded_;
  std::vector<ColumnExamples> examples_;  ///< Of the columns of all sources so far.
  std::uint32_t rows_ = 0;
  std::deque<std::uint64_t> name_hashes_;  ///< It grows with no copy.
  std::size_t all_memory_ = 0;
  std::size_t shard_memory_ = 0;
  std::string shard_;
  std::string bytes_;  ///< Of the row at hand.
};

}  // namespace

ShardedRows shard_sources(MatchingData& data, std::size_t memory, const std::filesystem::path& work,
                          PartsPlan& plan, Run& run) {
  std::filesystem::create_directories(PartsFolder::shard_in(work, 0).parent_path());
  Sharder sharder(memory, work, plan, run, ids_in_links(data.links, run.reading()));
  for (Input& source : data.sources) sharder.read_source(std::move(source));
  return std::move(sharder).finish();
}

}  // namespace sameish::jobs
