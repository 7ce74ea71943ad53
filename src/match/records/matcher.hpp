// Finds which records are the same, with no labels or with some. docs/match-tables.md explains how.
//
//   const Dataset dataset(records, infer_schema(records), guidance);
//   const Model model = fit(dataset);
//   const Scorer scorer(dataset, model);
//   const Linkage linkage = apply(scorer, {});
//
// Nothing depends on the order of the records, or on the number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "core/progress.hpp"
#include "match/decide/linkage.hpp"
#include "match/records/breakdown.hpp"
#include "match/records/effort.hpp"
#include "match/records/input.hpp"
#include "match/records/model.hpp"
#include "match/records/schema.hpp"
#include "match/records/tuning.hpp"

namespace sameish::matching::records {

struct Constraints;
struct Prepared;
class PairScorer;
class Explainer;

/// The records as they are compared, with their candidates.
class Dataset {
 public:
  /// To apply a model that was fitted to other records, pass its schema.
  Dataset(Records records, Schema schema, const Guidance& guidance, const Effort& effort = {},
          const OnProgress& progress = ignore_progress);
  Dataset(Dataset&&) noexcept;
  Dataset& operator=(Dataset&&) noexcept;
  ~Dataset();

  const Prepared& prepared() const { return *prepared_; }

 private:
  std::unique_ptr<const Prepared> prepared_;
};

/// `seed` picks the known links that are held out, and nothing else.
Model fit(const Dataset& dataset, std::uint64_t seed = 0,
          const OnProgress& progress = ignore_progress, const Tuning& tuning = kFittedTuning);

/// The last step of `fit`: `start` with what these known and rejected pairs teach.
Model with_correction(const Model& start, const Prepared& prepared, const Constraints& constraints);

/// Scores any pair, from any thread. The dataset and the model must outlive it.
class Scorer {
 public:
  Scorer(const Dataset& dataset, const Model& model);
  Scorer(Scorer&&) noexcept;
  Scorer& operator=(Scorer&&) noexcept;
  ~Scorer();

  /// The pairs that the searches found. Known and rejected ones have a probability of 1 and 0, but
  /// their match weights do not show it.
  std::vector<ScoredPair> candidates() const;
  ScoredPair score(std::uint32_t a, std::uint32_t b) const;
  Breakdown breakdown(std::uint32_t a, std::uint32_t b) const;
  /// As in "same surname and born; similar street; different first name".
  std::string reason(std::uint32_t a, std::uint32_t b) const;
  /// Calls `take(place, reason)` for each of many pairs, in parallel.
  void for_each_reason(std::span<const Pair> pairs, const OnProgress& progress,
                       FunctionRef<void(std::size_t, const std::string&)> take) const;
  /// One for each field of the schema.
  std::vector<FieldWeight> field_weights() const;
  /// The whole fields that say nothing of which thing a record is.
  std::vector<std::uint32_t> incidental_fields() const;
  /// Of each source: the share of its records that are taken to have a duplicate in it.
  std::vector<double> duplicate_shares() const;

  const PairScorer& pairs() const { return *pairs_; }

 private:
  std::unique_ptr<const PairScorer> pairs_;
  std::unique_ptr<const Explainer> explainer_;
};

Linkage apply(const Scorer& scorer, const LinkageOptions& options,
              const OnProgress& progress = ignore_progress);
Linkage apply(const PairScorer& scorer, LinkageOptions options, const OnProgress& progress);

}  // namespace sameish::matching::records
