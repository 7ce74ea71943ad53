// The kinds of evidence. Each is one file of this folder, which defines
//
//   std::unique_ptr<Evidence> NAME_evidence(const EvidenceInput& input);
//
// and one line of the list in kinds.cpp. The function returns null where the data gives the kind
// nothing to compare.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "kernels/backend.hpp"
#include "match/compare/evidence_set.hpp"
#include "match/decide/problem.hpp"
#include "match/records/breakdown.hpp"

namespace sameish::matching {

struct Descriptions;
struct RecordModel;

/// What a kind is made from. It may keep a reference to `graph` and `records`, and to no other.
struct EvidenceInput {
  const Task& task;
  const MatchGraph& graph;
  const Problem& problem;
  const MatchOptions& options;
  kernels::Backend backend;
  Random random;  ///< Each kind is given a stream of its own.
  Monitor& monitor;
  const RecordModel* records = nullptr;  ///< Of the targets, if they have fields.
  /// The candidates of a record model of the helpers, which are other kinds of thing.
  std::vector<records::ScoredPair> helper_pairs{};

  /// Whether `without` leaves the kind in.
  bool wants(std::string_view kind) const;
  /// The literals round each item. They are gathered once, for all the kinds that ask.
  std::shared_ptr<const Descriptions> descriptions() const;

  mutable std::shared_ptr<const Descriptions> gathered{};
};

/// When a kind joins, and which decision it serves.
enum class EvidenceUse {
  always,     ///< From the start, for sameAs and for the other relations.
  relations,  ///< Only where relations other than sameAs are learned.
};

/// The evidence of one run.
struct RunEvidence {
  EvidenceSet identity;                 ///< For sameAs.
  EvidenceSet relations;                ///< For the model of all relations.
  std::vector<std::string_view> kinds;  ///< In the order in which they joined.
};

/// Makes the kinds of this use that the options want and the data has, and adds them.
void add_evidence(EvidenceUse use, const EvidenceInput& input, RunEvidence& evidence);

/// What ontology/ weighs. It decides alone, and `without` it terms are matched as any other nodes.
inline constexpr std::string_view kTermEvidence = "terms";

/// The name of every kind, as `without` takes it.
std::vector<std::string_view> evidence_names();
/// Refuses a name that is no kind's.
void check_evidence_names(std::span<const std::string> names);

}  // namespace sameish::matching
