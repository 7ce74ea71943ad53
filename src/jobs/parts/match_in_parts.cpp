#include "jobs/parts/match_in_parts.hpp"

#include <fmt/core.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "core/digest.hpp"
#include "io/files/bucket_file.hpp"
#include "io/tables/streamed_rows.hpp"
#include "jobs/cohort_results.hpp"
#include "jobs/match_checks.hpp"
#include "jobs/match_files.hpp"
#include "jobs/match_results.hpp"
#include "jobs/options/setting.hpp"
#include "jobs/parts/joined_files.hpp"
#include "jobs/parts/part_tasks.hpp"
#include "jobs/parts/sharding.hpp"
#include "jobs/parts/stored_rows.hpp"
#include "jobs/recency.hpp"
#include "jobs/table_model.hpp"
#include "jobs/wanted_files.hpp"
#include "match/decide/problem.hpp"
#include "match/entities/record_input.hpp"
#include "match/records/partition/grouping.hpp"
#include "sameish/error.hpp"

namespace sameish::jobs {
namespace {

/// For each byte of a table's text, as `memory_of_rows` has it for rows of usual length.
constexpr std::size_t kMemoryOfByte = 18;
/// What a Dask worker is taken to have.
constexpr std::size_t kMemoryOfWorker = std::size_t{2} << 30;
/// At the peak, which is of the keys and the votes, or else of the files of the parts and the
/// whole.
constexpr std::size_t kShuffledBytesOfRow = 1400;
constexpr std::size_t kWrittenBytesOfByte = 9;

/// The first option that needs all rows at once. Empty if there is none.
std::string_view option_against_parts(const MatchingData& data, const MatchOptions& options) {
  for (const auto& [flag, is_given] :
       {std::pair("--save-model", options.keep_model || !options.save_model.empty()),
        {"--previous", !options.previous.empty()},
        {"--only", data.only.has_value()},
        {"--targets", data.targets.has_value()},
        {"--class", !options.inputs.classes.empty()},
        {"--with", !data.with.empty()},
        {"--triples", options.inputs.triples},
        {"--encoder", !options.encoder.empty()},
        {"--cluster-by", !options.cluster_by.empty()},
        {"--without values", std::ranges::count(options.without, "values") > 0},
        {"--method rgcn", options.method == MatchMethod::rgcn}}) {
    if (is_given) return flag;
  }
  return {};
}

class RunInParts {
 public:
  RunInParts(const MatchOptions& options, Run& run)
      : options_(options),
        run_(run),
        work_(std::filesystem::absolute(run.folder()->work_folder()) / "parts"),
        plan_{options, run.options().seed} {}

  MatchResult match(MatchingData data, std::size_t memory) && {
    try {
      run_.timed("read", [&] { make_plan(std::move(data), memory); });
    } catch (const InputError&) {
      // Bad input leaves no copy of the rows behind, unless a stopped run has work there.
      std::filesystem::remove_all(PartsFolder::shard_in(work_, 0).parent_path());
      std::error_code has_work;
      std::filesystem::remove(work_, has_work);
      throw;
    }
    return_free_memory();
    const Labels parts = run_.timed("block", [&] { return divide_rows(); });
    return_free_memory();
    run_.timed("link", [&] {
      run_stage(PartsStage::split, plan_.shards());
      run_stage(PartsStage::match, 1);
      run_stage(PartsStage::match, plan_.parts());
    });
    MatchResult result;
    result.parts = plan_.parts();
    result.known_links = plan_.known.size();
    plan_.options.threshold = result.threshold = options_.threshold.value_or(kUsualThreshold);
    Json findings =
        run_.timed("write", [&] { return join_parts(folder_, plan_, parts, result, run_); });
    if (known_file_ && is_wanted(options_, kKnownFile)) {
      io::write_file(run_.folder()->add(kKnownFile), *known_file_);
    } else if (known_file_) {
      findings["unwritten"].push_back(kKnownFile);
    }
    result.summary_json = run_.finish(listed_options(plan_.options), findings);
    result.files = files_in_folder(options_.output, run_.folder()->files(), result.summary_json);
    return result;
  }

 private:
  void make_plan(MatchingData data, std::size_t memory) {
    const ShardedRows rows = shard_sources(data, memory, work_, plan_, run_);
    wanted_ = rows.with_rare_columns;
    read_decisions(stored_rows_in(rows.named), std::move(data.links));
    const matching::Task sample = task_of_rows(plan_, stored_rows_in(rows.sample), {}, run_);
    checked_recency_by(options_.latest, sample.tables, run_);
    const auto [records, guidance] = record_input(sample, sample.targets, options_.duplicates);
    plan_.keys = plan_keys(records, guidance);
    for (const data::RecordTable& table : sample.tables)
      plan_.sources[table.source].columns = schema_columns_of(table, plan_.keys.schema);

    const Json identity{version(),          listed_options(options_), plan_.seed, run_.inputs(),
                        plan_.shard_starts, plan_.rows_of_part,       rows.digest};
    folder_.path = work_ / fmt::format("{:016x}", Digest().add(Json::to_cbor(identity)).value());
    for (const auto& entry : std::filesystem::directory_iterator(work_)) {
      if (entry.path() != folder_.path && entry.path() != folder_.shard(0).parent_path())
        std::filesystem::remove_all(entry);
    }
    if (!std::filesystem::exists(folder_.path)) require_disk(rows.bytes);
    std::filesystem::create_directory(folder_.path);
    folder_.write_plan(plan_);
  }

  /// `rows` are all that the files may name.
  void read_decisions(std::span<const StoredRow> rows, std::vector<Input> links) {
    const auto outcome = std::make_shared<MatchOutcome>();
    matching::Task task = task_of_rows(plan_, rows, std::move(links), run_);
    check_options_against(task, options_);
    if (matching::learns_relations(task)) {
      refuse("these tables are matched in parts, which learn no relation but sameAs",
             "Leave the other relations out of --links, or allow more with --memory");
    }
    for (const auto& [own, all] :
         {std::pair(&task.links, &plan_.known), {&task.rejected, &plan_.rejected}}) {
      for (const auto& [from, to, relation] : *own)
        all->push_back({rows[from].number(), rows[to].number(), relation});
    }
    for (std::size_t target = 0; target < rows.size(); ++target) {
      if (task.exclusions.is_unmatched(task.targets[target]))
        plan_.unmatched.push_back(rows[target].number());
    }
    plan_.exact_match = task.exact_match;
    describe_nodes(task, outcome->result);
    outcome->take(std::move(task));
    for (const FileWriter& file : match_files(outcome, false)) {
      if (file.name == kKnownFile) file.write(io::Destination(known_file_.emplace()));
    }
  }

  void require_disk(std::size_t bytes_of_rows) const {
    const std::size_t needed =
        std::max(kShuffledBytesOfRow * plan_.rows(), kWrittenBytesOfByte * bytes_of_rows);
    const std::size_t free = std::filesystem::space(work_).available;
    if (needed <= free) return;
    refuse({options_.output.string()},
           fmt::format("matching {} in parts needs about {} of disk here, and only {} is free",
                       counted(plan_.rows(), "row"), byte_size(needed), byte_size(free)),
           "Make room, or put --output on another disk");
  }

  std::vector<std::string> open_requests(PartsStage stage, std::size_t tasks) const {
    std::vector<std::string> requests;
    for (std::size_t task = 0; task < tasks; ++task) {
      if (!std::filesystem::exists(folder_.output(stage, task)))
        requests.push_back(request_for(stage, task));
    }
    return requests;
  }

  void run_stage(PartsStage stage, std::size_t tasks) {
    const std::vector<std::string> requests = open_requests(stage, tasks);
    const OnProgress progress =
        run_.progress(std::string(kPartsStages[static_cast<std::size_t>(stage)]));
    std::size_t done = tasks - requests.size();
    progress(done, tasks);
    if (options_.score_elsewhere) {
      if (!requests.empty()) options_.score_elsewhere(folder_.path.string(), requests);
      if (open_requests(stage, tasks).empty()) return;
      refuse({folder_.path.string()}, "the workers did not leave their files here",
             "Put --output in a folder that all workers share, and run every request");
    }
    RunOptions own;
    own.threads = run_.options().threads;
    own.on_progress = [&](const Progress& /*of_task*/) {
      progress(done, tasks);
      return true;
    };
    for (const std::string& request : requests) {
      run_part_task(folder_, request, own);
      progress(++done, tasks);
    }
  }

  /// Runs what is still open of the three stages. Each frees the disk of the one before.
  void find_ties() {
    constexpr std::array kStages{PartsStage::keys, PartsStage::votes, PartsStage::ties};
    std::size_t first = kStages.size();
    while (first > 0 && !open_requests(kStages[first - 1], plan_.shards()).empty()) --first;
    for (std::size_t at = first; at < kStages.size(); ++at) {
      run_stage(kStages[at], plan_.shards());
      if (at == 0) continue;
      for (const auto& file : folder_.outputs(kStages[at - 1], plan_.shards()))
        std::filesystem::remove(file);
    }
  }

  Labels divide_rows() {
    matching::records::RowGroups groups(plan_.rows(), plan_.rows_of_part);
    std::vector<Pair> decided;
    for (const auto* links : {&plan_.known, &plan_.rejected}) {
      for (const data::Link& link : *links) decided.push_back(make_pair_key(link.from, link.to));
    }
    if (groups.join(std::span(decided).first(plan_.known.size()), 0) > 0) {
      std::filesystem::remove_all(work_);
      refuse("the known links join more rows than one part has room for",
             "Allow more with --memory");
    }
    // Two rows in different parts stay apart, so a rejected pair need not fit.
    groups.join(std::span(decided).subspan(plan_.known.size()),
                matching::records::kLastFirmTie + 1);
    std::size_t parted = 0;
    if (plan_.parts() > 1) find_ties();
    const OnProgress progress = run_.progress("divide");
    for (matching::records::Tie tie = 0; tie < matching::records::kTies && plan_.parts() > 1;
         ++tie) {
      progress(tie, matching::records::kTies);
      for (const auto& file : folder_.outputs(PartsStage::ties, plan_.shards())) {
        const std::size_t left = groups.join(io::read_bucket<Pair>({&file, 1}, tie), tie);
        parted += tie <= matching::records::kLastLikelyTie ? left : 0;
      }
    }
    if (parted > 0) {
      run_.warn(fmt::format(
          "some rows are much like too many others for one part, so {} of them may not be "
          "compared. More --memory makes larger parts",
          counted(parted, "likely pair")));
    }
    Random random(plan_.seed);
    random.shuffle(decided);
    std::ranges::transform(decided, std::back_inserter(wanted_), first_of);
    SparseRows<std::uint32_t> parts{{plan_.shard_starts.begin(), plan_.shard_starts.end()},
                                    std::move(groups).parts(wanted_, random)};
    io::write_buckets(folder_.parts_of_rows(), parts);
    return std::move(parts.entries);
  }

  const MatchOptions& options_;
  Run& run_;
  std::filesystem::path work_;
  PartsPlan plan_;
  PartsFolder folder_;
  std::vector<std::uint32_t> wanted_;  ///< The rows that the model should be fitted on.
  std::optional<std::string> known_file_;
};

}  // namespace

void connect_to_scheduler(MatchOptions& options, const Run& run) {
  if (options.scheduler.empty()) return;
  if (!run.options().connect) {
    refuse("--scheduler needs Dask, which only the Python package reaches",
           "Run pip install 'sameish[dask]', and then python -m sameish");
  }
  options.score_elsewhere = run.options().connect(options.scheduler);
}

std::optional<std::size_t> memory_for_parts(const MatchingData& data, const MatchOptions& options,
                                            Run& run) {
  const std::size_t available = available_memory_bytes();
  const bool is_spread = options.score_elsewhere && !options.output.empty();
  // A power of two, so that a stopped run meets the same parts again.
  const std::size_t memory = options.memory > 0 ? options.memory
                             : is_spread        ? kMemoryOfWorker
                                                : std::bit_floor(available);
  std::size_t needed = 0;
  bool has_pipe = false;
  for (const Input& source : data.sources) {
    const std::optional<std::size_t> bytes = io::bytes_of_table(source, run.reading());
    if (!bytes) return std::nullopt;
    needed += kMemoryOfByte * *bytes;
    has_pipe = has_pipe || *bytes == 0;
  }
  // A limit that is given must hold for a pipe of any length, and where no pilot screens the pairs.
  const bool is_limited = options.memory > 0 || is_spread;
  if (is_limited ? !has_pipe && 2 * needed <= memory : needed <= available) return std::nullopt;
  const std::string_view against = option_against_parts(data, options);
  if (against.empty() && !options.output.empty()) return memory;
  if (options.memory == 0 || needed <= memory) return std::nullopt;
  const std::string cause = fmt::format(
      "these tables need about {}, which is more than --memory allows", byte_size(needed));
  if (against.empty()) refuse(cause, "Give --output, where they can be matched in parts");
  refuse(fmt::format("{}, and {} needs all rows at once", cause, against),
         "Leave that out, or allow more");
}

MatchResult match_in_parts(MatchingData data, const MatchOptions& options, std::size_t memory,
                           Run& run) {
  return RunInParts(options, run).match(std::move(data), memory);
}

}  // namespace sameish::jobs
