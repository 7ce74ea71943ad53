// `apply` on a model of graphs or ontologies: the saved links stand as known ones, and only the
// links of the new nodes are sought.
#include <algorithm>

#include "jobs/apply_kinds.hpp"
#include "jobs/graph_model.hpp"
#include "jobs/match_methods.hpp"
#include "jobs/match_names.hpp"
#include "jobs/match_results.hpp"
#include "jobs/new_triples.hpp"
#include "jobs/recency.hpp"
#include "jobs/removed_triples.hpp"
#include "match/entities/named_fields.hpp"
#include "match/records/saved/cluster_ids.hpp"

namespace sameish::jobs {
namespace {

bool holds(std::span<const data::Link> sorted, const data::Link& link) {
  return std::ranges::binary_search(sorted, link);
}

/// What the model had, between places among the task's targets.
struct Earlier {
  Labels clusters;  ///< kNone for a new target.
  std::vector<data::Link> known;
  std::vector<data::Link> found;
  std::vector<data::Link> rejected;
};

Earlier earlier_in(const matching::Task& task, matching::SavedLinks saved) {
  const auto place = [&](data::NodeId node) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(task.targets, node) -
                                      task.targets.begin());
  };
  Earlier earlier{Labels(task.targets.size(), kNone), std::move(saved.known),
                  std::move(saved.found), std::move(saved.rejected)};
  for (const auto& [node, cluster] : saved.targets) earlier.clusters[place(node)] = cluster;
  for (auto* links : {&earlier.known, &earlier.found, &earlier.rejected}) {
    for (data::Link& link : *links) link = {place(link.from), place(link.to), link.relation};
  }
  return earlier;
}

/// Joins this call's decisions, which the task has, with the earlier ones, which they overrule.
/// Takes out the found links of a cluster that a decision contradicts. Returns the targets whose
/// links are to be sought.
std::vector<bool> settle_decisions(const std::vector<bool>& is_sought,
                                   const std::vector<bool>& is_revised, Earlier& earlier,
                                   matching::Task& task) {
  const auto is_marked = [&](const std::vector<bool>& marks, std::uint32_t place) {
    return task.targets[place] < marks.size() && marks[task.targets[place]];
  };
  std::vector<bool> asked(task.targets.size());
  for (std::uint32_t place = 0; place < asked.size(); ++place)
    asked[place] = earlier.clusters[place] == kNone || is_marked(is_sought, place);
  // The saved triples state their links again.
  std::erase_if(task.links, [&](const data::Link& link) { return holds(earlier.known, link); });
  std::erase_if(task.rejected,
                [&](const data::Link& link) { return holds(earlier.rejected, link); });
  std::erase_if(earlier.known, [&](const data::Link& link) { return holds(task.rejected, link); });
  std::erase_if(earlier.rejected, [&](const data::Link& link) { return holds(task.links, link); });
  Labels divided;
  for (const auto* decisions : {&task.links, &task.rejected}) {
    for (const auto& [from, to, relation] : *decisions) {
      asked[from] = asked[to] = true;
      const bool parts_them = (relation == Relation::same_as) == (decisions == &task.rejected);
      if (parts_them && earlier.clusters[from] == earlier.clusters[to])
        divided.push_back(earlier.clusters[from]);
    }
  }
  for (std::uint32_t place = 0; place < asked.size(); ++place) {
    if (task.exclusions.is_unmatched(task.targets[place]) || is_marked(is_revised, place))
      divided.push_back(earlier.clusters[place]);
  }
  std::ranges::sort(divided);
  const auto is_divided = [&](std::uint32_t place) {
    return std::ranges::binary_search(divided, earlier.clusters[place]);
  };
  for (std::uint32_t place = 0; place < asked.size(); ++place)
    asked[place] = asked[place] || is_divided(place);
  std::erase_if(earlier.found, [&](const data::Link& link) {
    return holds(task.rejected, link) || holds(task.links, link) ||
           is_marked(is_revised, link.from) || is_marked(is_revised, link.to) ||
           task.exclusions.is_unmatched(task.targets[link.from]) ||
           task.exclusions.is_unmatched(task.targets[link.to]) ||
           (is_divided(link.from) && earlier.clusters[link.from] == earlier.clusters[link.to]);
  });
  for (const auto& [now, before] :
       {std::pair(&task.links, &earlier.known), {&task.rejected, &earlier.rejected}}) {
    now->insert(now->end(), before->begin(), before->end());
    data::normalise(*now);
  }
  return asked;
}

/// Whether this call has a decision that the model lacks, and the model has weights to learn.
bool can_teach(const matching::Task& task, const Earlier& earlier,
               std::span<const matching::Parameters> parameters) {
  return std::ranges::any_of(parameters, &matching::Parameters::has_weights) &&
         !(std::ranges::includes(earlier.known, task.links) &&
           std::ranges::includes(earlier.rejected, task.rejected));
}

/// Whether most of the targets, or most of the links, are new to what was learned. A model that has
/// seen few matches knows little of them. Each doubling costs one whole run.
bool has_outgrown(std::span<const matching::Parameters> parameters, std::size_t targets,
                  std::size_t links) {
  return std::ranges::any_of(parameters, [&](const matching::Parameters& cohort) {
    return cohort.has_weights() && (targets > 2 * cohort.targets || links > 2 * cohort.links);
  });
}

/// A run adds the names that it derives, and the next would add them again.
void drop_derived_names(std::size_t given_attributes, matching::Task& task) {
  task.graph.attributes.resize(given_attributes);
  task.terms.reset();
}

/// Those of a whole run with the user's decisions. The links that the model found would only teach
/// it what it thinks already.
std::vector<matching::Parameters> learned_anew(MatchOptions options, matching::Task& task,
                                               Run& run) {
  options.top = 0;
  const std::size_t given = task.graph.attributes.size();
  const std::vector<std::uint32_t> only = std::exchange(task.only, {});
  task.found.clear();
  CohortResult whole = match_automatically(options, task, run);
  drop_derived_names(given, task);
  task.only = only;
  return std::move(whole.parameters);
}

void seek_links(const MatchOptions& options, std::span<const data::Link> found,
                std::span<const matching::Parameters> parameters, matching::Task& task,
                MatchOutcome& outcome, report::ModelPictures& pictures, Run& run) {
  const std::vector<data::Link> known = task.links;
  // Derived broader links would pass for answers that bear their own patterns out.
  const data::RelationSet joins(options.cluster_by);
  std::ranges::copy_if(found, std::back_inserter(task.found), [&](const data::Link& link) {
    return !task.is_term(link.from) || link.relation == Relation::same_as ||
           joins.contains(link.relation);
  });
  std::ranges::copy(task.found, std::back_inserter(task.links));
  data::normalise(task.links);
  CohortResult sought = match_automatically(options, task, run, parameters);
  outcome.result = std::move(sought.result);
  outcome.grounds = std::move(sought.grounds);
  pictures = std::move(sought.pictures);
  task.links = known;
  std::erase_if(outcome.result.links, [&](const NewLink& link) {
    const auto is_asked = [&](std::uint32_t end) {
      return std::ranges::binary_search(task.only, end);
    };
    return !(is_asked(link.from) || is_asked(link.to)) ||
           holds(found, data::canonical({link.from, link.to, link.relation}));
  });
}

ApplyResult sought_result(const MatchOutcome& outcome, std::span<const std::uint32_t> sought) {
  const MatchResult& found = outcome.result;
  ApplyResult result;
  std::vector<std::uint32_t> listed_as(found.nodes.size(), kNone);
  const auto list = [&](std::uint32_t target) {
    if (listed_as[target] != kNone) return listed_as[target];
    list_node(outcome, target, result);
    return listed_as[target] = static_cast<std::uint32_t>(result.nodes.size() - 1);
  };
  for (const std::uint32_t target : sought) {
    list(target);
    result.confidence.push_back(found.cluster_confidence[target]);
  }
  result.new_nodes = result.nodes.size();
  for (NewLink link : found.links) {
    link.from = list(link.from);
    link.to = list(link.to);
    result.links.push_back(std::move(link));
  }
  return result;
}

/// Of the matcher's candidates, the saved nodes. One that is linked or in the review has its
/// reason.
void list_saved_candidates(const MatchResult& found, const Earlier& earlier, std::size_t top,
                           std::span<const std::uint32_t> sought, ApplyResult& result) {
  std::map<Pair, std::string_view> reasons;
  for (const NewLink& link : found.links)
    reasons.emplace(unordered_pair(link.from, link.to), link.reason);
  for (const ReviewPair& pair : found.review)
    reasons.emplace(unordered_pair(pair.from, pair.to), pair.reason);
  std::map<std::uint32_t, std::size_t> listed;
  for (const auto& [node, candidate, score] : found.candidates) {
    const auto place = std::ranges::lower_bound(sought, node);
    if (place == sought.end() || *place != node || earlier.clusters[candidate] == kNone ||
        ++listed[node] > top)
      continue;
    result.candidates.push_back({static_cast<std::uint32_t>(place - sought.begin()),
                                 found.nodes[candidate], score,
                                 std::string(reasons[unordered_pair(node, candidate)])});
  }
}

void add_decisions(const matching::Task& task, Digest& digest) {
  for (const data::NodeId node : task.targets) {
    if (task.exclusions.is_unmatched(node)) digest.add(task.graph.names[node]);
  }
  for (const auto* decisions : {&task.links, &task.rejected}) {
    digest.add_number(0);
    for (const auto& [from, to, relation] : *decisions) {
      const data::NodeId a = task.targets[from];
      const data::NodeId b = task.targets[to];
      // A blank node that is given again is a new one, with links of its own.
      if (!data::is_blank(task.graph.names[a]) && !data::is_blank(task.graph.names[b]))
        digest.add(task.graph.names[a]).add(task.graph.names[b]).add(to_string(relation));
    }
  }
}

ApplyResult::Given count_given(const matching::Task& task, const Earlier& earlier,
                               const NewTriples& added) {
  ApplyResult::Given given;
  for (std::size_t place = 0; place < task.targets.size(); ++place) {
    const data::NodeId node = task.targets[place];
    if (earlier.clusters[place] == kNone) {
      ++given.added;
    } else if (node < added.is_given.size() && added.is_given[node]) {
      ++(added.is_described[node] ? given.changed : given.unchanged);
    }
  }
  return given;
}

}  // namespace

ApplyResult apply_to_graphs(ApplyData data, Application& application, Run& run) {
  matching::SavedGraphs saved = matching::read_graphs(application.model());
  MatchOptions& options = saved.options;
  require_encoder(options, run);
  const ApplyOptions& asked_of = application.options();
  const bool is_given_more = !data.inputs.empty() || !data.links.empty();
  NewTriples added = run.timed("read", [&] {
    return add_new_triples(std::move(data.inputs), asked_of.source, asked_of.replace, saved, run);
  });
  const RemovedTriples removed = remove_triples(std::move(data.remove), saved, added, run);
  // Some of the best may be new nodes, which are no candidates.
  options.top = 2 * asked_of.top;
  const auto outcome = std::make_shared<MatchOutcome>();
  matching::Task task = run.timed("read", [&] {
    return pose_task(restored_inputs(std::move(saved.graph), saved.held),
                     {.sources = {}, .links = std::move(data.links)}, options.inputs, run,
                     saved.links);
  });
  add_decisions(task, added.digest);
  if (auto repeated = application.repeat_if_same(added.digest)) return std::move(*repeated);
  removed.ids.object_to_unknown(is_given_more || removed.triples > 0, run);
  task.exact_match |= saved.links.exact_match;
  matching::apply_named_fields(options, task);
  const std::string latest = saved_latest(application.model());
  outcome->recency = recency_by(latest, task.tables);
  for (const matching::HeldTriples& source : saved.held.sources)
    outcome->source_names.push_back(source.name);

  const std::size_t saved_targets = saved.links.targets.size();
  const std::uint32_t first_unused = saved.links.next_cluster;
  std::vector<matching::Parameters> parameters = std::move(saved.links.parameters);
  Earlier earlier = earlier_in(task, std::move(saved.links));
  const bool teaches = (!asked_of.links.empty() && can_teach(task, earlier, parameters)) ||
                       has_outgrown(parameters, task.targets.size(), 0);
  std::vector<bool> asked = settle_decisions(added.is_described, added.is_revised, earlier, task);
  if (teaches) parameters = learned_anew(options, task, run);
  task.only = indices_below(asked.size());
  std::erase_if(task.only, [&](std::uint32_t place) { return !asked[place]; });
  MatchResult& found = outcome->result;
  found.clusters = renumbered(earlier.clusters);
  report::ModelPictures pictures;
  if (task.only.empty() && asked_of.remove.empty()) run.warn("the model has all of this already");
  if (!task.only.empty()) {
    const std::size_t given = task.graph.attributes.size();
    seek_links(options, earlier.found, parameters, task, *outcome, pictures, run);
    if (!teaches && has_outgrown(parameters, 0,
                                 task.links.size() + earlier.found.size() + found.links.size())) {
      drop_derived_names(given, task);
      parameters = learned_anew(options, task, run);
      seek_links(options, earlier.found, parameters, task, *outcome, pictures, run);
    }
  }
  if (task.only.empty()) found.threshold = options.threshold.value_or(kUsualThreshold);
  describe_nodes(task, found);

  asked.flip();
  const matching::records::ClusterIds ids = matching::records::assign_ids(
      found.clusters, earlier.clusters, asked, indices_below(asked.size()), first_unused);
  found.clusters = ids.ids;
  found.cluster_coherence.clear();
  matching::SavedLinks grown = links_to_save(task, found);
  grown.next_cluster = ids.next;
  grown.parameters = std::move(parameters);
  for (const auto& [from, to, relation] : earlier.found)
    grown.found.push_back({task.targets[from], task.targets[to], relation});
  keep_wanted_links(options, found.links);

  ApplyResult result = sought_result(*outcome, task.only);
  result.exact_match = task.exact_match;
  result.given = count_given(task, earlier, added);
  result.removed = removed.targets;
  list_saved_candidates(found, earlier, asked_of.top, task.only, result);
  Json findings = addition_findings("match", result, saved_targets);
  findings["counts"].update({{"new_links", count_by_relation(found.links)},
                             {"new_clusters", ids.next - first_unused},
                             {"merged_clusters", ids.merges.size()},
                             {"removed_triples", removed.triples}});
  findings["threshold"] = found.threshold;
  for (const auto& [input, source] : added.joined)
    findings["joined"].push_back({{"input", input}, {"source", source}});
  for (const data::RecordTable& table : task.tables)
    findings["sources"].push_back(
        {{"name", outcome->source_names[table.source]}, {"file", table.file}});
  outcome->take(std::move(task));
  std::vector<FileWriter> files = match_files(outcome, false);
  std::erase_if(files, [](const FileWriter& file) {
    return file.name == "fields.tsv" || file.name == "clusters.tsv" || file.name == kKnownFile;
  });
  files.push_back(listed_clusters_file(result));
  files.push_back(report_merges(ids.merges, result));
  if (asked_of.top > 0) files.push_back(candidates_file(result));
  const auto page = [outcome, pictures](Monitor&) {
    return report::links_page(outcome->entities, outcome->known.links, outcome->result, pictures);
  };
  return application.conclude({std::move(result), std::move(findings), std::move(files), page},
                              [&](data::SectionWriter& writer) {
                                save_latest(latest, writer);
                                matching::write_graphs(outcome->entities.graph, saved.held, grown,
                                                       options, writer);
                              });
}

}  // namespace sameish::jobs
