#pragma once

#include <cstddef>
#include <functional>

#include "core/function_ref.hpp"

namespace sameish::inline core {

constexpr std::size_t ceil_div(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}
constexpr std::size_t round_up(std::size_t count, std::size_t size) {
  return ceil_div(count, size) * size;
}

/// Runs `job` with the loops below limited to `threads` (0: every core).
void with_threads(std::size_t threads, FunctionRef<void()> job);
std::size_t thread_count();

/// While one lives, the loops below that its thread starts run there alone, at no cost. It is for
/// work that takes less time than waking another thread.
class OnThisThread {
 public:
  OnThisThread();
  ~OnThisThread();
  OnThisThread(const OnThisThread&) = delete;
  OnThisThread& operator=(const OnThisThread&) = delete;
};

/// Calls `body(index)` for each index below `count`.
void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body);

/// Calls each of the `tasks`, beside the others.
template <class... Tasks>
void side_by_side(const Tasks&... tasks) {
  parallel_for(sizeof...(tasks), [&](std::size_t index) {
    std::size_t place = 0;
    ((place++ == index ? tasks() : void()), ...);
  });
}

/// As `parallel_for`, for a short loop that is run again and again: an index goes to the same
/// thread each time, whose cache still holds its data.
void parallel_shares(std::size_t count, FunctionRef<void(std::size_t)> body);

/// Calls `body(begin, end)` for ranges of exactly `grain` indices, the last one aside. The ranges
/// do not depend on the thread count, so sums kept by `begin / grain` repeat to the bit.
void parallel_ranges(std::size_t count, std::size_t grain,
                     FunctionRef<void(std::size_t, std::size_t)> body);

/// As `parallel_for`, for very many indices that each take next to no time.
template <class Body>
void parallel_each(std::size_t count, const Body& body) {
  parallel_ranges(count, 8192, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) body(at);
  });
}

/// The steps of one item of a pipeline: `work` runs beside that of other items, and then `finish`
/// runs alone, in the order in which the items were made.
struct PipelineItem {
  std::function<void()> work;
  std::function<void()> finish;
};

/// Takes items from `next` until one has no `work`. The error of the earliest item is rethrown.
void parallel_pipeline(FunctionRef<PipelineItem()> next);

}  // namespace sameish::inline core
