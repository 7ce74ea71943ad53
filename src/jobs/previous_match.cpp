#include "jobs/previous_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "core/strings.hpp"
#include "data/record_names.hpp"
#include "io/results/earlier_result.hpp"
#include "io/tables/table_writer.hpp"
#include "jobs/match_files.hpp"

namespace sameish::jobs {
namespace {

using ChangeKind = MatchChange::Kind;

constexpr std::array<std::string_view, 6> kChangeNames{"node added", "node gone", "node moved",
                                                       "link added", "link lost", "link retyped"};
/// More clusters than a run in memory can have.
constexpr std::uint64_t kHighestClusterId = 200'000'000;

void add_previous_links(const char* file, PreviousMatch& previous) {
  io::Reading ours;
  const auto read = io::read_links_or_labels({previous.folder / file, ours}, ours);
  const auto& given = std::get<io::NamedLinks>(read);
  for (const auto& [from, to, relation] : given.links) {
    const data::Link link{previous.nodes.find(given.nodes[from]),
                          previous.nodes.find(given.nodes[to]), relation};
    if (link.from != kNone && link.to != kNone) previous.links.push_back(link);
  }
  data::normalise(previous.links);
}

/// "file:a.csv#" for a row of that table, and nothing for any other node.
std::string_view table_part_of(std::string_view name) {
  return data::record_id(name) == name ? std::string_view() : name.substr(0, name.find('#') + 1);
}

/// Tables of a name that the other run lacks are paired in their order, as march.csv with
/// april.csv.
std::map<std::string_view, std::string_view> renamed_tables(std::span<const std::string> nodes,
                                                            const data::NameTable& earlier) {
  std::array<std::vector<std::string_view>, 2> tables;
  const auto note = [&](int run, std::string_view name) {
    if (!tables[run].empty() && name.starts_with(tables[run].back())) return;
    const std::string_view table = table_part_of(name);
    if (!table.empty() && std::ranges::count(tables[run], table) == 0) tables[run].push_back(table);
  };
  for (const std::string& name : nodes) note(0, name);
  for (std::uint32_t node = 0; node < earlier.size(); ++node) note(1, earlier[node]);
  const auto all = tables;
  for (const int run : {0, 1})
    std::erase_if(tables[run],
                  [&](auto table) { return std::ranges::count(all[1 - run], table) > 0; });
  std::map<std::string_view, std::string_view> renamed;
  for (std::size_t at = 0; tables[0].size() == tables[1].size() && at < tables[0].size(); ++at)
    renamed[tables[0][at]] = tables[1][at];
  return renamed;
}

/// By cluster: the former id that it takes, or kNone. The largest overlaps choose first, so that
/// few nodes see their id change.
Labels inherited_ids(const Labels& clusters, const Labels& former) {
  std::unordered_map<Pair, std::ptrdiff_t> overlaps;
  for (std::size_t node = 0; node < clusters.size(); ++node) {
    if (former[node] != kNone) ++overlaps[make_pair_key(former[node], clusters[node])];
  }
  std::vector<std::pair<Pair, std::ptrdiff_t>> claims(overlaps.begin(), overlaps.end());
  std::ranges::sort(claims, {},
                    [](const auto& claim) { return std::pair(-claim.second, claim.first); });
  Labels ids(std::ranges::max(clusters) + 1, kNone);
  std::vector<bool> is_taken;
  for (const auto& [pair, size] : claims) {
    const std::uint32_t id = first_of(pair);
    if (id >= is_taken.size()) is_taken.resize(id + 1);
    if (is_taken[id] || ids[second_of(pair)] != kNone) continue;
    is_taken[id] = true;
    ids[second_of(pair)] = id;
  }
  return ids;
}

/// Numbers the nodes of both runs as one: first the result's, and then those that are gone.
class ChangeFinder {
 public:
  ChangeFinder(const PreviousMatch& previous, const matching::Task& task, MatchResult& result)
      : previous_(previous), task_(task), result_(result), now_(previous.nodes.size(), kNone) {
    const auto renamed = renamed_tables(result.nodes, previous.nodes);
    for (const std::string& name : result.nodes) {
      const auto table = renamed.empty() ? renamed.end() : renamed.find(table_part_of(name));
      const std::uint32_t earlier = previous.nodes.find(
          table == renamed.end() ? name
                                 : std::string(table->second) + name.substr(table->first.size()));
      if (earlier != kNone) now_[earlier] = static_cast<std::uint32_t>(names_.size());
      names_.emplace_back(name);
      before_.push_back(earlier == kNone ? kNone : previous.numbers[earlier] - 1);
    }
    if (std::ranges::count(before_, kNone) == std::ssize(before_))
      refuse({previous.folder.string()},
             fmt::format("this result has none of the nodes, such as '{}'", names_.front()),
             "Give `previous` a result of the same sources, with the same ids");
    for (std::uint32_t earlier = 0; earlier < now_.size(); ++earlier) {
      if (now_[earlier] != kNone) continue;
      now_[earlier] = static_cast<std::uint32_t>(names_.size());
      names_.push_back(previous.nodes[earlier]);
      before_.push_back(previous.numbers[earlier] - 1);
    }
  }

  /// Returns the first id that is still unused.
  std::uint32_t keep_ids() {
    Labels ids = inherited_ids(result_.clusters, before_);
    std::uint32_t next = previous_.last_number;
    for (std::uint32_t& id : ids) {
      if (id == kNone) id = next++;
    }
    if (const std::vector<float> own = std::exchange(result_.cluster_coherence, {}); !own.empty()) {
      result_.cluster_coherence.assign(std::ranges::max(ids) + 1, 1);
      for (std::size_t cluster = 0; cluster < ids.size(); ++cluster)
        result_.cluster_coherence[ids[cluster]] = own[cluster];
    }
    after_ = result_.clusters = select(ids, result_.clusters);
    after_.resize(names_.size(), kNone);
    return next;
  }

  void list_nodes() {
    const auto shown = [](std::uint32_t id) { return id == kNone ? "" : std::to_string(id + 1); };
    for (std::size_t node = 0; node < names_.size(); ++node) {
      if (before_[node] == after_[node]) continue;
      const ChangeKind kind = before_[node] == kNone  ? ChangeKind::node_added
                              : after_[node] == kNone ? ChangeKind::node_gone
                                                      : ChangeKind::node_moved;
      result_.changes.push_back(
          {kind, std::string(names_[node]), "", shown(before_[node]), shown(after_[node]), ""});
    }
  }

  void list_links() {
    std::map<Pair, std::array<std::optional<data::Link>, 2>> states;
    const auto note = [&](int run, const data::Link& link) {
      states[unordered_pair(link.from, link.to)][run] = data::canonical(link);
    };
    for (const auto& [from, to, relation] : previous_.links)
      note(0, {now_[from], now_[to], relation});
    for (const NewLink& link : result_.links) note(1, {link.from, link.to, link.relation});
    // A link that has become known is not lost.
    for (const data::Link& link : task_.links) {
      if (states.contains(unordered_pair(link.from, link.to)) || is_inherited(link)) note(1, link);
    }
    for (const auto& [pair, state] : states) {
      if (state[0] != state[1]) list_link(state[0], state[1]);
    }
  }

 private:
  void list_link(const std::optional<data::Link>& was, const std::optional<data::Link>& is) {
    const data::Link link = is.value_or(was.value_or(data::Link{}));
    // Not every pair of a cluster is written.
    const Labels& other_run = is ? before_ : after_;
    if (!(was && is) && link.relation == Relation::same_as && other_run[link.from] != kNone &&
        other_run[link.from] == other_run[link.to])
      return;
    const auto spelled = [&](const std::optional<data::Link>& state) {
      if (!state) return std::string();
      const bool is_turned = state->relation == Relation::broad_match && state->from != link.from;
      return std::string(is_turned ? "narrowMatch" : to_string(state->relation));
    };
    result_.changes.push_back({!was  ? ChangeKind::link_added
                               : !is ? ChangeKind::link_lost
                                     : ChangeKind::link_retyped,
                               std::string(names_[link.from]), std::string(names_[link.to]),
                               spelled(was), spelled(is), cause_of(was, is)});
  }

  /// kNone for one that the sources no longer name.
  data::NodeId node_of(std::uint32_t number) const {
    return number < task_.targets.size() ? task_.targets[number]
                                         : task_.graph.names.find(names_[number]);
  }

  /// Whether a known link has passed to the replacement of a term.
  bool is_inherited(const data::Link& link) const {
    return task_.inherited.contains(
        data::canonical({node_of(link.from), node_of(link.to), link.relation}));
  }

  std::string cause_of(const std::optional<data::Link>& was,
                       const std::optional<data::Link>& is) const {
    const data::Link link = is.value_or(was.value_or(data::Link{}));
    const auto lacks_an_end = [&](const Labels& run) {
      return run[link.from] == kNone || run[link.to] == kNone;
    };
    if (is && is_inherited(link)) return "replacement";
    for (const std::uint32_t end : {link.from, link.to}) {
      const auto retired = task_.successors.find(node_of(end));
      if (!is && retired != task_.successors.end())
        return retired->second == kNone
                   ? "obsolete"
                   : fmt::format("replaced by {}", task_.graph.names[retired->second]);
      if (task_.exclusions.is_unmatched(node_of(end))) return "no match";
    }
    if (lacks_an_end(before_)) return "new node";
    if (lacks_an_end(after_)) return "node gone";
    if (is && std::ranges::binary_search(task_.links, link)) return "known";
    return was && std::ranges::binary_search(task_.rejected, *was) ? "rejected" : "weighed anew";
  }

  const PreviousMatch& previous_;
  const matching::Task& task_;
  MatchResult& result_;
  std::vector<std::uint32_t> now_;  ///< The number of each of the previous nodes.
  std::vector<std::string_view> names_;
  Labels before_;  ///< Each node's cluster, or kNone; as is the next.
  Labels after_;
};

}  // namespace

PreviousMatch read_previous_match(const std::filesystem::path& folder) {
  PreviousMatch previous{read_previous_clusters(folder, "match", kHighestClusterId), folder, {}};
  io::require_written(folder, {"links.nt", kKnownFile});
  add_previous_links("links.nt", previous);
  if (std::ranges::count(io::files_of_result(folder), kKnownFile) > 0)
    add_previous_links(kKnownFile, previous);
  return previous;
}

Json follow_previous(const PreviousMatch& previous, const matching::Task& task,
                     MatchResult& result) {
  ChangeFinder finder(previous, task, result);
  Json findings{{"last_cluster_id", finder.keep_ids()}};
  finder.list_nodes();
  finder.list_links();
  std::ranges::stable_sort(result.changes, {}, &MatchChange::kind);
  for (std::size_t kind = 0; kind < kChangeNames.size(); ++kind) {
    std::string key(kChangeNames[kind]);
    std::ranges::replace(key, ' ', '_');
    findings["changes"][key] =
        std::ranges::count(result.changes, static_cast<ChangeKind>(kind), &MatchChange::kind);
  }
  return findings;
}

FileWriter changes_file(std::vector<MatchChange> changes) {
  return table_file("changes.tsv", {"change", "node", "other", "before", "after", "cause"},
                    [listed = std::move(changes)](io::TableWriter& table) {
                      for (const auto& [kind, node, other, before, after, cause] : listed)
                        table.row({kChangeNames[static_cast<std::size_t>(kind)], node, other,
                                   before, after, cause});
                    });
}

}  // namespace sameish::jobs
