#include "match/ontology/term_keys.hpp"

#include <algorithm>

#include "core/strings.hpp"
#include "text/plain_text.hpp"

namespace sameish::matching::ontology {
namespace {

/// By target: sorted pairs of a field and a value. Predicates with one local name are one field.
std::vector<std::vector<Pair>> values_of(const Task& task,
                                         std::span<const data::NodeId> predicates) {
  const auto items = places_among(task.targets, task.graph.names.size());
  data::NameTable texts;
  std::vector<std::vector<Pair>> values(task.targets.size());
  for (const auto& [node, predicate, literal] : task.graph.attributes) {
    if (items[node] == kNone || std::ranges::count(predicates, predicate) == 0) continue;
    const std::string value =
        text::without_spaces(text::plain_text(task.graph.literal(literal).text));
    const std::uint32_t field = texts.intern(ascii_lower(local_name(task.graph.names[predicate])));
    if (!value.empty()) values[items[node]].push_back(make_pair_key(field, texts.intern(value)));
  }
  std::ranges::for_each(values, sort_unique);
  return values;
}

bool differ_in_a_field(std::span<const Pair> first, std::span<const Pair> second) {
  return std::ranges::any_of(first, [&](Pair value) {
    const auto others = data::pairs_from(second, first_of(value));
    const auto own = data::pairs_from(first, first_of(value));
    return !others.empty() && std::ranges::find_first_of(own, others) == own.end();
  });
}

}  // namespace

void add_keys_of_terms(const Task& task, Problem& problem) {
  if (!task.keys.empty()) {
    const std::vector<std::vector<Pair>> keys = values_of(task, task.keys);
    std::map<std::pair<Pair, bool>, Item> last_holders;
    for (Item item = 0; item < keys.size(); ++item) {
      for (const Pair value : keys[item]) {
        const bool is_property = data::is_property(task.kinds[task.targets[item]]);
        const auto [holder, is_first] = last_holders.try_emplace({value, is_property}, item);
        if (!is_first)
          problem.keyed.push_back(make_pair_key(std::exchange(holder->second, item), item));
      }
    }
    sort_unique(problem.keyed);
  }
  if (task.must_agree.empty()) return;
  problem.forbid([values = values_of(task, task.must_agree)](Item a, Item b) {
    return std::max(a, b) < values.size() && differ_in_a_field(values[a], values[b]);
  });
}

}  // namespace sameish::matching::ontology
