#include "match/entities/named_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace sameish::matching {
namespace {

using Predicates = std::set<data::NodeId>;

std::string short_name(const Task& task, data::NodeId predicate) {
  return percent_decoded(local_name(task.graph.names[predicate]));
}

Predicates find_named(const Task& task, const Predicates& among, std::span<const std::string> names,
                      std::string_view setting) {
  Predicates found;
  for (const std::string& name : names) {
    const std::vector<data::NodeId> spelled = task.graph.resolve(name);
    NearestSpelling nearest(name);
    bool occurs = false;
    for (const data::NodeId predicate : among) {
      const std::string own = short_name(task, predicate);
      nearest.offer(own);
      if (ascii_lower(trimmed(own)) != ascii_lower(trimmed(name)) &&
          std::ranges::count(spelled, predicate) == 0)
        continue;
      found.insert(predicate);
      occurs = true;
    }
    if (occurs) continue;
    refuse(fmt::format("`{}` names '{}', and no source has such a column or predicate{}", setting,
                       name, setting == "ignore" ? "" : " with values"),
           nearest.best().empty() ? "Leave it out"
                                  : fmt::format("The nearest is '{}'", nearest.best()));
  }
  return found;
}

void set_kinds(const MatchOptions& options, const Predicates& predicates, Task& task) {
  for (const auto& [name, kind] : options.compare) {
    for (const data::NodeId predicate : find_named(task, predicates, {&name, 1}, "compare")) {
      const std::string& given = task.compare_as.try_emplace(predicate, kind).first->second;
      if (given != kind)
        refuse(fmt::format("`compare` says that '{}' is both {} and {}", name, given, kind),
               "Give it one kind");
    }
  }
}

void drop_values(const Predicates& ignored, data::RecordTable& table) {
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    if (!ignored.contains(table.predicates[column])) continue;
    for (std::size_t cell = column; cell < table.is_value.size(); cell += table.header.size())
      table.is_value[cell] = false;
  }
}

}  // namespace

void apply_named_fields(const MatchOptions& options, Task& task) {
  const std::vector<std::filesystem::path>& sources = options.inputs.sources;
  if (const auto named = std::ranges::find(sources, options.reference); named != sources.end())
    task.reference = static_cast<std::uint32_t>(named - sources.begin());
  if (options.ignore.empty() && options.keys.empty() && options.must_agree.empty() &&
      options.compare.empty())
    return;
  Predicates predicates;
  for (const data::Triple& fact : task.graph.attributes) predicates.insert(fact.predicate);
  for (const data::RecordTable& table : task.tables)
    predicates.insert(table.predicates.begin(), table.predicates.end());
  Predicates decisive = find_named(task, predicates, options.keys, "key");
  task.keys.assign(decisive.begin(), decisive.end());
  const Predicates must_agree = find_named(task, predicates, options.must_agree, "must_agree");
  task.must_agree.assign(must_agree.begin(), must_agree.end());
  decisive.insert(must_agree.begin(), must_agree.end());
  set_kinds(options, predicates, task);

  for (const auto& [predicate, pairs] : task.edges) predicates.insert(predicate);
  const Predicates ignored = find_named(task, predicates, options.ignore, "ignore");
  for (const data::NodeId predicate : ignored) {
    if (decisive.contains(predicate)) {
      refuse(fmt::format("'{}' is both ignored and decisive", short_name(task, predicate)),
             "Take it out of `ignore`, or out of `key` and `must_agree`");
    }
    if (task.compare_as.contains(predicate)) {
      refuse(fmt::format("'{}' is both ignored and compared", short_name(task, predicate)),
             "Take it out of `ignore`, or out of `compare`");
    }
    task.edges.erase(predicate);
  }
  std::erase_if(task.graph.attributes,
                [&](const data::Triple& fact) { return ignored.contains(fact.predicate); });
  for (data::RecordTable& table : task.tables) {
    drop_values(ignored, table);
    if (!table.id_column) continue;
    const data::NodeId id = table.predicates[*table.id_column];
    table.id_is_evidence = decisive.contains(id) || task.compare_as.contains(id) ||
                           (table.id_is_evidence && !ignored.contains(id));
  }
}

}  // namespace sameish::matching
