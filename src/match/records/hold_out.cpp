#include "match/records/hold_out.hpp"

#include "match/decide/held_out_judge.hpp"
#include "match/records/record_pairs.hpp"

namespace sameish::matching::records {

std::shared_ptr<const Validation> hold_out(const Prepared& prepared, std::uint64_t seed,
                                           FunctionRef<Model(const Constraints&)> fit_with) {
  /// With fewer groups, the range of a share is wider than the model's own.
  constexpr HoldOutSize kHiddenThird{.one_in = 3, .least = 10};
  const HiddenGroups hidden(prepared.constraints.known_groups, kHiddenThird, Random(seed));
  if (hidden.nodes.empty()) return nullptr;

  Constraints shown = prepared.constraints;
  std::vector<Pair> known = shown.known;
  std::erase_if(known, [&](Pair pair) { return hidden.is_hidden[first_of(pair)]; });
  shown.set_known(std::move(known), prepared.values.size());
  const Model model = fit_with(shown);
  const auto retried_without = [&](std::vector<bool> absent) {
    const PairScorer scorer(prepared, shown, model, std::move(absent));
    return retry(RecordPairs(scorer), std::vector<bool>(prepared.values.size(), true), kLeastMerge,
                 hidden);
  };

  Pairing pairing(prepared.values.sources, prepared.sources.size());
  pairing.has_duplicates.assign(prepared.sources.size(), true);
  return std::make_shared<Validation>(judge_hidden(hidden, {pairing, {}, true}, retried_without({}),
                                                   retried_without(hidden.is_absent)));
}

}  // namespace sameish::matching::records
