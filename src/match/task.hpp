#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/monitor.hpp"
#include "data/neighbourhood.hpp"
#include "match/entities/entities.hpp"
#include "match/knowledge.hpp"
#include "sameish/rules.hpp"

namespace sameish::matching {

namespace records {
struct Model;
}

/// What `match` and `study` work on. A stage that needs only one part of it takes that part.
struct Task : Entities, Knowledge, NamedRoles {
  std::vector<std::uint32_t> only;  ///< The places whose links are sought; empty for all.
  /// Of one part of larger tables: their sizes, and the model that its first part was fitted to.
  std::vector<std::uint32_t> whole_sizes{};
  std::shared_ptr<const records::Model> shared_model{};
};

/// Refuses to give the R-GCN nothing to learn from.
void require_links(const Knowledge& known);

/// Runs the rules, adds abstract inverses, and keeps what lies within `hops` of a target.
data::Neighbourhood infer_and_cut(const Entities& entities, const Rules& rules, std::size_t hops,
                                  Monitor& monitor);

}  // namespace sameish::matching
