#pragma once

#include "match/task.hpp"

namespace sameish::matching {

/// The task of matching some of another's targets. It borrows that one's inputs while it lives.
class TaskPart {
 public:
  /// `members` are places among the whole's targets, in rising order. `found` are links of the
  /// whole. Nodes outside the part that are known or found to be the same are one node in it, and
  /// so speak for their neighbours.
  TaskPart(Task& whole, std::vector<std::uint32_t> members, std::span<const data::Link> found = {});
  ~TaskPart();
  TaskPart(const TaskPart&) = delete;
  TaskPart& operator=(const TaskPart&) = delete;

  Task& task() { return part_; }
  const std::vector<std::uint32_t>& members() const { return members_; }
  /// Whether the whole seeks the links of any member.
  bool is_asked() const { return whole_.only.empty() || !part_.only.empty(); }

 private:
  Task& whole_;
  std::vector<std::uint32_t> members_;
  Task part_;
  std::vector<Pair> stated_same_;  ///< The whole's sameAs edges.
};

}  // namespace sameish::matching
