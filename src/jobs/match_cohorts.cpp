// Matches each target with its like: the terms, then each class of many individuals, then the rest.
// What is found for one cohort is evidence for those after it, and the matched individuals for
// their classes.
#include <algorithm>
#include <ranges>
#include <set>

#include "jobs/match_methods.hpp"
#include "jobs/match_names.hpp"
#include "match/entities/like_classes.hpp"
#include "match/entities/meanings.hpp"
#include "match/entities/task_part.hpp"
#include "match/matcher.hpp"
#include "match/ontology/shared_instances.hpp"

namespace sameish::jobs {
namespace {

/// Fewer individuals show too little of their fields' weights, and are fitted with the rest.
constexpr std::size_t kFewestForOwnWeights = 50;
/// Bounds the time, since each cohort walks the whole graph.
constexpr std::size_t kMostOwnWeights = 8;

class CohortMatcher {
 public:
  CohortMatcher(const MatchOptions& options, matching::Task& task, Run& run,
                std::span<const matching::Parameters> saved)
      : options_(options), task_(task), run_(run), saved_(saved) {}

  CohortResult match() && {
    std::array<std::vector<std::uint32_t>, 2> individuals_and_terms;
    for (std::uint32_t target = 0; target < task_.targets.size(); ++target)
      individuals_and_terms[task_.is_term(target) ? 1 : 0].push_back(target);
    const auto& [individuals, terms] = individuals_and_terms;
    const bool matches_terms = is_worth_matching(terms) || individuals.size() < 2;
    if (matches_terms) match_terms(terms);
    if (is_worth_matching(individuals) || !matches_terms) match_individuals(individuals);
    if (matches_terms) leave_out_lists_of_codes(individuals);
    if (!results_.empty() && task_.is_term(results_[0].members[0])) match_terms_again(terms);
    if (results_.empty() && refusal_) std::rethrow_exception(refusal_);
    if (results_.empty())  // No target that is sought has its like.
      results_.emplace_back().result.threshold = options_.threshold.value_or(kUsualThreshold);
    return joined_results(std::move(results_), task_.targets.size(), task_.links, options_);
  }

 private:
  /// Targets that are all in one of several sources are matched only if the user asks for that.
  bool is_worth_matching(std::span<const std::uint32_t> members) const {
    return members.size() >= 2 &&
           (options_.duplicates == Duplicates::yes || matching::spans_sources(task_, members) ||
            std::ranges::any_of(task_.links, [&](const data::Link& link) {
              return std::ranges::binary_search(members, link.from);
            }));
  }

  /// An ontology may list codes as individuals, which look alike and all differ. So if links inside
  /// the sources touch over ten times as many individuals as links across them, those are dropped.
  void leave_out_lists_of_codes(std::vector<std::uint32_t> individuals) {
    if (task_.sources == 1 || options_.duplicates != Duplicates::estimate) return;
    const auto is_of_individuals = [&](const CohortResult& found) {
      return !task_.is_term(found.members[0]);
    };
    std::set<std::uint32_t> inside;
    std::set<std::uint32_t> across;
    for (const CohortResult& found : results_ | std::views::filter(is_of_individuals)) {
      for (const NewLink& link : found.result.links) {
        const std::array ends{found.members[link.from], found.members[link.to]};
        const bool is_inside = task_.node_sources[task_.targets[ends[0]]] ==
                               task_.node_sources[task_.targets[ends[1]]];
        (is_inside ? inside : across).insert(ends.begin(), ends.end());
      }
    }
    if (inside.size() <= 10 * across.size()) return;
    std::erase_if(results_, is_of_individuals);
    std::erase_if(individuals, [&](std::uint32_t target) {
      return inside.contains(target) && !across.contains(target);
    });
    found_.clear();
    options_.duplicates = Duplicates::no;
    if (is_worth_matching(individuals)) match_individuals(std::move(individuals));
  }

  void match_terms(std::vector<std::uint32_t> terms) {
    matching::TaskPart part(task_, std::move(terms));
    part.task().has_terms = true;
    add_names(options_, part.task(), run_);
    task_.terms = part.task().terms;
    match_part(part, "", part.members());
    meanings_of_terms_ = part.task().meanings;
  }

  /// Where new links join their instances. The result takes the place of the first.
  void match_terms_again(std::vector<std::uint32_t> terms) {
    const std::vector<data::Link> found = links_found(false);
    matching::TaskPart part(task_, std::move(terms), found);
    matching::Task& task = part.task();
    if (found.empty() || !task_.terms || matching::ontology::shared_instances(task).entries.empty())
      return;
    task.has_terms = true;
    task.terms = task_.terms;
    task.meanings = meanings_of_terms_;
    task.across_languages = matching::differ_in_language(task);
    match_part(part, "", part.members());
    results_.front() = std::move(results_.back());
    results_.pop_back();
  }

  void match_individuals(std::vector<std::uint32_t> individuals) {
    const std::vector<Pair> same_terms = same_terms_so_far();
    matching::TaskPart part(task_, std::move(individuals));
    matching::Task& all = part.task();
    add_names(options_, all, run_);
    // Classes that the user lists are meant to be matched with each other.
    std::vector<matching::Cohort> cohorts;
    if (options_.inputs.classes.empty() && options_.inputs.targets.empty())
      cohorts = matching::cohorts_by_class(all, all.links, same_terms);
    std::vector<bool> is_open(all.targets.size(), true);
    for (std::uint32_t cohort = 0; cohort < cohorts.size(); ++cohort) {
      for (const std::uint32_t member : cohorts[cohort].members) {
        if (cohorts.size() > 1) all.exclusions.set_class(all.targets[member], cohort);
        is_open[member] = false;
      }
    }
    std::erase_if(cohorts, [&](const matching::Cohort& cohort) {
      return cohort.members.size() < kFewestForOwnWeights ||
             cohort.members.size() == all.targets.size();
    });
    cohorts.resize(std::min(cohorts.size(), kMostOwnWeights));
    if (cohorts.empty()) return match_part(part, "", part.members());

    std::vector<bool> is_left(all.targets.size(), true);
    for (const matching::Cohort& cohort : cohorts) {
      for (const std::uint32_t member : cohort.members) is_left[member] = false;
      match_cohort(part, cohort.name, cohort.members);
    }
    match_the_rest(part, std::move(is_left), is_open);
  }

  /// A node of no known kind may be the partner of any that has found none in its own cohort.
  void match_the_rest(matching::TaskPart& individuals, std::vector<bool> is_left,
                      const std::vector<bool>& is_open) {
    matching::Task& all = individuals.task();
    std::vector<bool> is_linked(all.targets.size());
    for (const auto* links : {&all.links, &found_}) {
      for (const data::Link& link : *links) is_linked[link.from] = is_linked[link.to] = true;
    }
    const bool has_open = std::ranges::count(is_open, true) > 0;
    std::vector<std::uint32_t> members;
    std::vector<data::NodeId> tried;
    for (std::uint32_t target = 0; target < all.targets.size(); ++target) {
      if (!is_left[target] && (!has_open || is_linked[target])) continue;
      members.push_back(target);
      if (!is_left[target]) tried.push_back(all.targets[target]);
    }
    all.exclusions.add_all_different(tried);
    if (members.size() >= 2 && members.size() > tried.size() &&
        (matching::spans_sources(all, members) || options_.duplicates == Duplicates::yes))
      match_cohort(individuals, "", std::move(members));
  }

  void match_cohort(matching::TaskPart& individuals, const std::string& name,
                    std::vector<std::uint32_t> members) {
    matching::TaskPart part(individuals.task(), std::move(members), found_);
    const std::size_t before = results_.size();
    if (individuals.is_asked())
      match_part(part, name, select(individuals.members(), part.members()));
    if (results_.size() == before) return;
    for (const NewLink& link : results_.back().result.links) {
      if (link.confidence >= 0.5F)
        found_.push_back({part.members()[link.from], part.members()[link.to], link.relation});
    }
  }

  void match_part(matching::TaskPart& part, const std::string& name,
                  std::vector<std::uint32_t> targets) {
    if (!part.is_asked()) return;
    if (!part.task().meanings) add_meanings(options_, part.task(), run_);
    try {
      const bool of_terms = part.task().has_terms;
      const auto saved = std::ranges::find_if(saved_, [&](const matching::Parameters& cohort) {
        return cohort.cohort == name && cohort.of_terms == of_terms;
      });
      CohortResult& found = results_.emplace_back(match_one_cohort(
          options_, part.task(), saved != saved_.end() ? *saved : matching::Parameters(), run_));
      found.name = found.parameters[0].cohort = name;
      found.parameters[0].of_terms = of_terms;
      found.members = std::move(targets);
    } catch (const matching::NothingToCompare&) {
      refusal_ = std::current_exception();
    }
  }

  /// Among the terms or among the individuals, between the whole run's targets.
  std::vector<data::Link> links_found(bool of_terms) const {
    std::vector<data::Link> links;
    for (const CohortResult& cohort : results_) {
      for (const NewLink& link : cohort.result.links) {
        if (task_.is_term(cohort.members[0]) == of_terms && link.confidence >= 0.5F)
          links.push_back({cohort.members[link.from], cohort.members[link.to], link.relation});
      }
    }
    return links;
  }

  std::vector<Pair> same_terms_so_far() const {
    std::vector<data::Link> links = links_found(true);
    std::ranges::copy(task_.links, std::back_inserter(links));
    std::vector<Pair> same;
    for (const auto& [from, to, relation] : links) {
      if (relation == Relation::same_as && task_.is_term(from))
        same.push_back(make_pair_key(task_.targets[from], task_.targets[to]));
    }
    return same;
  }

  MatchOptions options_;
  matching::Task& task_;
  Run& run_;
  std::span<const matching::Parameters> saved_;
  std::vector<CohortResult> results_;
  std::vector<data::Link> found_;  ///< Between places among the individuals.
  std::shared_ptr<const matching::Meanings> meanings_of_terms_;
  std::exception_ptr refusal_;
};

}  // namespace

CohortResult match_automatically(const MatchOptions& options, matching::Task& task, Run& run,
                                 std::span<const matching::Parameters> saved) {
  CohortResult found = CohortMatcher(options, task, run, saved).match();
  for (matching::Parameters& cohort : found.parameters) {
    cohort.targets = task.targets.size();
    cohort.links = task.links.size() + found.result.links.size();
  }
  if (found.result.links.empty() && found.lacks_a_start) {
    run.warn(
        "no literal or shared neighbour shows that any two nodes are the same. Known links through "
        "--links, or names through --with, would give the graph something to start from");
  }
  return found;
}

}  // namespace sameish::jobs
