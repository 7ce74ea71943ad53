// For fit_parts.py: divides the rows of some tables again and again, with given constants.
//
//   bench_record_parts TABLE...
//
// Each trial gives the share of the links of a run in memory that stay inside a part.
#include "constant_trials.hpp"
#include "match/records/matcher.hpp"
#include "match/records/partition/grouping.hpp"

namespace sameish::matching::records {
namespace {

constexpr std::uint32_t kParts = 8;

bench::Constants constants_of(TieTuning& tuning) {
  return {{"bits_by_chance", &tuning.bits_by_chance},
          {"vote_of_key", &tuning.vote_of_key},
          {"share_inside", &tuning.share_inside},
          {"lead_of_best", &tuning.lead_of_best},
          {"least_firm", &tuning.least_firm},
          {"least_tied", &tuning.least_tied},
          {"most_ties", &tuning.most_ties}};
}

/// Each source is one shard, and there is one partition.
class Division {
 public:
  Division(const RecordInput& input, const TieTuning& tuning) : tuning_(tuning) {
    const Records& records = input.records;
    const KeyPlan plan = plan_keys(records, input.guidance);
    const SparseRows<std::uint32_t> sources = members_by_label(records.sources);
    for (std::uint32_t source = 0; source < sources.rows(); ++source) {
      SparseRows<Cell> cells;
      for (const std::uint32_t row : sources.row(source)) {
        std::ranges::copy(records.cells.row(row), std::back_inserter(cells.entries));
        cells.end_row();
      }
      std::ranges::copy(postings_of_rows(plan, cells, source, starts_.back(), 1).entries,
                        std::back_inserter(postings_));
      starts_.push_back(static_cast<std::uint32_t>(sources.offsets[source + 1]));
    }
    const Dataset dataset(records, plan.schema, input.guidance);
    const Model model = fit(dataset);
    links_ = apply(Scorer(dataset, model), {.only = {}, .review = 0}).links;
  }

  nlohmann::json operator()() const {
    const SparseRows<Vote> votes = votes_in_blocks(postings_, starts_, starts_, tuning_);
    std::vector<SparseRows<Pair>> ties;
    for (std::size_t shard = 0; shard < votes.rows(); ++shard) {
      const auto own = votes.row(shard);
      ties.push_back(ties_from_votes({own.begin(), own.end()}, starts_[shard], tuning_));
    }
    RowGroups groups(starts_.back(), starts_.back() / kParts + 1);
    for (Tie tie = 0; tie < kTies; ++tie) {
      for (const SparseRows<Pair>& own : ties) groups.join(own.row(tie), tie);
    }
    const Labels parts = std::move(groups).parts({}, Random(0));
    const auto kept = std::ranges::count_if(
        links_, [&](const JoinedPair& link) { return parts[link.a] == parts[link.b]; });
    return static_cast<double>(kept + 1) / static_cast<double>(links_.size() + 1);
  }

 private:
  const TieTuning& tuning_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<KeyPosting> postings_;
  std::vector<JoinedPair> links_;
};

}  // namespace
}  // namespace sameish::matching::records

int main(int count, char** words) {
  using namespace sameish::matching;
  records::TieTuning tuning = records::kFittedTieTuning;
  return sameish::bench::answer_trials(
      count, words, records::constants_of(tuning),
      [&](const RecordInput& input) { return records::Division(input, tuning); });
}
