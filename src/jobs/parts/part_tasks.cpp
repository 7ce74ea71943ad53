#include "jobs/parts/part_tasks.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/files/bucket_file.hpp"
#include "io/files/byte_stream.hpp"
#include "io/tables/cell_number.hpp"
#include "jobs/match_files.hpp"
#include "jobs/match_methods.hpp"
#include "jobs/match_results.hpp"
#include "jobs/match_summary.hpp"
#include "jobs/options/setting.hpp"
#include "jobs/parts/joined_files.hpp"
#include "jobs/parts/stored_rows.hpp"
#include "jobs/recency.hpp"
#include "jobs/wanted_files.hpp"
#include "match/records/partition/neighbours.hpp"
#include "match/records/saved/batch.hpp"

namespace sameish::jobs {
namespace {

class PartTask {
 public:
  PartTask(const PartsFolder& folder, const PartsPlan& plan, std::size_t number,
           std::filesystem::path output, Run& run)
      : folder_(folder), plan_(plan), number_(number), output_(std::move(output)), run_(run) {}

  /// Of a shard's rows, by the partition of each key.
  void write_keys() const {
    const std::uint32_t first_row = plan_.shard_starts[number_];
    const std::uint32_t source = plan_.source_of(first_row);
    const std::string bytes = io::file_bytes(folder_.shard(number_));
    SparseRows<matching::records::Cell> cells;
    for (const StoredRow row : stored_rows_in(bytes)) {
      unpack_cells(row.cells(), plan_.sources[source], cells.entries);
      cells.end_row();
    }
    io::write_buckets(output_,
                      postings_of_rows(plan_.keys, cells, source, first_row, plan_.shards()));
  }

  /// Of a partition's keys, by the shard of each voter.
  void write_votes() const {
    io::write_buckets(output_,
                      votes_in_blocks(gathered<matching::records::KeyPosting>(PartsStage::keys),
                                      plan_.source_starts, plan_.shard_starts));
  }

  /// Of a shard's rows, by their strength.
  void write_ties() const {
    io::write_buckets(output_, matching::records::ties_from_votes(
                                   gathered<matching::records::Vote>(PartsStage::votes),
                                   plan_.shard_starts[number_]));
  }

  /// A shard's rows, by their parts.
  void split_shard() const {
    const Labels parts =
        io::read_bucket<std::uint32_t>(std::array{folder_.parts_of_rows()}, number_);
    const std::string bytes = io::file_bytes(folder_.shard(number_));
    std::vector<std::string> of_parts(plan_.parts());
    for (const StoredRow row : stored_rows_in(bytes))
      row.append_to(of_parts[parts[row.number() - plan_.shard_starts[number_]]]);
    SparseRows<char> buckets;
    for (const std::string& own : of_parts) {
      buckets.entries.insert(buckets.entries.end(), own.begin(), own.end());
      buckets.end_row();
    }
    io::write_buckets(output_, buckets);
  }

  /// A result folder, as a run on the part alone would write it. The first part fits the model.
  void match_part() const {
    run_.claim(output_);
    const bool is_first = number_ == 0;
    MatchOptions options = plan_.options;
    options.keep_model = is_first;
    if (!is_first) options.write = stems_to_join(options);
    const auto outcome = std::make_shared<MatchOutcome>();
    matching::Task task = read_part();
    outcome->recency = recency_by(options.latest, task.tables);
    for (const auto& source : plan_.sources) outcome->source_names.push_back(source.name);

    CohortResult found = match_one_cohort(options, task, {}, run_);
    if (is_first) folder_.write_model(found.records->learned);
    found.records.reset();
    MatchResult& result = outcome->result = std::move(found.result);
    describe_nodes(task, result);
    keep_wanted_links(options, result.links);
    result.totals = totals_of(result);
    if (!options.limit_links) warn_of_large_group(result, run_);
    Json summary = match_summary(task, result, found.findings, options.method);
    summary["totals"] = listed_totals(result.totals);
    if (is_first && plan_.parts() > 1)
      run_.warn(note_on_first_part(task.targets.size(), plan_.rows()));

    outcome->take(std::move(task));
    std::vector<FileWriter> writers = match_files(outcome, options.top > 0);
    std::erase_if(writers, [](const FileWriter& file) { return file.name == kKnownFile; });
    Monitor unheard;
    if (const auto unwritten = leave_out_unwanted(options, writers, unheard); !unwritten.empty())
      summary["unwritten"] = unwritten;
    const auto page = [&](Monitor& monitor) {
      return report::match_page(outcome->entities, outcome->known.links, result, found.pictures,
                                Random(plan_.seed), monitor);
    };
    run_.draft(listed_options(plan_.options), summary, std::move(writers),
               is_wanted(options, kPageFile) ? page : PageMaker());
    run_.commit();
  }

 private:
  template <class Item>
  std::vector<Item> gathered(PartsStage earlier) const {
    return io::read_bucket<Item>(folder_.outputs(earlier, plan_.shards()), number_);
  }

  matching::Task read_part() const {
    const std::vector<char> bytes = gathered<char>(PartsStage::split);
    const std::vector<StoredRow> rows = stored_rows_in({bytes.data(), bytes.size()});
    matching::Task task = task_of_rows(plan_, rows, {}, run_);
    const auto target_of = [&](std::uint32_t row) {
      const auto found = std::ranges::lower_bound(rows, row, {}, &StoredRow::number);
      return found == rows.end() || found->number() != row
                 ? kNone
                 : static_cast<std::uint32_t>(found - rows.begin());
    };
    for (const auto& [all, own] :
         {std::pair(&plan_.known, &task.links), {&plan_.rejected, &task.rejected}}) {
      for (const auto& [from, to, relation] : *all) {
        if (target_of(from) != kNone && target_of(to) != kNone)
          own->push_back({target_of(from), target_of(to), relation});
      }
    }
    for (const std::uint32_t row : plan_.unmatched) {
      if (target_of(row) != kNone) task.exclusions.set_unmatched(task.targets[target_of(row)]);
    }
    task.exact_match = plan_.exact_match;
    for (std::size_t source = 0; source < plan_.sources.size(); ++source)
      task.whole_sizes.push_back(plan_.source_starts[source + 1] - plan_.source_starts[source]);
    if (number_ > 0)
      task.shared_model = std::make_shared<matching::records::Model>(folder_.read_model());
    return task;
  }

  const PartsFolder& folder_;
  const PartsPlan& plan_;
  std::size_t number_;
  std::filesystem::path output_;
  Run& run_;
};

}  // namespace

std::string request_for(PartsStage stage, std::size_t task) {
  return fmt::format("{} {}", kPartsStages[static_cast<std::size_t>(stage)], task);
}

void run_part_task(const PartsFolder& folder, std::string_view request, RunOptions options) {
  const std::size_t space = std::min(request.find(' '), request.size());
  const auto stage = static_cast<std::size_t>(
      std::ranges::find(kPartsStages, request.substr(0, space)) - kPartsStages.begin());
  const auto number = io::cell_count(trimmed(request.substr(space)));
  const PartsPlan plan = folder.read_plan();
  const bool of_part = stage + 1 == kPartsStages.size();
  if (stage == kPartsStages.size() || !number ||
      *number >= (of_part ? plan.parts() : plan.shards()))
    refuse(fmt::format("'{}' is no task of this job", request), "Pass each request on as it is");
  const std::filesystem::path output = folder.output(static_cast<PartsStage>(stage), *number);
  if (std::filesystem::exists(output)) return;
  options.seed = plan.seed;
  with_run("match", options, [&](Run& run) {
    constexpr std::array kWork{&PartTask::write_keys, &PartTask::write_votes, &PartTask::write_ties,
                               &PartTask::split_shard, &PartTask::match_part};
    (PartTask(folder, plan, *number, output, run).*kWork[stage])();
  });
  return_free_memory();
}

}  // namespace sameish::jobs

std::string sameish::score_part(std::string_view shared, std::string_view request,
                                std::size_t threads) {
  RunOptions options;
  options.threads = threads;
  jobs::run_part_task({shared}, request, options);
  return {};
}
