#include "match/records/saved/addition.hpp"

#include <tuple>

#include "data/link_limit.hpp"
#include "match/records/matcher.hpp"
#include "match/records/review.hpp"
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

  const std::vector<Merge> all = find_merges(*scorer_, saved.head.threshold);
  const std::span<const Merge> merges = merges_from(all, saved.head.threshold);
  const Labels groups = clusters_after(scorer_->constraints(), merges);
  Labels former;
  std::vector<bool> stay;
  for (const std::uint32_t record : set_.records()) {
    const bool is_heir = !batch.is_new(record) && !batch.reuses_id(record);
    former.push_back(is_heir ? saved.record(record).cluster : kNone);
    stay.push_back(!batch.is_unplaced(record) && !batch.regrouped().contains(record));
  }
  added_.clusters = assign_ids(groups, former, stay, added_.listed, saved.clusters());
  find_confidence(merges);
  write_links(merges, groups);
  added_.review = batch.questions();
  for (ReviewPair& pair : added_.review)
    std::tie(pair.a, pair.b) = std::minmax({set_.place_of(pair.a), set_.place_of(pair.b)});
  if (!added_.review.empty()) return;
  added_.review =
      choose_review(*scorer_, merges, added_.links, is_listed_, LinkOptions().review, seed);
}

void Addition::list_records() {
  is_listed_.resize(set_.records().size());
  for (const std::uint32_t record : batch_.listed()) {
    const std::uint32_t place = set_.place_of(record);
    if (!is_listed_[place]) added_.listed.push_back(place);
    is_listed_[place] = true;
  }
}

/// As in a whole run: of a member, that of its surest link; of one that is alone, that it has no
/// partner. A saved record keeps its own, unless it was alone and no longer is.
void Addition::find_confidence(std::span<const Merge> merges) {
  const Prepared& prepared = set_.prepared();
  std::vector<float> rival(prepared.values.size());
  for (std::size_t number = 0; number < prepared.blocks.size(); ++number) {
    const Block& block = prepared.blocks[number];
    for (std::size_t at = 0; at < block.candidates; ++at) {
      for (const std::uint32_t end : {first_of(block.pairs[at]), second_of(block.pairs[at])})
        rival[end] = std::max(rival[end], scorer_->scored(number).probabilities[at]);
    }
  }
  std::vector<float> surest(rival.size());
  for (const Pair pair : prepared.constraints.known)
    surest[first_of(pair)] = surest[second_of(pair)] = 1;
  for (const Merge& merge : merges) {
    for (const std::uint32_t end : {merge.a, merge.b})
      surest[end] = std::max(surest[end], merge.probability);
  }
  const SavedTables& saved = batch_.saved();
  for (std::uint32_t place = 0; place < rival.size(); ++place) {
    float confidence = surest[place] > 0 ? surest[place] : 1 - rival[place];
    if (const auto placed = batch_.regrouped().find(set_.records()[place]);
        placed != batch_.regrouped().end()) {
      confidence = placed->second.confidence;
    } else if (prepared.constraints.saved[place] != kNone) {
      const SavedRecord before = saved.record(set_.records()[place]);
      if (surest[place] == 0 || saved.cluster_size(before.cluster) > 1)
        confidence = before.confidence;
    }
    added_.confidence.push_back(confidence);
  }
}

void Addition::write_links(std::span<const Merge> merges, const Labels& groups) {
  const Constraints& constraints = scorer_->constraints();
  const SavedHead& head = batch_.saved().head;
  std::vector<std::size_t> sizes(groups.size());
  for (const std::uint32_t group : groups) ++sizes[group];
  const auto reach_of = [&](std::uint32_t member) {
    const std::size_t size = sizes[groups[member]];
    return reach_in(size, data::links_per_member(size, head.links_per_record));
  };
  std::vector<RecordLink>& links = added_.links;
  const auto add = [&](std::uint32_t a, std::uint32_t b, float probability) {
    if ((is_listed_[a] || is_listed_[b]) &&
        !std::ranges::binary_search(constraints.known, unordered_pair(a, b)))
      links.push_back({std::min(a, b), std::max(a, b), probability});
  };
  // These need no merge: a row that is given again is in its cluster, and so is a known partner.
  const SparseRows<std::uint32_t> joined = members_by_label(constraints.starting_groups());
  for (std::size_t group = 0; group < joined.rows(); ++group) {
    const Members members = joined.row(group);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (!is_listed_[members[i]]) continue;
      const std::size_t reach = reach_of(members[i]);
      for (std::size_t j = i - std::min(i, reach); j < members.size() && j <= i + reach; ++j) {
        if (j > i || !is_listed_[members[j]])
          add(members[i], members[j],
              std::min(added_.confidence[members[i]], added_.confidence[members[j]]));
      }
    }
  }
  replay(constraints, merges, [&](const Merge& merge, Members a, Members b) {
    for_each_joined(a, b, reach_of(merge.a), [&](std::uint32_t one, std::uint32_t other) {
      add(one, other, merge.probability);
    });
  });
  parallel_ranges(links.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (RecordLink& link : std::span(links).subspan(begin, end - begin)) {
      const float alone = scorer_->score(link.a, link.b).probability;
      link.implied = alone < std::min(0.5F, link.probability);
      link.probability =
          constraints.is_known(link.a, link.b) ? 1 : link_probability(link.probability, alone);
    }
  });
  std::erase_if(links, [&](const RecordLink& link) { return link.probability < head.threshold; });
  std::ranges::sort(links, {}, [](const RecordLink& link) {
    return std::tuple(-link.probability, link.a, link.b);
  });
}

}  // namespace sameish::matching::records
