#include "match/records/hold_out.hpp"

#include <algorithm>
#include <numeric>

#include "match/decide/hold_out.hpp"
#include "match/records/merges.hpp"

namespace sameish::matching::records {
namespace {

/// With fewer groups, the range of a share is wider than the model's own.
constexpr HoldOutSize kHiddenThird{.one_in = 3, .least = 10};

std::size_t hundredth_of(float probability) {
  return static_cast<std::size_t>(100 * double{probability});
}

/// Calls `visit(record, its cluster, the other cluster, hundredth)` for each hidden record of each
/// merge.
template <class Visit>
void for_each_hidden_end(const PairScorer& scorer, const HiddenGroups& hidden, const Visit& visit) {
  replay(scorer.constraints(), find_merges(scorer, kLeastMerge),
         [&](const Merge& merge, Members a, Members b) {
           for (const auto& [own, others] : {std::pair(a, b), std::pair(b, a)}) {
             for (const std::uint32_t record : own) {
               if (hidden.is_hidden[record])
                 visit(record, own, others, hundredth_of(merge.probability));
             }
           }
         });
}

/// Each end carries half of a link.
void add_checked(const HoldOut::ByProbability& ends, CheckedLink kind, Validation& validation) {
  for (std::size_t hundredth = 0; hundredth < ends.size(); ++hundredth) {
    CheckedLink& link = validation.checked.emplace_back(kind);
    link.candidate = {{0, 0, Relation::same_as},
                      std::min(1.0F, (static_cast<float>(hundredth) + 0.5F) / 100)};
    link.weight *= static_cast<float>(ends[hundredth] / 2);
  }
}

}  // namespace

std::optional<HoldOut> hold_out(const Prepared& prepared, std::uint64_t seed,
                                FunctionRef<Model(const Constraints&)> fit_with) {
  const Labels& truth = prepared.constraints.known_groups;
  const HiddenGroups hidden(truth, kHiddenThird, Random(seed));
  if (hidden.nodes.empty()) return std::nullopt;

  HoldOut result;
  result.groups = hidden.groups;
  result.decoys.resize(prepared.sources.size());
  std::vector<std::size_t> sizes(truth.size());
  for (const std::uint32_t record : hidden.nodes) {
    result.links += sizes[truth[record]]++;
    result.decoys[prepared.values.sources[record]].records += hidden.is_decoy(record) ? 1 : 0;
  }
  for (const Block& block : prepared.blocks) {
    for (const Pair pair : std::span(block.pairs).first(block.candidates)) {
      if (hidden.is_hidden[first_of(pair)] &&
          prepared.constraints.is_known(first_of(pair), second_of(pair)))
        ++result.candidate_recall;
    }
  }
  result.candidate_recall /= static_cast<double>(result.links);

  Constraints shown = prepared.constraints;
  std::vector<Pair> known = shown.known;
  std::erase_if(known, [&](Pair pair) { return hidden.is_hidden[first_of(pair)]; });
  shown.set_known(std::move(known), truth.size());
  const Model model = fit_with(shown);
  const auto count_link = [&](std::uint32_t record, Members, Members others,
                              std::size_t hundredth) {
    for (const std::uint32_t other : others)
      ++(truth[other] == truth[record] ? result.right : result.wrong)[hundredth];
  };
  const auto count_decoy = [&](std::uint32_t record, Members own, Members others,
                               std::size_t hundredth) {
    HoldOut::Decoys& decoys = result.decoys[prepared.values.sources[record]];
    decoys.wrong[hundredth] += static_cast<double>(others.size());
    decoys.linked[hundredth] += own.size() == 1 ? 1 : 0;
  };
  for_each_hidden_end(PairScorer(prepared, shown, model), hidden, count_link);
  for_each_hidden_end(PairScorer(prepared, shown, model, hidden.is_absent), hidden, count_decoy);
  return result;
}

Validation validation_of(const HoldOut& held, std::span<const double> alone) {
  Validation validation;
  validation.links = validation.weights[data::index_of(Relation::same_as)] =
      static_cast<double>(held.links);
  validation.candidates = held.candidate_recall * validation.links;
  validation.units = static_cast<double>(held.groups);
  add_checked(held.right, {{}, true, 1}, validation);
  add_checked(held.wrong, {{}, false, 1}, validation);

  double usual = 0;
  for (std::size_t source = 0; source < std::min(held.decoys.size(), alone.size()); ++source) {
    const auto& [records, wrong, linked] = held.decoys[source];
    // Some records without a partner are linked, and so not counted as alone.
    const double per_decoy =
        alone[source] /
        (records + 1 - std::reduce(linked.begin() + hundredth_of(kEvenOdds), linked.end()));
    add_checked(wrong, {{}, false, static_cast<float>(per_decoy), true}, validation);
    usual += per_decoy / 2 * alone[source];
  }
  validation.sampling = {1, usual / std::reduce(alone.begin(), alone.end(), 1.0)};
  return validation;
}

}  // namespace sameish::matching::records
