#include "serve/review_rounds.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "jobs/explaining.hpp"
#include "jobs/saved_model.hpp"
#include "match/records/saved/teaching.hpp"
#include "sameish/error.hpp"

namespace sameish::serving {
namespace {

/// More answers would add little once so many have changed the clusters of under this share of the
/// rows.
constexpr std::size_t kAnswersLookedBack = 20;
constexpr double kLittleMoved = 0.01;
/// A program can answer faster than rounds run. It then waits, as for a round by file.
constexpr std::size_t kMostAnswersAhead = 25;

jobs::Json range_json(const matching::Range& range) {
  return {{"value", range.value}, {"low", range.low}, {"high", range.high}};
}

}  // namespace

ReviewRounds::ReviewRounds(SavedModel model, Answers answers, const RunOptions& options)
    : model_(std::move(model)),
      answers_(std::move(answers)),
      worker_([this, threads = options.threads, seed = options.seed] {
        try {
          with_threads(threads, [&] { run_rounds(seed); });
        } catch (const std::exception& error) {
          const std::lock_guard lock(guard_);
          failure_ = error.what();
          changed_.notify_all();
        }
      }) {}

ReviewRounds::~ReviewRounds() {
  {
    const std::lock_guard lock(guard_);
    is_ending_ = true;
  }
  changed_.notify_all();
  worker_.join();
}

void ReviewRounds::run_rounds(std::uint64_t seed) {
  const OnProgress progress = [this](std::size_t /*done*/, std::size_t /*total*/) {
    if (is_ending_) throw Interrupted();
  };
  auto prepared = std::make_unique<matching::records::LiveReview>(
      jobs::catalogue_of(model_).tables(), progress);
  std::unique_lock lock(guard_);
  review_ = std::move(prepared);
  review_->learn(answers_);
  while (!is_ending_) {
    const Answers answers = answers_;
    is_stale_ = false;
    lock.unlock();
    matching::records::Round round = review_->run_round(answers, seed, progress);
    lock.lock();
    // Else one of them has been taken back.
    if (std::ranges::mismatch(answers, answers_).in1 == answers.end()) take(std::move(round));
    changed_.notify_all();
    changed_.wait(lock, [&] { return is_stale_ || is_ending_; });
  }
}

void ReviewRounds::take(matching::records::Round round) {
  review_->follow(round);
  const std::size_t answers = round.answers;
  const double threshold = jobs::catalogue_of(model_).tables().head.threshold;
  std::erase_if(steps_, [&](const Step& step) { return step.answers >= answers; });
  steps_.push_back({answers, round.estimate.at(threshold)});
  std::erase_if(rounds_, [&](const auto& earlier) { return earlier.answers >= answers; });
  rounds_.push_back(std::move(round));
  while (rounds_.size() > 1 && rounds_[1].answers + kAnswersLookedBack <= answers)
    rounds_.pop_front();
  moved_.reset();
  if (rounds_.front().answers + kAnswersLookedBack > answers) return;
  const std::vector<bool> moved =
      matching::records::in_other_company(rounds_.front().clusters, rounds_.back().clusters);
  moved_ = static_cast<double>(std::ranges::count(moved, true)) / static_cast<double>(moved.size());
}

void ReviewRounds::set_answers(Answers answers, std::optional<Pair> again) {
  const std::lock_guard lock(guard_);
  answers_ = std::move(answers);
  asked_ = again;
  is_stale_ = true;
  changed_.notify_all();
  if (review_) review_->learn(answers_);
}

void ReviewRounds::skip(Pair records) {
  const std::lock_guard lock(guard_);
  skipped_.insert(records);
  asked_.reset();
}

bool ReviewRounds::is_drawn_by_chance(Pair records) {
  const std::lock_guard lock(guard_);
  return review_ && review_->is_drawn_by_chance(records);
}

jobs::Json ReviewRounds::question_json() const {
  if (!asked_ || rounds_.empty()) return {};
  const jobs::Catalogue& catalogue = jobs::catalogue_of(model_);
  const auto [a, b] = std::pair(first_of(*asked_), second_of(*asked_));
  const auto [confidence, reason, breakdown] = review_->question_about(*asked_);
  jobs::Json json{{"a", jobs::json_of(catalogue.node(a))},
                  {"b", jobs::json_of(catalogue.node(b))},
                  {"confidence", jobs::shown_number(confidence)},
                  {"reason", reason},
                  {"prior", jobs::shown_number(breakdown.prior)},
                  {"context", jobs::shown_number(breakdown.context)},
                  {"fields", jobs::Json::array()}};
  for (const ExplainedField& field : jobs::values_side_by_side(catalogue.tables(), a, b, breakdown))
    json["fields"].push_back(jobs::json_of(field));
  return json;
}

jobs::Json ReviewRounds::state() {
  std::unique_lock lock(guard_);
  changed_.wait(lock, [&] {
    return rounds_.empty() || !failure_.empty() ||
           answers_.size() <= rounds_.back().answers + kMostAnswersAhead;
  });
  if (!failure_.empty()) throw std::runtime_error(failure_);
  if (!asked_ && !rounds_.empty()) asked_ = review_->next(skipped_);
  const bool is_working = rounds_.empty() || rounds_.back().answers != answers_.size();
  jobs::Json json{{"answers", answers_.size()},
                  {"question", question_json()},
                  {"working", is_working},
                  {"steps", jobs::Json::array()}};
  for (const auto& [answers, score] : steps_) {
    json["steps"].push_back({{"answers", answers},
                             {"precision", range_json(score.precision)},
                             {"recall", range_json(score.recall)}});
  }
  if (rounds_.empty()) return json;
  json["can_tell"] = rounds_.back().estimate.can_tell;
  json["rests_on"] = rounds_.back().estimate.rests_on;
  json["checks"] = std::ranges::count(answers_, true, &matching::records::Answer::is_check);
  json["enough"] = (!asked_ && !is_working) || moved_.value_or(1) < kLittleMoved;
  if (moved_)
    json["moved"] = {{"share", *moved_}, {"by", rounds_.back().answers - rounds_.front().answers}};
  return json;
}

}  // namespace sameish::serving
