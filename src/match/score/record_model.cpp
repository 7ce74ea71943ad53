#include "match/score/record_model.hpp"

#include <algorithm>

#include "match/decide/describe.hpp"
#include "match/entities/record_input.hpp"
#include "match/records/populations.hpp"
#include "match/records/saved/soundness.hpp"

namespace sameish::matching {
namespace {

records::Dataset dataset_of(RecordInput input, records::Effort effort, Monitor& monitor,
                            const records::Model* given) {
  return monitor.timed("evidence", [&] {
    if (given != nullptr) {
      take_columns_of(given->schema, input);
      // What known links have taught goes by the likeness of each pair.
      effort.with_likeness |= !given->inside.by_comparison.empty();
    }
    records::Schema schema =
        given != nullptr ? given->schema : records::infer_schema(input.records);
    if (given == nullptr) {
      schema.populations = records::find_populations(
          input.records, schema, input.guidance,
          std::max<std::size_t>(std::ranges::max(input.records.sources) + 1,
                                effort.whole_sizes.size()));
    }
    return records::Dataset(std::move(input.records), std::move(schema), input.guidance, effort,
                            monitor.progress("evidence"));
  });
}

}  // namespace

RecordModel::RecordModel(RecordInput input, const records::Effort& effort,
                         std::uint64_t random_seed, Monitor& monitor, const records::Model* given)
    : seed(random_seed),
      dataset(dataset_of(std::move(input), effort, monitor, given)),
      learned(monitor.timed("align",
                            [&] {
                              return given != nullptr
                                         ? *given
                                         : records::fit(dataset, seed, monitor.progress("align"));
                            })),
      scorer(monitor.timed("align", [&] { return records::Scorer(dataset, learned); })) {}

const records::Model* if_it_fits(const std::optional<records::BareModel>& saved,
                                 const records::Records& records) {
  if (!saved) return nullptr;
  const std::size_t sources = std::ranges::max(records.sources) + 1;
  if (!has_sources(*saved, sources)) return nullptr;
  return has_columns_of(saved->schema, records) ? &*saved : nullptr;
}

Prediction predict_records(const RecordModel& model, const Problem& problem,
                           const LinkOptions& options, const OnProgress& progress) {
  const auto for_each_reason = [&](std::span<const Pair> pairs, auto take) {
    model.scorer.for_each_reason(pairs, progress, take);
  };
  return describe_linkage(
      problem,
      records::apply(model.scorer, linkage_options(problem, options, model.seed), progress), {},
      for_each_reason, options);
}

}  // namespace sameish::matching
