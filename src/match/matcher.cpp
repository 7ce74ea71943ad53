#include "match/matcher.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "match/decide/average_linkage.hpp"
#include "match/decide/duplicates.hpp"
#include "match/decide/linking.hpp"
#include "match/entities/memory_needs.hpp"
#include "match/ontology/term_matcher.hpp"
#include "match/score/aligner.hpp"

namespace sameish::matching {
namespace {

MatchGraph infer_graph(const Task& task, Rules rules, Monitor& monitor) {
  // Classes are walked where they are needed, which costs less than typing every node with all.
  rules.subclasses = false;
  const reason::Closure closure = monitor.timed("infer", [&] {
    return reason::close_under(rules, task.graph.names, task.edges,
                               data::tables_of(task.graph.attributes), monitor.progress("infer"));
  });
  return monitor.timed("evidence", [&] {
    return MatchGraph(task.graph, closure, task.targets, task.node_sources, task.sources);
  });
}

bool values_are_all_that_is_read(const Task& task, const MatchOptions& options) {
  return std::ranges::count(options.without, "values") == 0 && !task.terms && !task.meanings &&
         !task.has_iri_names;
}

std::vector<bool> items_with_no_neighbour(const MatchGraph& graph) {
  std::vector<bool> has_none;
  has_none.reserve(graph.nodes.size());
  for (const data::NodeId node : graph.nodes) {
    has_none.push_back(std::ranges::all_of(graph.arcs.row(node), [&](const Arc& arc) {
      return graph.predicate(arc.relation) == data::term::type;
    }));
  }
  return has_none;
}

const Validation* if_held_out(const Validation& validation) {
  return validation.links > 0 ? &validation : nullptr;
}

class CohortRun {
 public:
  CohortRun(const Task& task, const MatchOptions& options, const LinkOptions& linking,
            kernels::Backend backend, Random random, Monitor& monitor, const Parameters& saved)
      : task_(task),
        options_(options),
        linking_(linking),
        backend_(backend),
        random_(random),
        monitor_(monitor),
        saved_(saved) {}

  Matching match_records() && {
    Problem problem = pose_problem(task_, pools_of_targets(task_), options_.duplicates);
    require_memory_for_records(task_);
    // A threshold this low links records to their nearest misses.
    const bool wants_misses = linking_.top > 0 || linking_.threshold < kLeastMerge;
    const records::Effort effort{.screens = !wants_misses && !options_.thorough,
                                 .whole_sizes = task_.whole_sizes};
    RecordInput input = record_input(task_, task_.targets, options_.duplicates);
    const records::Model* fitted = task_.shared_model
                                       ? task_.shared_model.get()
                                       : if_it_fits(saved_.of_targets, input.records);
    result_.records =
        std::make_unique<RecordModel>(std::move(input), effort, seed(), monitor_, fitted);
    const std::vector<double> shares = result_.records->scorer.duplicate_shares();
    for (std::size_t source = 0; source < shares.size(); ++source) {
      if (shares[source] > 0) problem.pairing.has_duplicates[source] = true;
    }
    evidence_.kinds = {"values"};
    result_.prediction = monitor_.timed("link", [&] {
      return predict_records(*result_.records, problem, linking_, monitor_.progress("link"));
    });
    return finish(problem);
  }

  Matching match_terms() && {
    const Duplicates duplicates =
        options_.duplicates == Duplicates::yes ? Duplicates::yes : Duplicates::no;
    Problem problem = pose_problem(task_, pools_of_targets(task_), duplicates);
    require_memory_for_graph(task_);
    problem.aligns = true;
    auto [prediction, matches_by_round, placing] =
        ontology::match_terms(task_, problem, linking_, saved_.placing, backend_, seed(), monitor_);
    result_.prediction = std::move(prediction);
    result_.parameters.placing = std::move(placing);
    result_.diagnostics.rounds = matches_by_round.size();
    result_.diagnostics.matches_by_round = std::move(matches_by_round);
    evidence_.kinds = {kTermEvidence};
    if (task_.meanings) evidence_.kinds.emplace_back("meaning");
    return finish(problem);
  }

  Matching match_individuals() && {
    require_memory_for_graph(task_);
    const MatchGraph graph = infer_graph(task_, options_.rules, monitor_);
    Problem problem = pose_problem(task_, graph.pools, options_.duplicates);
    for (const data::NodeId node : std::span(graph.nodes).first(graph.targets))
      problem.degrees.push_back(static_cast<std::uint32_t>(graph.arcs.row(node).size()));
    if (!saved_.has_duplicates.empty()) {
      problem.pairing.has_duplicates = {saved_.has_duplicates.begin(), saved_.has_duplicates.end()};
      problem.knows_duplicates = true;
    }
    EvidenceInput input = input_for(graph, problem);
    result_.records = fit_node_records(input, saved_.of_targets);
    input.records = result_.records.get();
    input.helper_pairs = score_helpers(input, result_.parameters.of_helpers = saved_.of_helpers);
    const Seeds seeds = monitor_.timed("align", [&] { return seed_matches(input, problem); });
    basis_.seeds = &seeds;
    result_.diagnostics.seeds = seeds.matches.size();
    gather_evidence(input);
    if (evidence_.kinds.empty() && problem.keyed.empty()) {
      throw NothingToCompare(
          "the targets have no literal and no neighbour that the evidence in use could compare. "
          "Add their facts as a source or with `with`, or leave out `without`.");
    }

    const Identity identity =
        monitor_.timed("align", [&] { return score_same_as(problem, seeds); });
    if (problem.relates) score_relations(problem, identity.beliefs);
    // Known links that never say sameAs ask for other relations.
    const bool links_same_as = problem.aligns && (!problem.relates || problem.known_same > 0);
    if (problem.aligns) take(identity, links_same_as);

    monitor_.timed("link", [&] {
      candidates_ = best_of_each_pair(problem, candidates_);
      if (linking_.threshold == 0 && links_same_as && identity.model)
        add_leftovers(problem, identity.model->ranker, identity.candidates);
      result_.prediction = link_candidates(
          problem, candidates_, problem.relates ? evidence_.relations : evidence_.identity, basis_,
          linking_, seed(), monitor_.progress("link"));
    });
    result_.diagnostics.lacks_a_start = identity.rounds == 0 && !problem.relates;
    return finish(problem);
  }

 private:
  std::uint64_t seed() const { return Random(random_).next(); }

  EvidenceInput input_for(const MatchGraph& graph, const Problem& problem) const {
    return {task_, graph, problem, options_, backend_, random_, monitor_};
  }

  Seeds seed_matches(const EvidenceInput& input, Problem& problem) const {
    const OnProgress progress = monitor_.progress("align");
    Seeds seeds;
    if (input.records != nullptr)
      seeds = find_seeds(*input.records, input.graph, problem, progress);
    if (input.wants("text"))
      add_seeds_by_name(task_, input.records, problem, backend_, seeds, progress);
    const std::size_t by_margin =
        problem.needs_seeds ? add_seeds_by_margin(problem.pairing, problem.targets, seeds) : 0;
    add_seeds_of_helpers(input.helper_pairs, problem.pairing, seeds);
    // The record model's probabilities stand only if they account for most of the seeds.
    if (2 * by_margin > seeds.matches.size()) {
      seeds.can_tell = false;
    } else if (values_are_all_that_is_read(task_, options_) && !task_.across_languages &&
               seeds.usual_known >= 0.5F) {
      problem.has_only_literals = items_with_no_neighbour(input.graph);
    }
    return seeds;
  }

  void gather_evidence(const EvidenceInput& input) {
    monitor_.timed("evidence", [&] {
      add_evidence(EvidenceUse::always, input, evidence_);
      if (input.problem.relates) add_evidence(EvidenceUse::relations, input, evidence_);
    });
  }

  Identity score_same_as(const Problem& problem, const Seeds& seeds) const {
    if (!problem.aligns) {
      Identity known;
      for (const auto& [from, to, relation] : task_.links) {
        if (relation == Relation::same_as) known.beliefs.matches.push_back({from, to, 1});
      }
      return known;
    }
    const EvidenceSet& evidence = evidence_.identity;
    const OnProgress progress = monitor_.progress("align");
    return saved_.identity && saved_.identity->features == evidence.feature_names()
               ? apply_identity(*saved_.identity, problem, seeds, evidence, random_, progress)
               : learn_identity(problem, seeds, evidence, random_, progress);
  }

  /// The identity must outlive the decision.
  void take(const Identity& identity, bool with_candidates) {
    if (with_candidates) std::ranges::copy(identity.candidates, std::back_inserter(candidates_));
    basis_.validations[data::index_of(Relation::same_as)] = if_held_out(identity.validation);
    result_.parameters.identity = identity.model;
    result_.diagnostics.rounds = identity.rounds;
    result_.diagnostics.matches_by_round = identity.matches_by_round;
  }

  void score_relations(const Problem& problem, const Beliefs& beliefs) {
    monitor_.timed("relate", [&] {
      const OnProgress progress = monitor_.progress("relate");
      const EvidenceSet& evidence = evidence_.relations;
      evidence.learn(beliefs);
      const RelationTask task{evidence, opened_by_links(problem.pairing, task_.links),
                              KnownLinks(problem.pairing.items(), task_.links, {}), problem.targets,
                              problem.asked};
      std::optional<RelationModel>& model = result_.parameters.relations;
      model = saved_.relations && saved_.relations->features == evidence.feature_names()
                  ? saved_.relations
                  : fit_relations(task, random_.fork(3), progress);
      if (!model) return;
      candidates_ = predict_relations(*model, task, progress);
      basis_.validations.fill(if_held_out(model->validation));
      result_.diagnostics.known_share = model->validation.completeness;
      result_.diagnostics.tree_losses = model->whether.losses();
    });
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      return (problem.aligns && candidate.link.relation == Relation::same_as) ||
             std::ranges::binary_search(task_.rejected, candidate.link);
    });
  }

  /// Searches further for the targets that even a threshold of 0 leaves with no link.
  void add_leftovers(const Problem& problem, const Ranker& ranker,
                     std::span<const Candidate> seen) {
    const std::vector<bool> unlinked =
        unlinked_targets(problem, choose_links(candidates_, problem, 0));
    std::ranges::copy(search_leftovers(evidence_.identity, ranker, problem, unlinked, seen),
                      std::back_inserter(candidates_));
    candidates_ = best_of_each_pair(problem, candidates_);
  }

  Matching finish(const Problem& problem) {
    const std::vector<bool>& has_duplicates = problem.pairing.has_duplicates;
    result_.parameters.has_duplicates = {has_duplicates.begin(), has_duplicates.end()};
    if (result_.records) result_.parameters.of_targets = {result_.records->learned};
    result_.diagnostics.has_duplicates = has_duplicates;
    result_.diagnostics.too_rare = problem.too_rare;
    result_.diagnostics.evidence = evidence_.kinds;
    return std::move(result_);
  }

  const Task& task_;
  const MatchOptions& options_;
  const LinkOptions& linking_;
  kernels::Backend backend_;
  Random random_;
  Monitor& monitor_;
  const Parameters& saved_;

  Matching result_;
  RunEvidence evidence_;
  std::vector<Candidate> candidates_;
  EstimateBasis basis_;
};

}  // namespace

bool records_decide_alone(const Task& task, const MatchOptions& options) {
  return values_are_all_that_is_read(task, options) && has_only_literals(task) &&
         !learns_relations(task);
}

Matching match_cohort(const Task& task, const MatchOptions& options, const LinkOptions& linking,
                      kernels::Backend backend, Random random, Monitor& monitor,
                      const Parameters& saved) {
  CohortRun run(task, options, linking, backend, random, monitor, saved);
  if (task.terms) return std::move(run).match_terms();
  // One part of larger tables may have no value at all.
  if (!task.whole_sizes.empty() || records_decide_alone(task, options))
    return std::move(run).match_records();
  return std::move(run).match_individuals();
}

}  // namespace sameish::matching
