#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "io/reading.hpp"
#include "io/result_folder.hpp"
#include "kernels/backend.hpp"
#include "sameish/run.hpp"

namespace sameish {

using Json = nlohmann::ordered_json;
struct Report;

/// One run of a job: it relays progress and warnings, and keeps what the summary reports.
class Run {
 public:
  /// Refuses a device that cannot be used.
  Run(std::string job, const RunOptions& options);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const RunOptions& options() const { return options_; }
  Backend backend() const { return backend_; }
  Reading& reading() { return reading_; }

  void warn(const std::string& message);
  /// Shows progress under this title, and throws Interrupted when the user stops the job.
  OnProgress progress(std::string title) const;

  /// Returns `work()`, and adds its time to the stage's.
  template <class Work>
  auto timed(const std::string& stage, const Work& work) {
    progress(stage)(0, 0);
    const StageTimer timer{stages_[stage], {}};
    return work();
  }

  /// The inputs read so far, with their hashes.
  Json inputs() const;
  /// The JSON text of the summary: the job's options and findings, and all that was kept here. With
  /// a folder, it lists the files there and commits them, report.html among them.
  std::string finish(const Json& job_options, const Json& findings, ResultFolder* folder = nullptr,
                     const Report* report = nullptr) const;

 private:
  struct Stage {
    double seconds = 0;
    std::size_t peak_memory = 0;  ///< Of the process, up to the stage's last end.
  };
  struct StageTimer {
    Stage& stage;
    Stopwatch watch;
    ~StageTimer();
  };

  /// Shows the progress of reading, and minds its memory.
  OnProgress watched_reading();

  std::string job_;
  const RunOptions& options_;
  Backend backend_;
  Reading reading_;
  Stopwatch watch_;
  std::map<std::string, Stage> stages_;
  std::vector<std::string> warnings_;
};

/// Returns `work(run)`, on as many threads as the options allow.
template <class Work>
auto run_job(const std::string& job, const RunOptions& options, const Work& work) {
  Run run(job, options);
  decltype(work(run)) result;
  with_threads(options.threads, [&] { result = work(run); });
  return result;
}

}  // namespace sameish
