#include "match/ontology/placing/relatives.hpp"

#include <algorithm>

#include "match/ontology/terms.hpp"

namespace sameish::matching::ontology {
namespace {

SparseMatrix product_of(const SparseMatrix& left, const SparseMatrix& right) {
  SparseMatrix product = build_rows(left.rows(), [&](std::size_t row, auto& entries) {
    for (const auto& [middle, weight] : left.row(row)) {
      for (const auto& [column, value] : right.row(middle))
        entries.push_back({column, weight * value});
    }
  });
  combine_repeats(product);
  return product;
}

SparseMatrix each_to_itself(std::size_t rows) {
  return build_rows(rows, [](std::size_t row, auto& entries) {
    entries.push_back({static_cast<Item>(row), 1});
  });
}

SparseMatrix parents_among_targets(const Entities& entities) {
  /// Bounds the work on a term with very many.
  constexpr std::size_t kMostParents = 8;
  const auto items = places_among(entities.targets, entities.graph.names.size());
  return build_rows(entities.targets.size(), [&](std::size_t target, auto& entries) {
    Labels parents = select(items, entities.terms->parents.row(entities.targets[target]));
    std::erase(parents, kNone);
    parents.resize(std::min(parents.size(), kMostParents));
    std::ranges::sort(parents);
    for (const Item parent : parents)
      entries.push_back({parent, 1 / static_cast<float>(parents.size())});
  });
}

SparseMatrix grandparents_or_parents(const SparseMatrix& parents) {
  const SparseMatrix twice = product_of(parents, parents);
  return build_rows(parents.rows(), [&](std::size_t row, auto& entries) {
    std::ranges::copy((twice.row(row).empty() ? parents : twice).row(row),
                      std::back_inserter(entries));
  });
}

}  // namespace

Relatives::Tally::Tally(const SparseMatrix& its_families, const SparseMatrix& its_areas,
                        const SparseMatrix& places)
    : families(its_families), areas(its_areas), own(product_of(places, areas)) {
  constexpr std::size_t kFavourites = 2;
  const SparseMatrix members = transposed(families, families.rows());
  sums = product_of(members, own);
  sizes = row_sums(members);
  favourites = build_rows(sums.rows(), [&](std::size_t row, auto& entries) {
    std::vector<SparseEntry> best(sums.row(row).begin(), sums.row(row).end());
    std::ranges::stable_sort(best, std::greater(), &SparseEntry::value);
    std::copy_n(best.begin(), std::min(kFavourites, best.size()), std::back_inserter(entries));
  });
}

float Relatives::Tally::share(Item term, Item place) const {
  float total = 0;
  for (const auto& [family, weight] : families.row(term)) {
    for (const SparseEntry& area : areas.row(place)) {
      const float others =
          value_at(sums.row(family), area.column) - weight * value_at(own.row(term), area.column);
      // Half a relative that goes elsewhere makes one relative's vote count less than that of many.
      total += weight * others / (sizes[family] - weight + 0.5F);
    }
  }
  return std::clamp(total, 0.0F, 1.0F);
}

Relatives::Relatives(const Entities& entities, SparseMatrix places)
    : places_(std::move(places)),
      parents_(parents_among_targets(entities)),
      children_(transposed(parents_, parents_.rows())),
      grandparents_(grandparents_or_parents(parents_)),
      siblings_(parents_, each_to_itself(parents_.rows()), places_),
      near_(grandparents_, parents_, places_),
      far_(grandparents_, grandparents_, places_) {}

Votes Relatives::votes(Item term, Item place) const {
  float above = 0;
  for (const auto& [parent, weight] : parents_.row(term)) {
    above += weight * value_at(places_.row(parent), place);
    for (const SparseEntry& over : parents_.row(place))
      above += weight * value_at(places_.row(parent), over.column);
  }
  float below = 0;
  if (!children_.row(term).empty()) {
    below = value_at(siblings_.sums.row(term), place);
    for (const SparseEntry& under : children_.row(place))
      below += value_at(siblings_.sums.row(term), under.column);
    below /= siblings_.sizes[term] + 0.5F;
  }
  return {siblings_.share(term, place), near_.share(term, place), far_.share(term, place),
          std::min(1.0F, std::max(above, below))};
}

void Relatives::propose(Item term, std::vector<Item>& places) const {
  /// Among more children than this, the texts have to find the right one.
  constexpr std::size_t kMostChildren = 12;
  const auto add = [&](std::span<const SparseEntry> row) {
    for (const SparseEntry& entry : row) places.push_back(entry.column);
  };
  const auto add_with_children = [&](Item area) {
    places.push_back(area);
    if (children_.row(area).size() <= kMostChildren) add(children_.row(area));
  };
  for (const SparseEntry& parent : parents_.row(term)) {
    add(siblings_.favourites.row(parent.column));
    const auto its_places = places_.row(parent.column);
    if (!its_places.empty())
      add_with_children(std::ranges::max(its_places, {}, &SparseEntry::value).column);
  }
  for (const SparseEntry& family : grandparents_.row(term)) {
    for (const SparseEntry& area : near_.favourites.row(family.column))
      add_with_children(area.column);
  }
  for (const SparseEntry& of_children : siblings_.favourites.row(term)) {
    places.push_back(of_children.column);
    add(parents_.row(of_children.column));
  }
}

}  // namespace sameish::matching::ontology
