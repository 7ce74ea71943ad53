// The first stage: what the task's links and options ask of the matcher, and what they settle.
#pragma once

#include <functional>
#include <vector>

#include "match/decide/pairing.hpp"
#include "match/task.hpp"
#include "sameish/match.hpp"

namespace sameish::matching {

/// Fewer known links of a relation leave nothing to check it on, and do not ask for more of it.
inline constexpr std::size_t kFewestOfARelation = 10;

struct Problem {
  Pairing pairing;
  std::size_t targets = 0;
  std::vector<data::Link> known;  ///< Of all relations; normalised.
  Labels same;                    ///< By item: its group under the known sameAs links.
  std::vector<Pair> cannot_link;  ///< Sorted pairs that are known not to be the same.
  std::vector<bool> asked;        ///< By item: whether its links are sought.
  bool asks_all = true;
  std::size_t known_same = 0;  ///< The number of known sameAs links.
  Duplicates duplicates = Duplicates::estimate;
  /// Whether sameAs is decided on its own. Inside one source that has links of several relations,
  /// it is just one of them.
  bool aligns = true;
  bool relates = false;            ///< Whether there are relations other than sameAs to learn.
  std::vector<Relation> too_rare;  ///< Those that have some known links, but too few.
  bool needs_seeds = true;  ///< Whether the known sameAs links are too few to learn from alone.
  bool knows_duplicates = false;         ///< If not, the seeds show which sources have some.
  std::vector<std::uint32_t> degrees{};  ///< By target, if there is a graph.
  double least_prior = 0;                ///< As in `PriorBounds`.

  bool across_languages = false;  ///< As in `Task`.

  std::function<bool(Item, Item)> clash{};  ///< If set: whether two cannot be the same.

  // From the record model, where there is one:
  std::vector<Pair> keyed{};                       ///< Enough pairs to join what is equal in a key.
  std::function<float(Item, Item)> by_literals{};  ///< The probability of any pair.
  /// By item: whether it has no neighbour, so that the graph can add nothing to `by_literals`.
  std::vector<bool> has_only_literals{};

  bool is_bare(Item item) const { return !has_only_literals.empty() && has_only_literals[item]; }
  /// Adds a reason to `clash`.
  void forbid(std::function<bool(Item, Item)> differ);
};

/// Whether a relation other than sameAs has enough known links to be learned.
bool learns_relations(const Task& task);

std::vector<Pool> pools_of_targets(const Task& task);

/// `pools` has the pool of each item, the task's targets first.
Problem pose_problem(const Task& task, std::vector<Pool> pools, Duplicates duplicates);

}  // namespace sameish::matching
