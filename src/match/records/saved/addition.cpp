#include "match/records/saved/addition.hpp"

#include <tuple>

#include "data/link_limit.hpp"
#include "match/records/matcher.hpp"
#include "match/records/record_pairs.hpp"
#include "match/records/saved/gathering.hpp"

namespace sameish::matching::records {

Addition::Addition(const Batch& batch, std::uint64_t seed, const OnProgress& progress)
    : batch_(batch), set_(batch) {
  const SavedTables& saved = batch.saved();
  set_.lay_out(batch.unplaced(), true);
  added_.drift = find_drift(set_, saved);
  Gathered gathered = gather_partners(batch, set_, progress);
  scorer_ = std::move(gathered.scorer);
  added_.candidates = gathered.candidates;
  explainer_ = std::make_unique<Explainer>(*scorer_);
  list_records();

  const RecordPairs pairs(*scorer_);
  const Decision decision = decide(pairs, is_listed_, saved.head.threshold);
  Labels former;
  std::vector<bool> stay;
  for (const std::uint32_t record : set_.records()) {
    const bool is_heir = !batch.is_new(record) && !batch.reuses_id(record);
    former.push_back(is_heir ? saved.record(record).cluster : kNone);
    stay.push_back(!batch.is_unplaced(record) && !batch.regrouped().contains(record));
  }
  added_.clusters = assign_ids(decision.clusters, former, stay, added_.listed, saved.clusters());
  find_confidence(pairs, decision);
  added_.links = joined_pairs(pairs, decision, saved.head.links_per_record).links;
  add_links_of_starting_groups(decision);
  sort_links(added_.links);
  added_.review = batch.questions();
  for (PairToAsk& pair : added_.review)
    std::tie(pair.a, pair.b) = std::minmax({set_.place_of(pair.a), set_.place_of(pair.b)});
  if (!added_.review.empty()) return;
  added_.review = choose_review(pairs, decision, added_.links, kMostQuestions, seed);
}

void Addition::list_records() {
  is_listed_.resize(set_.records().size());
  for (const std::uint32_t record : batch_.listed()) {
    const std::uint32_t place = set_.place_of(record);
    if (!is_listed_[place]) added_.listed.push_back(place);
    is_listed_[place] = true;
  }
}

/// A saved record keeps its own, unless it was alone and no longer is.
void Addition::find_confidence(const RecordPairs& pairs, const Decision& decision) {
  const SavedTables& saved = batch_.saved();
  added_.confidence = confidence_of_items(pairs, decision);
  for (std::uint32_t place = 0; place < added_.confidence.size(); ++place) {
    if (const auto placed = batch_.regrouped().find(set_.records()[place]);
        placed != batch_.regrouped().end()) {
      added_.confidence[place] = placed->second.confidence;
    } else if (scorer_->constraints().saved[place] != kNone) {
      const SavedRecord before = saved.record(set_.records()[place]);
      if (!decision.is_linked(place) || saved.cluster_size(before.cluster) > 1)
        added_.confidence[place] = before.confidence;
    }
  }
}

/// These need no merge: a row that is given again is in its cluster, and so is a known partner.
void Addition::add_links_of_starting_groups(const Decision& decision) {
  const Constraints& constraints = scorer_->constraints();
  const std::vector<std::size_t> sizes = count_by_label(decision.clusters);
  std::vector<JoinedPair> links;
  const SparseRows<std::uint32_t> groups = members_by_label(decision.start);
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    const Members members = groups.row(group);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (!is_listed_[members[i]]) continue;
      const std::size_t size = sizes[decision.clusters[members[i]]];
      const std::size_t reach =
          reach_in(size, data::links_per_member(size, batch_.saved().head.links_per_record));
      for (std::size_t j = i - std::min(i, reach); j < members.size() && j <= i + reach; ++j) {
        const auto [a, b] = std::minmax(members[i], members[j]);
        if ((j > i || !is_listed_[members[j]]) &&
            !std::ranges::binary_search(constraints.known, make_pair_key(a, b)))
          links.push_back({a, b, std::min(added_.confidence[a], added_.confidence[b])});
      }
    }
  }
  parallel_each(links.size(), [&](std::size_t at) {
    JoinedPair& link = links[at];
    link.weigh(scorer_->score(link.a, link.b).probability);
    if (constraints.is_known(link.a, link.b)) link.probability = 1;
  });
  std::ranges::copy_if(links, std::back_inserter(added_.links), [&](const JoinedPair& link) {
    return link.probability >= decision.threshold;
  });
}

}  // namespace sameish::matching::records
