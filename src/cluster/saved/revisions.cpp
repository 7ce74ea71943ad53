#include "cluster/saved/revisions.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace sameish::clustering {
namespace {

double squared_gap(std::span<const SparseEntry> a, std::span<const SparseEntry> b) {
  double sum = 0;
  while (!a.empty() || !b.empty()) {
    const std::uint32_t column =
        std::min(a.empty() ? kNone : a.front().column, b.empty() ? kNone : b.front().column);
    const auto take = [column](std::span<const SparseEntry>& row) -> double {
      if (row.empty() || row.front().column != column) return 0;
      return std::exchange(row, row.subspan(1)).front().value;
    };
    const double gap = take(a) - take(b);
    sum += gap * gap;
  }
  return sum;
}

std::vector<std::uint32_t> places_of_listed(const SavedClusters& saved, const NewLayers& layers) {
  std::vector<std::uint32_t> places(saved.names.size(), kNone);
  for (std::uint32_t place = 0; place < layers.listed.size(); ++place)
    places[layers.listed[place]] = place;
  return places;
}

}  // namespace

SavedPoints::SavedPoints(const data::Sections& sections, const SavedClusters& saved,
                         std::size_t view)
    : saved_(saved),
      points_(read_points(sections, saved, view)),
      step_(saved.head.views[view].reach.floor),
      point_of_(saved.nodes.size(), kNone),
      members_(group_by_row<std::uint32_t>(saved.head.clusters, [&](auto add) {
        for (const std::uint32_t node : points_.rows) add(saved.nodes[node].cluster, node);
      })) {
  for (std::uint32_t point = 0; point < points_.rows.size(); ++point)
    point_of_[points_.rows[point]] = point;
}

double SavedPoints::distance(const Points& given, std::uint32_t point, std::uint32_t node) const {
  const std::uint32_t own = point_of_[node];
  if (const auto* dense = std::get_if<Matrix>(&given))
    return std::sqrt(
        squared_distance(dense->row(point), std::get<Matrix>(points_.points).row(own)));
  return std::sqrt(squared_gap(std::get<SparseMatrix>(given).row(point),
                               std::get<SparseMatrix>(points_.points).row(own)));
}

bool SavedPoints::is_unchanged(const Points& given, std::uint32_t point, std::uint32_t node) const {
  return has(node) ? distance(given, point, node) <= step_ / 100
                   : saved_.nodes[node].confidence == 0;
}

bool SavedPoints::reuses_id(const Points& given, std::uint32_t point, std::uint32_t node) const {
  if (const auto* dense = std::get_if<Matrix>(&given)) {
    // Measurements that mostly recur to the digit are one node's. Zeros and categories recur
    // anyway.
    const auto before = std::get<Matrix>(points_.points).row(point_of_[node]);
    const auto other =
        std::get<Matrix>(points_.points).row((point_of_[node] + 1) % points_.rows.size());
    std::size_t kept = 0;
    for (std::size_t j = 0; j < before.size(); ++j)
      kept += (*dense)(point, j) == before[j] && before[j] != other[j] ? 1 : 0;
    if (2 * kept > before.size()) return false;
  }
  const auto members = members_.row(saved_.nodes[node].cluster);
  std::vector<double> from_others;
  for (std::size_t at = 0; at < members.size();
       at += ceil_div(members.size(), data::kOthersCompared)) {
    if (members[at] != node) from_others.push_back(distance(given, point, members[at]));
  }
  return data::reuses_id(distance(given, point, node), from_others, step_);
}

ViewRevisions compare_with_saved(const data::Sections& sections, const SavedClusters& saved,
                                 const NewLayers& layers, const Placement& placement) {
  const std::vector<std::uint32_t> places = places_of_listed(saved, layers);
  ViewRevisions revisions;
  for (const NewLayers::View& view : layers.views) {
    const auto& [given, nodes] = view.points;
    std::vector<data::Revision>& own = revisions.emplace_back(nodes.size());
    std::optional<SavedPoints> points;
    for (std::uint32_t point = 0; point < nodes.size(); ++point) {
      const std::uint32_t node = nodes[point];
      if (node >= saved.nodes.size()) continue;
      if (!points) points.emplace(sections, saved, view.saved);
      const SavedNode before = saved.nodes[node];
      const bool fits = placement.fits[places[node]] == Placement::Fit::fits;
      // With no saved point in this view, only its cluster can tell.
      const bool reuses_id =
          points->has(node)
              ? points->reuses_id(given, point, node)
              : before.confidence > 0 && before.cluster != placement.nodes[places[node]].cluster;
      const bool is_unchanged =
          points->is_unchanged(given, point, node) && (points->has(node) || !fits);
      own[point] = is_unchanged ? data::Revision::unchanged
                   : reuses_id  ? data::Revision::reused_id
                                : data::Revision::changed;
    }
  }
  return revisions;
}

std::vector<data::Revision> keep_unchanged(const SavedClusters& saved, const NewLayers& layers,
                                           const ViewRevisions& revisions, Placement& placement) {
  const std::vector<std::uint32_t> places = places_of_listed(saved, layers);
  std::vector<data::Revision> listed(layers.listed.size());
  for (std::size_t view = 0; view < revisions.size(); ++view) {
    for (std::size_t point = 0; point < revisions[view].size(); ++point) {
      data::Revision& own = listed[places[layers.views[view].points.rows[point]]];
      own = std::max(own, revisions[view][point]);
    }
  }
  for (std::size_t place = 0; place < listed.size(); ++place) {
    const std::uint32_t node = layers.listed[place];
    if (listed[place] != data::Revision::unchanged || saved.nodes[node].confidence == 0) continue;
    placement.nodes[place] = saved.nodes[node];
    placement.fits[place] = Placement::Fit::fits;
    std::ranges::copy(saved.embedding.row(node), placement.embedding.row(place).begin());
  }
  return listed;
}

}  // namespace sameish::clustering
