// Compares the rows that have the name of a saved node with that node.
#pragma once

#include "cluster/saved/placement.hpp"
#include "data/revision.hpp"

namespace sameish::clustering {

/// One view's saved points, by node. `saved` must outlive this.
class SavedPoints {
 public:
  SavedPoints(const data::Sections& sections, const SavedClusters& saved, std::size_t view);

  bool has(std::uint32_t node) const { return point_of_[node] != kNone; }
  /// A node that fitted no cluster has no point to differ from.
  bool is_unchanged(const Points& given, std::uint32_t point, std::uint32_t node) const;
  /// For a node that has a point. The others that it is judged against are of its own cluster.
  bool reuses_id(const Points& given, std::uint32_t point, std::uint32_t node) const;

 private:
  double distance(const Points& given, std::uint32_t point, std::uint32_t node) const;

  const SavedClusters& saved_;
  ViewPoints points_;
  double step_;  ///< A tenth of the usual distance between neighbours.
  std::vector<std::uint32_t> point_of_;
  SparseRows<std::uint32_t> members_;  ///< Of each cluster: the nodes that have a point.
};

/// By given view and point.
using ViewRevisions = std::vector<std::vector<data::Revision>>;

ViewRevisions compare_with_saved(const data::Sections& sections, const SavedClusters& saved,
                                 const NewLayers& layers, const Placement& placement);

/// Leaves a node whose rows are all unchanged where it was. Returns the revision of each listed
/// one.
std::vector<data::Revision> keep_unchanged(const SavedClusters& saved, const NewLayers& layers,
                                           const ViewRevisions& revisions, Placement& placement);

}  // namespace sameish::clustering
