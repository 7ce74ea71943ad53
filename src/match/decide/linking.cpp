#include "match/decide/linking.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "match/records/matcher.hpp"
#include "match/records/review.hpp"

namespace sameish::matching {
namespace {

/// The sameAs links that only follow from known ones.
std::vector<Candidate> implied_by_known(const Problem& problem, std::span<const data::Link> known) {
  /// Bounds the output, since a group has a pair for every two of its nodes.
  constexpr std::size_t kLargestGroup = 64;
  std::vector<Candidate> implied;
  const SparseRows<Item> groups = members_by_label(problem.same);
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    const auto members = groups.row(group);
    for (std::size_t i = 0; i < members.size() && members.size() <= kLargestGroup; ++i) {
      for (const Item other : members.subspan(i + 1)) {
        const data::Link link{members[i], other, Relation::same_as};
        const bool is_new = !std::ranges::binary_search(known, link) &&
                            !std::ranges::binary_search(problem.cannot_link, ends_of(link));
        const bool is_asked = problem.asked[link.from] || problem.asked[other];
        if (is_new && is_asked &&
            problem.pairing.allows(problem.pairing.pool_of(link.from),
                                   problem.pairing.pool_of(other)))
          implied.push_back({link, 1});
      }
    }
  }
  return implied;
}

/// The sameAs pairs whose answers would teach most, chosen as the record model chooses its own.
std::vector<ReviewPair> pairs_to_review(const Problem& problem,
                                        std::span<const Candidate> candidates, const Choice& choice,
                                        const EvidenceSet& evidence, std::uint64_t seed) {
  std::vector<double> sizes(choice.groups.size());
  for (const std::uint32_t group : choice.groups) ++sizes[group];
  std::array<std::vector<records::Doubt>, 2> sides;
  std::vector<records::RecordLink> links;
  for (const auto& [link, probability, score] : choice.links) {
    if (link.relation != Relation::same_as) continue;
    links.push_back({link.from, link.to, probability});
    sides[0].push_back({records::worth_of(probability, sizes[choice.groups[link.from]] - 1),
                        {link.from, link.to, probability, true},
                        kNone});
  }
  for (const auto& [link, probability, score] : candidates) {
    const std::uint32_t a = choice.groups[link.from];
    const std::uint32_t b = choice.groups[link.to];
    if (link.relation != Relation::same_as || a == b || probability < kLeastProbability ||
        (problem.clash && problem.clash(link.from, link.to)))
      continue;
    sides[1].push_back({records::worth_of(std::min(probability, 0.5F), sizes[a] * sizes[b]),
                        {link.from, link.to, probability},
                        unordered_pair(a, b)});
  }
  std::vector<ReviewPair> review;
  for (const records::ReviewPair& pair :
       records::take_in_turns(std::move(sides), links, records::LinkOptions().review, seed,
                              [](records::Doubt&) { return true; }))
    review.push_back(
        {pair.a, pair.b, pair.probability, evidence.reason(pair.a, pair.b), pair.random});
  return review;
}

/// The record model's lookalikes, less those of its links that the graph has overruled.
Allowance lookalikes_left(const Seeds& seeds, std::span<const Candidate> links) {
  std::vector<Pair> kept;
  for (const auto& [link, probability, score] : links) {
    if (link.relation == Relation::same_as && probability >= 0.5F) kept.push_back(ends_of(link));
  }
  sort_pairs(kept);
  const auto overruled =
      static_cast<double>(std::ranges::count_if(seeds.matches, [&](const Match& match) {
        return !std::ranges::binary_search(kept, match.ends());
      }));
  const auto per_link = [&](double lookalikes) {
    return std::max(0.0, lookalikes - overruled) / std::max(1.0, static_cast<double>(kept.size()));
  };
  return {per_link(seeds.lookalikes), per_link(seeds.most_lookalikes)};
}

void say_what_checks_the_links(const EstimateBasis& basis, double links, Findings& findings) {
  const Seeds* seeds = basis.seeds;
  findings.can_tell = true;
  if (basis.of_terms) {
    findings.rests_on =
        "probabilities that were calibrated on public ontologies; no known link checks it";
  } else if (seeds != nullptr && seeds->can_tell &&
             2 * static_cast<double>(seeds->matches.size()) >= links) {
    findings.rests_on =
        "the model's probabilities, with an allowance for lookalikes; no known link checks it";
  } else {
    findings.can_tell = false;
    findings.rests_on =
        links == 0 ? "no literal or known link shows what a match looks like"
                   : "there are too few known links to hold some out, and no literals check them";
  }
}

/// `links` are those that any threshold would give. Only those of `options.relations` count.
Findings findings_of(std::span<const Candidate> links, const EstimateBasis& basis,
                     const LinkOptions& options) {
  /// Chosen on the evaluation sets.
  constexpr double kOverconfidence = 3;
  Findings findings{.tallies = {},
                    .missed = basis.missed,
                    .known = basis.known,
                    .overconfidence = kOverconfidence};
  for (const Relation relation : options.relations)
    findings.validations[data::index_of(relation)] = basis.validations[data::index_of(relation)];
  const data::RelationSet wanted(options.relations);
  for (const auto& [link, probability, score] : links) {
    if (wanted.contains(link.relation))
      findings.tallies.push_back(
          {probability, 1, link.relation == Relation::same_as, link.relation});
  }
  if (basis.seeds != nullptr) findings.allowance = lookalikes_left(*basis.seeds, links);
  say_what_checks_the_links(basis, links_reaching(findings.tallies, options.threshold), findings);
  return findings;
}

}  // namespace

std::vector<Candidate> best_of_each_pair(const Problem& problem,
                                         std::span<const Candidate> candidates) {
  SparseRows<Candidate> by_first_end = group_by_row<Candidate>(problem.targets, [&](auto add) {
    for (const Candidate& candidate : candidates) {
      if (problem.asked[candidate.link.from] || problem.asked[candidate.link.to])
        add(first_of(ends_of(candidate.link)), candidate);
    }
  });
  // One relation for each pair: the likeliest.
  parallel_for(problem.targets, [&](std::size_t item) {
    std::ranges::stable_sort(by_first_end.row(item), {}, [](const Candidate& candidate) {
      return std::pair(ends_of(candidate.link), -candidate.probability);
    });
  });
  std::vector<Candidate> best = std::move(by_first_end.entries);
  const auto repeats = std::ranges::unique(
      best, {}, [](const Candidate& candidate) { return ends_of(candidate.link); });
  best.erase(repeats.begin(), repeats.end());
  return best;
}

std::vector<bool> unlinked_targets(const Problem& problem, std::span<const data::Link> known,
                                   const Choice& choice) {
  std::vector<bool> unlinked(problem.pairing.items());
  std::fill_n(unlinked.begin(), problem.targets, true);
  for (const data::Link& link : known) unlinked[link.from] = unlinked[link.to] = false;
  for (const Candidate& chosen : choice.links)
    unlinked[chosen.link.from] = unlinked[chosen.link.to] = false;
  return unlinked;
}

std::vector<NewLink> explain_links(const Problem& problem, std::span<const data::Link> known,
                                   const Choice& choice, const EvidenceSet& evidence,
                                   const OnProgress& progress) {
  std::vector<NewLink> links(choice.links.size());
  parallel_ranges(choice.links.size(), 1024, [&](std::size_t begin, std::size_t end) {
    progress(begin, choice.links.size());
    for (std::size_t i = begin; i < end; ++i) {
      const auto& [link, probability, score] = choice.links[i];
      links[i] = {link.from, link.to, link.relation, probability,
                  evidence.reason(link.from, link.to)};
    }
  });
  const auto add_implied = [&](std::span<const Candidate> implied, const char* reason) {
    for (const auto& [link, probability, score] : implied)
      links.push_back({link.from, link.to, link.relation, probability, reason});
  };
  add_implied(choice.implied, "follows from other sameAs links");
  add_implied(implied_by_known(problem, known), "follows from known sameAs links");
  const auto implied = links.begin() + std::ssize(choice.links);
  std::ranges::stable_sort(implied, links.end(), std::greater(), &NewLink::confidence);
  std::ranges::inplace_merge(links, implied, std::greater(), &NewLink::confidence);
  return links;
}

std::vector<RankedCandidate> rank_candidates(const Problem& problem,
                                             std::span<const Candidate> candidates,
                                             std::span<const NewLink> links, std::size_t top) {
  std::vector<RankedCandidate> ranked;
  if (top == 0) return ranked;
  std::vector<Pair> chosen;
  chosen.reserve(links.size());
  for (const NewLink& link : links) chosen.push_back(ends_of({link.from, link.to, link.relation}));
  sort_pairs(chosen);
  SparseRows<std::uint32_t> lists = group_by_row<std::uint32_t>(problem.targets, [&](auto add) {
    for (std::uint32_t i = 0; i < candidates.size(); ++i) {
      for (const Item end : {candidates[i].link.from, candidates[i].link.to}) {
        if (problem.asked[end]) add(end, i);
      }
    }
  });
  std::vector<bool> is_chosen;
  for (const Candidate& candidate : candidates)
    is_chosen.push_back(std::ranges::binary_search(chosen, ends_of(candidate.link)));
  for (Item item = 0; item < problem.targets; ++item) {
    const auto list = lists.row(item);
    std::ranges::stable_sort(list, std::greater(), [&](std::uint32_t i) {
      // Very low probabilities mostly reflect the rivals, so such candidates are ranked by score.
      const float probability =
          candidates[i].probability < kLeastProbability ? 0 : candidates[i].probability;
      return std::tuple(bool{is_chosen[i]}, probability, candidates[i].score);
    });
    for (const std::uint32_t i : list.first(std::min(top, list.size()))) {
      const auto& [link, probability, score] = candidates[i];
      ranked.push_back({item, link.from == item ? link.to : link.from, probability});
    }
  }
  return ranked;
}

TargetClusters cluster_targets(std::size_t targets, std::span<const data::Link> known,
                               const Choice& choice, std::span<const Candidate> candidates,
                               std::vector<Relation> cluster_by) {
  cluster_by.push_back(Relation::same_as);
  const data::RelationSet joins(cluster_by);
  DisjointSets clusters(targets);
  std::vector<float> surest(targets);
  const auto join = [&](const data::Link& link, float probability) {
    if (!joins.contains(link.relation)) return;
    clusters.join(link.from, link.to);
    for (const Item end : {link.from, link.to})
      surest[end] = std::max({surest[end], probability, 1e-6F});
  };
  for (const data::Link& link : known) join(link, 1);
  for (const Candidate& chosen : choice.links) join(chosen.link, chosen.probability);

  // A node on its own is as sure of that as its best candidate is unlikely.
  std::vector<float> confidence(targets, 1);
  for (const auto& [link, probability, score] : candidates) {
    for (const Item end : {link.from, link.to}) {
      if (joins.contains(link.relation))
        confidence[end] = std::min(confidence[end], 1 - probability);
    }
  }
  for (Item item = 0; item < targets; ++item) {
    if (surest[item] > 0) confidence[item] = surest[item];
  }
  TargetClusters result{clusters.labels(), std::move(confidence), {}};
  for (Item item = 0; item < targets; ++item) {
    if (result.labels[item] == result.coherence.size()) result.coherence.push_back(1);
    float& coherence = result.coherence[result.labels[item]];
    if (!choice.groups.empty())
      coherence = std::min(coherence, choice.coherence[choice.groups[item]]);
  }
  return result;
}

Prediction describe_choice(const Problem& problem, std::span<const Candidate> candidates,
                           const Choice& choice, const EvidenceSet& reasons,
                           const EstimateBasis& basis, const LinkOptions& options,
                           std::uint64_t seed, const OnProgress& progress) {
  Prediction prediction;
  prediction.pairs_weighed = candidates.size();
  prediction.links = explain_links(problem, basis.known, choice, reasons, progress);
  prediction.candidates = rank_candidates(problem, candidates, prediction.links, options.top);
  auto [labels, confidence, coherence] =
      cluster_targets(problem.targets, basis.known, choice, candidates, options.cluster_by);
  prediction.clusters = std::move(labels);
  prediction.cluster_confidence = std::move(confidence);
  prediction.cluster_coherence = std::move(coherence);
  prediction.review = pairs_to_review(problem, candidates, choice, reasons, seed);
  if (options.threshold == 0 && problem.aligns) {
    const std::vector<bool> unlinked = unlinked_targets(problem, basis.known, choice);
    for (Item item = 0; item < problem.targets; ++item)
      prediction.unmatched += unlinked[item] && problem.asked[item] ? 1 : 0;
  }
  std::vector<Candidate> possible =
      options.threshold <= kLeastProbability
          ? choice.all()
          : choose_links(candidates, problem, kLeastProbability).all();
  std::ranges::copy(implied_by_known(problem, basis.known), std::back_inserter(possible));
  prediction.estimate = estimate_quality(findings_of(possible, basis, options), options.threshold);
  return prediction;
}

}  // namespace sameish::matching
