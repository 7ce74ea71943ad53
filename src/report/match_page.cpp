#include "report/match_page.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/disjoint_sets.hpp"
#include "io/rdf/abbreviator.hpp"
#include "report/node_facts.hpp"
#include "report/node_map.hpp"
#include "report/row_names.hpp"
#include "report/term_facts.hpp"

namespace sameish::report {
namespace {

// These keep the page to a few megabytes.
constexpr std::size_t kMostFactsShown = 30;
constexpr std::size_t kConfidenceBins = 20;

/// The least certain links, and then an even sample of the others.
std::vector<const NewLink*> links_to_review(std::span<const NewLink> links, LinksShown shown) {
  const auto [least_certain, others] = shown;
  std::vector<Pair> rising(links.size());
  for (std::uint32_t at = 0; at < links.size(); ++at)
    rising[at] = make_pair_key(~falling_key(links[at].confidence), at);
  sort_pairs(rising);
  std::vector<const NewLink*> all;
  all.reserve(links.size());
  for (const Pair key : rising) all.push_back(&links[second_of(key)]);
  if (all.size() <= least_certain + others) return all;
  for (std::size_t i = 0; i < others; ++i)
    all[least_certain + i] = all[least_certain + i * (all.size() - least_certain) / others];
  all.resize(least_certain + others);
  return all;
}

/// By node: equal for those that the graph or the result says are the same.
Labels same_groups(const matching::Entities& entities, std::span<const data::Link> known,
                   const MatchResult& result) {
  DisjointSets groups(entities.graph.names.size());
  for (const Pair pair : data::pairs_of(entities.edges, data::term::same_as))
    groups.join(first_of(pair), second_of(pair));
  const auto join_same = [&](const auto& links) {
    for (const auto& link : links) {
      if (link.relation == Relation::same_as)
        groups.join(entities.targets[link.from], entities.targets[link.to]);
    }
  };
  join_same(known);
  join_same(result.links);
  return groups.labels();
}

/// The clusters of three or more that hold together least, each with its first members. A pair is
/// already among the links.
std::vector<LooseCluster> loose_clusters(const MatchResult& result) {
  // What a reader will look through.
  constexpr std::size_t kMostClusters = 20;
  constexpr std::size_t kMostMembers = 200;
  const SparseRows<std::uint32_t> members = members_by_label(result.clusters);
  std::vector<std::uint32_t> clusters = indices_below(result.cluster_coherence.size());
  std::erase_if(clusters, [&](std::uint32_t cluster) { return members.row(cluster).size() < 3; });
  std::ranges::stable_sort(
      clusters, {}, [&](std::uint32_t cluster) { return result.cluster_coherence[cluster]; });
  clusters.resize(std::min(clusters.size(), kMostClusters));
  std::vector<LooseCluster> loose;
  for (const std::uint32_t cluster : clusters) {
    const auto all = members.row(cluster);
    const auto shown = all.first(std::min(all.size(), kMostMembers));
    loose.push_back(
        {cluster + 1, result.cluster_coherence[cluster], all.size(), {shown.begin(), shown.end()}});
  }
  return loose;
}

/// Of the terms whose links are shown, and of the likeliest terms that have none.
std::vector<ReviewedLink> alternatives_shown(std::span<const matching::Alternative> all,
                                             std::span<const ReviewedLink> links,
                                             std::size_t most_unlinked) {
  std::set<std::size_t> terms;
  for (const ReviewedLink& link : links) terms.insert({link.from, link.to});
  std::vector<const matching::Alternative*> unlinked;
  for (const matching::Alternative& one : all) {
    if (!one.reason.empty()) unlinked.push_back(&one);
  }
  std::ranges::stable_sort(unlinked, std::greater(), &matching::Alternative::confidence);
  for (const auto* one : std::span(unlinked).first(std::min(unlinked.size(), most_unlinked)))
    terms.insert(one->term);
  std::vector<ReviewedLink> shown;
  for (const auto& [term, link, confidence, reason] : all) {
    if (!terms.contains(term)) continue;
    const bool is_narrower = link.relation == Relation::broad_match && link.from != term;
    shown.push_back({term,
                     link.from == term ? link.to : link.from,
                     std::string(is_narrower ? "narrowMatch" : to_string(link.relation)),
                     std::round(1e3 * confidence) / 1e3,
                     reason,
                     {}});
  }
  return shown;
}

/// The review, with nodes still as places among the targets.
Review choose_review(const MatchResult& result, const ModelPictures& model, LinksShown links) {
  const auto shown = [&](const auto& pair, Relation relation) {
    const auto parts = model.parts.find(unordered_pair(pair.from, pair.to));
    const bool has_parts = relation == Relation::same_as && parts != model.parts.end();
    return ReviewedLink{pair.from,
                        pair.to,
                        std::string(to_string(relation)),
                        std::round(1e3 * pair.confidence) / 1e3,
                        pair.reason,
                        has_parts ? parts->second : std::vector<ScorePart>()};
  };
  Review review;
  for (const NewLink* link : links_to_review(result.links, links))
    review.links.push_back(shown(*link, link->relation));
  for (const ReviewPair& pair : result.review)
    review.questions.push_back(shown(pair, Relation::same_as));
  review.alternatives = alternatives_shown(model.alternatives, review.links, links.sampled_others);
  review.least_certain = std::min(review.links.size(), links.least_certain);
  review.loose_clusters = loose_clusters(result);
  return review;
}

/// Each target that the review shows, with those that it is shown beside.
using Partners = std::map<std::size_t, std::vector<std::uint32_t>>;

Partners partners_in(const Review& review) {
  Partners partners;
  for (const auto* pairs : {&review.links, &review.questions, &review.alternatives}) {
    for (const ReviewedLink& pair : *pairs) {
      partners[pair.from].push_back(static_cast<std::uint32_t>(pair.to));
      partners[pair.to].push_back(static_cast<std::uint32_t>(pair.from));
    }
  }
  for (const LooseCluster& cluster : review.loose_clusters) {
    for (const std::size_t member : cluster.members) partners[member];
  }
  return partners;
}

std::string shown_name(data::NodeId node, const RowNames& rows, const NodeFacts& facts) {
  const std::string name = rows.of(node);
  return name.empty() ? facts.label(node) : name;
}

/// Describes the nodes of a review, and renumbers them.
class ReviewMaker {
 public:
  ReviewMaker(const matching::Entities& entities, const NodeFacts& facts, const Labels& groups,
              Review review)
      : entities_(entities),
        facts_(facts),
        groups_(groups),
        row_names_(entities.tables),
        abbreviator_(entities.graph),
        review_(std::move(review)) {}

  Review make(const Partners& partners, bool exact_match) && {
    std::map<std::size_t, std::size_t> places;
    for (const auto& [target, others] : partners) {
      places[target] = review_.nodes.size();
      review_.nodes.push_back(
          entities_.terms && entities_.is_term(target)
              ? describe_term(entities_.targets[target])
              : describe(entities_.targets[target], select(entities_.targets, others)));
    }
    for (auto* pairs : {&review_.links, &review_.questions, &review_.alternatives}) {
      for (ReviewedLink& pair : *pairs)
        std::tie(pair.from, pair.to) = std::pair(places[pair.from], places[pair.to]);
    }
    for (LooseCluster& cluster : review_.loose_clusters) {
      for (std::size_t& member : cluster.members) member = places[member];
    }

    review_.same_as = abbreviator_.curie(
        data::kTermIris[exact_match ? data::term::exact_match : data::term::same_as]);
    for (const auto& [name, iri] : abbreviator_.used()) review_.prefixes.push_back({name, iri});
    for (std::uint32_t text = 0; text < texts_.size(); ++text)
      review_.texts.emplace_back(texts_[text]);
    return std::move(review_);
  }

 private:
  ReviewedNode describe(data::NodeId node, std::span<const data::NodeId> partners) {
    std::vector<NodeFacts::Fact> facts(facts_.of(node).begin(), facts_.of(node).end());
    const std::size_t total = facts.size();
    if (total > kMostFactsShown) {
      std::set<std::uint64_t> shared;
      for (const data::NodeId partner : partners) {
        for (const NodeFacts::Fact& fact : facts_.of(partner)) shared.insert(fact.key);
      }
      std::ranges::stable_partition(facts,
                                    [&](const auto& fact) { return shared.contains(fact.key); });
      facts.resize(kMostFactsShown);
    }
    ReviewedNode described{abbreviator_.curie(entities_.graph.names[node]),
                           shown_name(node, row_names_, facts_),
                           total > facts.size(),
                           {}};
    for (const NodeFacts::Fact& fact : facts)
      add_fact(facts_.predicate_text(fact), facts_.value_text(fact), fact.key, described);
    return described;
  }

  ReviewedNode describe_term(data::NodeId node) {
    const data::KnowledgeGraph& graph = entities_.graph;
    ReviewedNode described{abbreviator_.curie(graph.names[node]),
                           entities_.terms->label(graph, node),
                           false,
                           {},
                           true};
    for (const auto& [heading, text, key] : facts_of_term(graph, *entities_.terms, node, groups_))
      add_fact(heading, text, key, described);
    return described;
  }

  void add_fact(std::string_view heading, std::string_view text, std::uint64_t key,
                ReviewedNode& node) {
    node.facts.insert(node.facts.end(), {texts_.intern(heading), texts_.intern(text),
                                         keys_.try_emplace(key, keys_.size()).first->second});
  }

  const matching::Entities& entities_;
  const NodeFacts& facts_;
  const Labels& groups_;
  RowNames row_names_;
  io::Abbreviator abbreviator_;
  data::NameTable texts_;
  std::map<std::uint64_t, std::uint32_t> keys_;
  Review review_;
};

std::vector<LinkCounts> count_links(std::span<const NewLink> links) {
  std::vector<LinkCounts> counts;
  counts.reserve(kRelations.size());
  for (const Relation relation : kRelations)
    counts.push_back({std::string(to_string(relation)), std::vector<std::size_t>(kConfidenceBins)});
  for (const NewLink& link : links) {
    const auto bin = static_cast<std::size_t>(link.confidence * kConfidenceBins);
    ++counts[data::index_of(link.relation)].bins[std::min(bin, kConfidenceBins - 1)];
  }
  return counts;
}

/// Most targets are alone, and would hide the clusters.
std::vector<std::uint32_t> targets_worth_mapping(const Labels& clusters) {
  std::vector<std::uint32_t> targets = indices_below(clusters.size());
  const SparseRows<std::uint32_t> members = members_by_label(clusters);
  std::erase_if(targets,
                [&](std::uint32_t target) { return members.row(clusters[target]).size() < 2; });
  return targets.empty() ? indices_below(clusters.size()) : targets;
}

}  // namespace

std::vector<Pair> pairs_shown(const MatchResult& result, LinksShown shown) {
  std::vector<Pair> pairs;
  for (const NewLink* link : links_to_review(result.links, shown))
    pairs.push_back(unordered_pair(link->from, link->to));
  for (const ReviewPair& pair : result.review) pairs.push_back(unordered_pair(pair.from, pair.to));
  sort_unique(pairs);
  return pairs;
}

Report match_page(const matching::Entities& entities, std::span<const data::Link> known,
                  const MatchResult& result, const ModelPictures& model, const Random& random,
                  Monitor& monitor) {
  const std::vector<std::uint32_t> worthy = targets_worth_mapping(result.clusters);
  const std::vector<std::uint32_t> mapped = select(
      worthy,
      sample_by_cluster(renumbered(select(result.clusters, worthy)), kMostMappedNodes, random));
  Review review = choose_review(result, model, {});
  const Partners partners = partners_in(review);
  std::vector<std::uint32_t> shown = mapped;
  for (const auto& [target, others] : partners) shown.push_back(static_cast<std::uint32_t>(target));
  const Labels groups = same_groups(entities, known, result);
  const NodeFacts facts(entities, select(entities.targets, shown), groups);

  Report report;
  report.curves = model.curves;
  report.fields = model.fields;
  NodeMap& map = report.maps.emplace_back();
  map.total = worthy.size();
  const RowNames row_names(entities.tables);
  for (const std::uint32_t target : mapped) {
    map.names.push_back(result.nodes[target]);
    map.labels.push_back(shown_name(entities.targets[target], row_names, facts));
    map.clusters.push_back(result.clusters[target] + 1);
  }
  map.positions = map_positions(result.embedding.empty()
                                    ? facts.as_points(select(entities.targets, mapped))
                                    : rows_of(result.embedding, result.nodes.size(), mapped),
                                random, monitor.progress("report"));
  report.sizes.push_back(count_cluster_sizes("", result.clusters));
  report.link_counts = count_links(result.links);
  report.review =
      ReviewMaker(entities, facts, groups, std::move(review)).make(partners, result.exact_match);
  return report;
}

Report links_page(const matching::Entities& entities, std::span<const data::Link> known,
                  const MatchResult& result, const ModelPictures& model) {
  Review review = choose_review(result, model, kLinksOfApply);
  const Partners partners = partners_in(review);
  std::vector<data::NodeId> shown;
  for (const auto& [target, others] : partners) shown.push_back(entities.targets[target]);
  const Labels groups = same_groups(entities, known, result);
  const NodeFacts facts(entities, shown, groups);
  Report report;
  report.link_counts = count_links(result.links);
  report.review =
      ReviewMaker(entities, facts, groups, std::move(review)).make(partners, result.exact_match);
  return report;
}

}  // namespace sameish::report
