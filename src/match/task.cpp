#include "match/task.hpp"

#include "core/error.hpp"
#include "reason/closure.hpp"

namespace sameish::matching {

void require_links(const Knowledge& known) {
  if (!known.links.empty()) return;
  refuse("no known link joins two targets, and the R-GCN learns from those",
         "Give some with `links`, or check `class` and `targets`");
}

data::Neighbourhood infer_and_cut(const Entities& entities, const Rules& rules, std::size_t hops,
                                  Monitor& monitor) {
  reason::Closure closure = monitor.timed("infer", [&] {
    return reason::close_under(rules, entities.graph.names, entities.edges, {},
                               monitor.progress("infer"));
  });
  return monitor.timed("cut", [&] {
    return data::cut_around(select(closure.representative, entities.targets), hops,
                            std::move(closure.edges), closure.reversed,
                            entities.graph.names.size());
  });
}

}  // namespace sameish::matching
