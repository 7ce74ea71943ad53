// The record model on a task. It alone decides where the targets have only literals to go by.
#pragma once

#include <cstdint>
#include <span>

#include "core/monitor.hpp"
#include "match/decide/problem.hpp"
#include "match/entities/record_input.hpp"
#include "match/prediction.hpp"
#include "match/records/matcher.hpp"
#include "match/records/saved/packed_model.hpp"

namespace sameish::matching {

/// Its parts refer to each other, so it stays where it is made.
struct RecordModel {
  /// With a model that is `given`, nothing is fitted.
  RecordModel(RecordInput input, const records::Effort& effort, std::uint64_t random_seed,
              Monitor& monitor, const records::Model* given = nullptr);
  RecordModel(const RecordModel&) = delete;
  RecordModel& operator=(const RecordModel&) = delete;

  std::uint64_t seed;
  records::Dataset dataset;
  records::Model learned;
  records::Scorer scorer;
};

/// Null unless it was fitted to just the columns and sources that these records have.
const records::Model* if_it_fits(const std::optional<records::BareModel>& saved,
                                 const records::Records& records);

/// For a model of the targets alone.
Prediction predict_records(const RecordModel& model, const Problem& problem,
                           const LinkOptions& options, const OnProgress& progress);

}  // namespace sameish::matching
