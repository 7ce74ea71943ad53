// The few records that a batch has to do with, prepared as a whole run would have them. What is
// rare is taken from the saved model, since so few records cannot show it.
#pragma once

#include <unordered_map>

#include "match/records/pair_scorer.hpp"
#include "match/records/saved/batch.hpp"
#include "match/records/value_reader.hpp"

namespace sameish::matching::records {

/// Counts so many more things that hold a value, and its words if it has parts.
void add_things(std::size_t block, std::size_t field, const FieldValues& values, std::size_t value,
                float amount, TermTable& things);

/// A "record" is a number of the batch's, and a "place" is one in `prepared().values`.
class WorkingSet {
 public:
  /// The batch must outlive this.
  explicit WorkingSet(const Batch& batch);

  /// Makes these records the set. A record is read once, however often it is laid out. Without
  /// `with_grams`, no two have any likeness.
  void lay_out(std::vector<std::uint32_t> records, bool with_grams);
  /// Compares pairs of the set's records, and scores them under the user's decisions. The scorer
  /// holds until the next call of either.
  std::unique_ptr<const PairScorer> score(std::span<const Pair> pairs, const OnProgress& progress);

  const Batch& batch() const { return batch_; }
  const Prepared& prepared() const { return prepared_; }
  const std::vector<std::uint32_t>& records() const { return records_; }
  /// kNone for a record that is not in the set.
  std::uint32_t place_of(std::uint32_t record) const;
  /// What the new records of the last `score` add to the saved counts of things.
  const TermTable& new_things() const { return new_things_; }

 private:
  struct Known {
    std::uint32_t read = 0;  ///< Its row in `read_`.
    std::uint32_t place = kNone;
  };
  void read_missing();
  void constrain();
  Rarity rarity_in(std::size_t number, std::span<const float> probabilities);

  const Batch& batch_;
  const SavedTables& saved_;
  Prepared prepared_;
  ValueReader reader_;
  SparseRows<Entry> read_;
  std::unordered_map<std::uint32_t, Known> known_;
  std::vector<std::uint32_t> records_;
  TermTable new_things_;
};

}  // namespace sameish::matching::records
