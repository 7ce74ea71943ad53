// From a scorer to links, clusters and all that is said about them.
#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"
#include "data/link_limit.hpp"
#include "match/records/findings.hpp"
#include "match/records/matcher.hpp"
#include "match/records/review.hpp"

namespace sameish::matching::records {
namespace {

/// Whether the two differ in an identifying field or lack it, as lookalikes do.
bool is_doubtful(const PairScorer& scorer, const Merge& merge) {
  const Prepared& prepared = scorer.prepared();
  if (constraint_on(scorer.constraints(), prepared.values, merge.a, merge.b) ==
      Constraint::must_link)
    return false;
  const auto pattern = prepared.pattern_of(merge.a, merge.b);
  const auto is_close = [](Comparison one) {
    return is_main(feature_of(one)) && level_of(one) >= kOneEdit;
  };
  const auto is_far = [](Comparison one) {
    return is_main(feature_of(one)) && level_of(one) < kOneEdit;
  };
  const auto& identifying =
      scorer.model().mixtures[prepared.block_of(merge.a, merge.b)].identifying;
  return std::ranges::any_of(pattern, is_far) ||
         2 * std::ranges::count_if(pattern, is_close) <= std::ssize(identifying);
}

/// Works in the numbers of `Values`, and turns them into the caller's at the end.
class Linker {
 public:
  Linker(const PairScorer& scorer, const LinkOptions& options)
      : scorer_(scorer),
        prepared_(scorer.prepared()),
        options_(options),
        asked_(prepared_.values.size(), options.only.empty()) {
    for (const std::uint32_t place : options.only) asked_[prepared_.values.numbers[place]] = true;
  }

  Linkage run(const OnProgress& progress) && {
    merges_ = find_merges(scorer_, options_.threshold);
    if (!options_.only.empty()) keep_asked_merges();
    progress(1, 4);
    std::vector<Tally> unmade;
    side_by_side([&] { write_links(); },
                 [&] {
                   unmade = tally_the_rest();
                   find_confidence();
                 });
    findings_.tallies.insert(findings_.tallies.end(), unmade.begin(), unmade.end());
    progress(2, 4);
    side_by_side([&] { review(); }, [&] { estimate(); });
    progress(3, 4);
    for (const Block& block : prepared_.blocks) result_.candidates += block.candidates;
    if (options_.top > 0) rank_candidates();
    renumber();
    return std::move(result_);
  }

 private:
  std::span<const Merge> made() const { return merges_from(merges_, options_.threshold); }

  void review() {
    if (!options_.reviews_links && !result_.links.empty()) return;
    result_.review =
        choose_review(scorer_, made(), result_.links, asked_, options_.review, options_.seed);
  }

  void estimate() {
    const double share_asked = static_cast<double>(std::ranges::count(asked_, true)) /
                               std::max(1.0, static_cast<double>(asked_.size()));
    result_.estimate =
        estimate_links(scorer_, std::move(findings_), surest_, share_asked, options_.threshold);
  }

  template <class Visit>
  void for_each_candidate(const Visit& visit) const {
    for (std::size_t number = 0; number < prepared_.blocks.size(); ++number) {
      const Block& block = prepared_.blocks[number];
      for (std::size_t at = 0; at < block.candidates; ++at)
        visit(block.pairs[at], scorer_.scored(number).probabilities[at],
              scorer_.scored(number).log_odds[at]);
    }
  }

  /// Clusters that hold no record that is asked for stay as the known links have them.
  void keep_asked_merges() {
    const Labels clusters = clusters_after(scorer_.constraints(), made());
    std::vector<bool> wanted(clusters.size());
    for (std::size_t record = 0; record < clusters.size(); ++record)
      wanted[clusters[record]] = wanted[clusters[record]] || asked_[record];
    std::erase_if(merges_, [&](const Merge& merge) {
      return !wanted[clusters[merge.a]] && !wanted[clusters[merge.b]];
    });
  }

  void write_links() {
    std::vector<RecordLink>& links = result_.links;
    const std::span<const Merge> merges = made();
    std::vector<std::uint8_t> is_in_doubt(merges.size());
    parallel_each(merges.size(), [&](std::size_t at) {
      is_in_doubt[at] = is_doubtful(scorer_, merges[at]) ? 1 : 0;
    });
    std::vector<bool> doubtful;
    result_.clusters = clusters_after(scorer_.constraints(), merges);
    std::vector<std::size_t> sizes(result_.clusters.size());
    for (const std::uint32_t cluster : result_.clusters) ++sizes[cluster];
    // By cluster. Pairs that are known, or not asked for, count as sure.
    std::vector<double> judged(sizes.size());
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster)
      judged[cluster] = 0.5 * static_cast<double>(sizes[cluster] * (sizes[cluster] - 1));
    replay(scorer_.constraints(), merges, [&](const Merge& merge, Members of_a, Members of_b) {
      const std::uint32_t cluster = result_.clusters[merge.a];
      judged[cluster] -= static_cast<double>(of_a.size() * of_b.size());
      const std::size_t most = data::links_per_member(sizes[cluster], options_.links_per_record);
      for_each_joined(of_a, of_b, reach_in(sizes[cluster], most),
                      [&](std::uint32_t a, std::uint32_t b) {
                        ++judged[cluster];
                        if (asked_[a] || asked_[b])
                          links.push_back({std::min(a, b), std::max(a, b), merge.probability});
                      });
      doubtful.resize(links.size(), is_in_doubt[&merge - merges.data()] != 0);
    });
    std::vector<float> alone(links.size());
    parallel_ranges(links.size(), 2048, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; ++at) {
        const auto ends = [&](std::size_t one) {
          return make_pair_key(links[one].a, links[one].b);
        };
        alone[at] = at > begin && scorer_.score_alike(ends(at - 1), ends(at))
                        ? alone[at - 1]
                        : scorer_.score(links[at].a, links[at].b).probability;
        links[at].implied = alone[at] < std::min(0.5F, links[at].probability);
        links[at].probability = link_probability(links[at].probability, alone[at]);
      }
    });
    std::vector<double> doubts(prepared_.values.size());
    for (std::size_t at = 0; at < links.size(); ++at) {
      doubts[result_.clusters[links[at].a]] += 1 - alone[at];
      findings_.tallies.push_back({links[at].probability, 1, doubtful[at]});
    }
    for (std::size_t cluster = 0; cluster < sizes.size() && sizes[cluster] > 0; ++cluster) {
      result_.coherence.push_back(
          static_cast<float>(1 - doubts[cluster] / std::max(1.0, judged[cluster])));
    }
    std::erase_if(links,
                  [&](const RecordLink& link) { return link.probability < options_.threshold; });
  }

  /// Returns the tallies of the merges below the threshold.
  std::vector<Tally> tally_the_rest() {
    std::vector<Tally> unmade;
    surest_.resize(prepared_.values.size());
    for (const Pair pair : scorer_.constraints().known)
      surest_[first_of(pair)] = surest_[second_of(pair)] = 1;
    const Labels widest =
        replay(scorer_.constraints(), merges_, [&](const Merge& merge, Members a, Members b) {
          for (const std::uint32_t end : {merge.a, merge.b})
            surest_[end] = std::max(surest_[end], merge.probability);
          if (merge.probability >= options_.threshold) return;
          const auto others = [&](Members side) {
            return static_cast<double>(
                std::ranges::count_if(side, [&](auto one) { return !asked_[one]; }));
          };
          unmade.push_back({merge.probability,
                            static_cast<double>(a.size() * b.size()) - others(a) * others(b),
                            true});
        });
    for_each_candidate([&](Pair pair, float probability, float /*log_odds*/) {
      if (probability > 0 && widest[first_of(pair)] != widest[second_of(pair)] &&
          (asked_[first_of(pair)] || asked_[second_of(pair)]))
        findings_.missed += std::min(probability, 0.5F);
    });
    return unmade;
  }

  /// Of a member, that of its surest link; of a record that is alone, that it has no partner.
  void find_confidence() {
    std::vector<float> rival(prepared_.values.size());
    for_each_candidate([&](Pair pair, float probability, float /*log_odds*/) {
      for (const std::uint32_t end : {first_of(pair), second_of(pair)})
        rival[end] = std::max(rival[end], probability);
    });
    for (std::size_t record = 0; record < rival.size(); ++record) {
      const float surest = surest_[record];
      result_.confidence.push_back(surest > 0 && surest >= options_.threshold ? surest
                                                                              : 1 - rival[record]);
    }
  }

  void rank_candidates() {
    using Ranked = std::tuple<float, float, std::uint32_t>;
    auto lists = group_by_row<Ranked>(prepared_.values.size(), [&](auto add) {
      for_each_candidate([&](Pair pair, float probability, float log_odds) {
        const std::uint32_t a = first_of(pair);
        const std::uint32_t b = second_of(pair);
        // With several sources, a record's neighbours in its own are no candidates unless they
        // match.
        const bool is_aside = prepared_.sources.size() > 1 &&
                              prepared_.values.sources[a] == prepared_.values.sources[b];
        if (scorer_.constraints().is_known(a, b) || scorer_.constraints().is_rejected(a, b) ||
            (is_aside && probability < kLeastMerge))
          return;
        if (asked_[a]) add(a, {probability, log_odds, b});
        if (asked_[b]) add(b, {probability, log_odds, a});
      });
    });
    for (const std::uint32_t record : prepared_.values.numbers) {
      const auto list = lists.row(record);
      std::ranges::sort(list, std::greater{});
      for (const auto& [probability, log_odds, other] :
           list.first(std::min(list.size(), options_.top)))
        result_.top.push_back(
            {prepared_.values.places[record], prepared_.values.places[other], probability});
    }
  }

  void renumber() {
    const Values& values = prepared_.values;
    const auto place = [&](auto& pair) {
      std::tie(pair.a, pair.b) = std::minmax(values.places[pair.a], values.places[pair.b]);
    };
    std::ranges::for_each(result_.links, place);
    std::ranges::for_each(result_.review, place);
    std::ranges::sort(result_.links, {}, [](const RecordLink& link) {
      return std::tuple(-link.probability, link.a, link.b);
    });
    const Labels before = select(result_.clusters, values.numbers);
    const std::vector<float> coherence = result_.coherence;
    result_.clusters = renumbered(before);
    for (std::size_t record = 0; record < before.size(); ++record)
      result_.coherence[result_.clusters[record]] = coherence[before[record]];
    result_.confidence = select(result_.confidence, values.numbers);
  }

  const PairScorer& scorer_;
  const Prepared& prepared_;
  const LinkOptions& options_;
  std::vector<bool> asked_;
  std::vector<Merge> merges_;
  Findings findings_;
  std::vector<float>
      surest_;  ///< Of each record: the probability of its surest link, known or new.
  Linkage result_;
};

}  // namespace

Linkage apply(const Scorer& scorer, const LinkOptions& options, const OnProgress& progress) {
  return apply(scorer.pairs(), options, progress);
}

Linkage apply(const PairScorer& scorer, const LinkOptions& options, const OnProgress& progress) {
  return Linker(scorer, options).run(progress);
}

}  // namespace sameish::matching::records
