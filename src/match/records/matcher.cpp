#include "match/records/matcher.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "match/records/correction.hpp"
#include "match/records/explanation.hpp"
#include "match/records/hold_out.hpp"
#include "match/records/label_free.hpp"

namespace sameish::matching::records {
namespace {

struct Fitted {
  Model model;
  bool can_be_held_out = false;
};

Fitted teach(const Model& start, const Prepared& prepared, const Constraints& constraints) {
  if (constraints.known.empty() && constraints.rejected.empty()) return {start};
  const PairScorer scorer(prepared, constraints, start);
  const KnownSample sample = describe_known(scorer);
  Model model = start;
  model.inside = train_correction(scorer, sample, false);
  model.across = train_correction(scorer, sample, true);
  return {std::move(model), sample.can_be_held_out()};
}

Pair numbered(const PairScorer& scorer, std::uint32_t a, std::uint32_t b) {
  const std::vector<std::uint32_t>& numbers = scorer.prepared().values.numbers;
  return unordered_pair(numbers[a], numbers[b]);
}

}  // namespace

Dataset::Dataset(Records records, Schema schema, const Guidance& guidance, const Effort& effort,
                 const OnProgress& progress)
    : prepared_(std::make_unique<Prepared>(
          prepare(std::move(records), std::move(schema), guidance, effort, progress))) {}
Dataset::Dataset(Dataset&&) noexcept = default;
Dataset& Dataset::operator=(Dataset&&) noexcept = default;
Dataset::~Dataset() = default;

Model fit(const Dataset& dataset, std::uint64_t seed, const OnProgress& progress,
          const Tuning& tuning) {
  const Prepared& prepared = dataset.prepared();
  const Model start = fit_label_free(prepared, tuning, progress);
  Fitted fitted = teach(start, prepared, prepared.constraints);
  if (fitted.can_be_held_out) {
    fitted.model.hold_out = hold_out(prepared, seed, [&](const Constraints& shown) {
      progress(0, 0);
      return teach(start, prepared, shown).model;
    });
  }
  return std::move(fitted.model);
}

Model with_correction(const Model& start, const Prepared& prepared,
                      const Constraints& constraints) {
  return teach(start, prepared, constraints).model;
}

Scorer::Scorer(const Dataset& dataset, const Model& model)
    : pairs_(
          std::make_unique<PairScorer>(dataset.prepared(), dataset.prepared().constraints, model)),
      explainer_(std::make_unique<Explainer>(*pairs_)) {}
Scorer::Scorer(Scorer&&) noexcept = default;
Scorer& Scorer::operator=(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

std::vector<ScoredPair> Scorer::candidates() const {
  const Prepared& prepared = pairs_->prepared();
  std::vector<ScoredPair> result;
  for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
    const Block& block = prepared.blocks[number];
    const PairScorer::ScoredBlock& scored = pairs_->scored(number);
    for (std::size_t at = 0; at < block.candidates; ++at) {
      const Pair ends = unordered_pair(prepared.values.places[first_of(block.pairs[at])],
                                       prepared.values.places[second_of(block.pairs[at])]);
      result.push_back({first_of(ends), second_of(ends), bits_of(scored.log_odds[at]),
                        scored.probabilities[at]});
    }
  }
  return result;
}

ScoredPair Scorer::score(std::uint32_t a, std::uint32_t b) const {
  const Pair pair = numbered(*pairs_, a, b);
  const auto [log_odds, probability] = pairs_->score(first_of(pair), second_of(pair));
  return {std::min(a, b), std::max(a, b), bits_of(log_odds), probability};
}

Breakdown Scorer::breakdown(std::uint32_t a, std::uint32_t b) const {
  const Pair pair = numbered(*pairs_, a, b);
  return explainer_->breakdown(first_of(pair), second_of(pair));
}

std::string Scorer::reason(std::uint32_t a, std::uint32_t b) const {
  const Pair pair = numbered(*pairs_, a, b);
  return explainer_->reason(first_of(pair), second_of(pair));
}

void Scorer::for_each_reason(std::span<const Pair> pairs, const OnProgress& progress,
                             FunctionRef<void(std::size_t, const std::string&)> take) const {
  // In the records' own order, their values lie together, and so do the pairs of equal rows.
  std::vector<Pair> own(pairs.size());
  std::vector<Pair> order(pairs.size());
  parallel_each(pairs.size(), [&](std::size_t at) {
    own[at] = numbered(*pairs_, first_of(pairs[at]), second_of(pairs[at]));
    order[at] = make_pair_key(first_of(own[at]), static_cast<std::uint32_t>(at));
  });
  sort_pairs(order);
  parallel_ranges(order.size(), 1024, [&](std::size_t begin, std::size_t end) {
    progress(begin, order.size());
    std::optional<Pair> worded;
    std::string reason;
    for (const Pair key : std::span(order).subspan(begin, end - begin)) {
      const Pair pair = own[second_of(key)];
      const Pair original = pairs_->prepared().values.original_of(pair);
      if (std::exchange(worded, original) != original)
        reason = explainer_->reason(first_of(pair), second_of(pair));
      take(second_of(key), reason);
    }
  });
}

std::vector<FieldWeight> Scorer::field_weights() const { return explainer_->field_weights(); }

std::vector<std::uint32_t> Scorer::incidental_fields() const {
  const Schema& schema = pairs_->prepared().schema;
  auto fields = schema.incidental.value_or(std::vector<std::uint32_t>());
  std::erase_if(fields, [&](std::uint32_t field) {
    return schema.columns[schema.fields[field].columns[0]].is_part;
  });
  return fields;
}

std::vector<double> Scorer::duplicate_shares() const {
  const Labels& groups = pairs_->groups();
  const std::vector<std::size_t> sizes = count_by_label(groups);
  std::vector<double> shares;
  for (const Stretch source : pairs_->prepared().sources) {
    const auto copies = std::count_if(groups.begin() + source.begin, groups.begin() + source.end,
                                      [&](std::uint32_t group) { return sizes[group] > 1; });
    shares.push_back(static_cast<double>(copies) / std::max(1U, source.size()));
  }
  const Labels& populations = pairs_->prepared().schema.populations;
  return populations.empty() ? shares : select(shares, populations);
}

}  // namespace sameish::matching::records
