// What the record model makes of two nodes, field by field.
#include <algorithm>
#include <cmath>

#include "core/sparse_matrix.hpp"
#include "match/compare/descriptions.hpp"
#include "match/compare/kinds.hpp"
#include "match/score/record_model.hpp"

namespace sameish::matching {
namespace {

class ValueEvidence final : public Evidence {
 public:
  explicit ValueEvidence(const EvidenceInput& input) : records_(*input.records) {
    const std::size_t items = input.graph.items();
    std::vector<records::ScoredPair> candidates = records_.scorer.candidates();
    candidates.insert(candidates.end(), input.helper_pairs.begin(), input.helper_pairs.end());
    weights_ = group_by_row<SparseEntry>(items, [&](auto add) {
      for (const records::ScoredPair& pair : candidates) add(pair.a, {pair.b, pair.match_weight});
    });
    for (Item item = 0; item < items; ++item)
      std::ranges::sort(weights_.row(item), {}, &SparseEntry::column);
  }

  bool reads_literals() const override { return true; }

  void compare(Item a, Item b, Features features) const override {
    /// Odds beyond a billion to one say no more, and features should be about 1 in size.
    constexpr float kMostBits = 30;
    /// The record model is surer than it should be, and a ranker can tell apart only what has not
    /// reached 0 or 1. Chosen on the evaluation sets.
    constexpr float kFlattening = 4;
    // A pair that none of the record model's searches found has too little in common to be worth
    // the time of comparing it in every round.
    const float bits = std::clamp(
        value_at(weights_.row(std::min(a, b)), std::max(a, b), -kMostBits), -kMostBits, kMostBits);
    features.set(kSimilarity, 1 / (1 + std::exp2(-bits / kFlattening)));
    features.set(match_weight_, 2 * bits / kMostBits);
  }

  // The text's reasons already name the literals that agree.
  void explain(Item a, Item b, std::vector<Phrase>& phrases) const override {
    const std::vector<records::FieldScore> fields = records_.scorer.breakdown(a, b).fields;
    const auto worst = std::ranges::min_element(fields, {}, &records::FieldScore::bits);
    if (worst != fields.end() && worst->outcome == records::FieldScore::Outcome::different &&
        worst->bits < 0)
      phrases.push_back(
          {0, "different " + records_.learned.schema.fields[worst->field].name, kNone, true});
  }

 private:
  Feature match_weight_ = declare("match weight");
  const RecordModel& records_;
  SparseMatrix weights_;  ///< Of its candidates, by their smaller end.
};

}  // namespace

std::unique_ptr<Evidence> values_evidence(const EvidenceInput& input) {
  if (input.records == nullptr || input.descriptions()->texts.empty()) return nullptr;
  return std::make_unique<ValueEvidence>(input);
}

}  // namespace sameish::matching
