#include "match/score/record_model.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "match/decide/linking.hpp"
#include "match/entities/record_input.hpp"

namespace sameish::matching {
namespace {

records::Dataset dataset_of(RecordInput input, const records::Effort& effort, Monitor& monitor,
                            const records::Model* given) {
  return monitor.timed("evidence", [&] {
    if (given != nullptr) take_columns_of(given->schema, input);
    records::Schema schema =
        given != nullptr ? given->schema : records::infer_schema(input.records);
    return records::Dataset(std::move(input.records), std::move(schema), input.guidance, effort,
                            monitor.progress("evidence"));
  });
}

void add_explained(const records::Scorer& scorer, std::span<const records::RecordLink> found,
                   const OnProgress& progress, std::vector<NewLink>& links) {
  const std::size_t first = links.size();
  make_room(links, found.size());
  links.resize(first + found.size());
  std::vector<Pair> pairs;
  pairs.reserve(found.size());
  for (const records::RecordLink& link : found) pairs.push_back(make_pair_key(link.a, link.b));
  scorer.for_each_reason(pairs, progress, [&](std::size_t at, const std::string& reason) {
    const auto& [a, b, probability, implied] = found[at];
    links[first + at] = {a, b, Relation::same_as, probability,
                         implied ? "follows from other sameAs links; " + reason : reason};
  });
}

/// `certain` links follow from known ones, and are written beside the model's.
QualityEstimate with_certain_links(QualityEstimate estimate, std::size_t certain) {
  if (certain == 0) return estimate;
  for (auto& [threshold, links, precision, recall] : estimate.scores) {
    const double share = links / (links + static_cast<double>(certain));
    for (double* figure : {&precision.value, &precision.low, &precision.high})
      *figure = 1 - share * (1 - *figure);
  }
  return estimate;
}

/// The model's clusters, widened along the known links of other relations.
void add_record_clusters(const records::Linkage& linkage, const Task& task,
                         const LinkOptions& options, Prediction& prediction) {
  const data::RelationSet joins(options.cluster_by);
  DisjointSets sets(linkage.coherence.size());
  for (const auto& [from, to, relation] : task.links) {
    if (joins.contains(relation)) sets.join(linkage.clusters[from], linkage.clusters[to]);
  }
  const Labels widened = sets.labels();
  prediction.clusters = select(widened, linkage.clusters);
  prediction.cluster_confidence = linkage.confidence;
  for (std::size_t cluster = 0; cluster < widened.size(); ++cluster) {
    if (widened[cluster] == prediction.cluster_coherence.size())
      prediction.cluster_coherence.push_back(1);
    float& coherence = prediction.cluster_coherence[widened[cluster]];
    coherence = std::min(coherence, linkage.coherence[cluster]);
  }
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

Prediction predict_records(const RecordModel& model, const Task& task, const Problem& problem,
                           const LinkOptions& options, const OnProgress& progress) {
  const records::Linkage linkage = records::apply(model.scorer,
                                                  {.threshold = options.threshold,
                                                   .only = task.only,
                                                   .top = options.top,
                                                   .seed = model.seed,
                                                   .links_per_record = options.links_per_node,
                                                   .reviews_links = options.wants_review},
                                                  progress);
  Prediction prediction;
  prediction.links = explain_links(problem, task.links, {}, {}, progress);
  prediction.estimate = with_certain_links(linkage.estimate, prediction.links.size());
  if (options.wants_reasons) {
    add_explained(model.scorer, linkage.links, progress, prediction.links);
  } else {
    make_room(prediction.links, linkage.links.size());
    for (const auto& [a, b, probability, implied] : linkage.links)
      prediction.links.push_back({a, b, Relation::same_as, probability, ""});
  }
  add_record_clusters(linkage, task, options, prediction);
  prediction.candidates = linkage.top;
  for (const records::ReviewPair& pair : linkage.review)
    prediction.review.push_back(
        {pair.a, pair.b, pair.probability, model.scorer.reason(pair.a, pair.b), pair.random});
  prediction.pairs_weighed = linkage.candidates;
  if (options.threshold == 0) {
    const SparseRows<Item> members = members_by_label(linkage.clusters);
    for (std::size_t cluster = 0; cluster < members.rows(); ++cluster)
      prediction.unmatched +=
          members.row(cluster).size() == 1 && problem.asked[members.row(cluster)[0]] ? 1 : 0;
  }
  return prediction;
}

}  // namespace sameish::matching
