// The live review of one model: its answers, its question, and a thread that runs whole rounds.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "jobs/json.hpp"
#include "match/records/saved/live_review.hpp"
#include "sameish/run.hpp"
#include "sameish/saved_model.hpp"

namespace sameish::serving {

/// One thread at a time may call it.
class ReviewRounds {
 public:
  using Answers = std::vector<matching::records::Answer>;

  ReviewRounds(SavedModel model, Answers answers, const RunOptions& options);
  ~ReviewRounds();

  const SavedModel& model() const { return model_; }
  const Answers& answers() const { return answers_; }

  /// `again`, if it is given, is the next question.
  void set_answers(Answers answers, std::optional<Pair> again = {});
  void skip(Pair records);
  bool is_drawn_by_chance(Pair records);
  /// What the page shows. The question stays until it is answered or skipped.
  jobs::Json state();

 private:
  struct Step {
    std::size_t answers = 0;
    matching::ExpectedScore score;
  };

  void run_rounds(std::uint64_t seed);
  void take(matching::records::Round round);
  jobs::Json question_json() const;

  const SavedModel model_;
  std::mutex guard_;  ///< Of all below.
  std::condition_variable changed_;
  Answers answers_;
  std::set<Pair> skipped_;
  std::unique_ptr<matching::records::LiveReview> review_;  ///< Null until it has been prepared.
  std::optional<Pair> asked_;
  bool is_stale_ = true;  ///< Whether the answers have changed since the last round began.
  /// The latest, and back to the one that it is held against.
  std::deque<matching::records::Round> rounds_;
  std::vector<Step> steps_;
  std::optional<double> moved_;  ///< The share of the rows whose clusters differ between those two.
  std::string failure_;
  std::atomic<bool> is_ending_ = false;
  std::thread worker_;
};

}  // namespace sameish::serving
