// The stages of the default clusterer, each on plain data.
#include "cluster/assignment.hpp"
#include "cluster/fusion.hpp"
#include "cluster/limits.hpp"
#include "score/cluster_scores.hpp"
#include "support/random_graphs.hpp"
#include "support/support.hpp"

namespace sameish::clustering {
namespace {

constexpr auto kBackend = kernels::Backend::simd;

struct Listener : Monitor {
  void warn(const std::string& message) override { warnings.push_back(message); }
  std::vector<std::string> warnings;
};

data::Network network_over(const std::vector<std::string>& names,
                           std::vector<data::EdgeLayer> layers) {
  data::Network network{"edges", "", {}, false, std::move(layers)};
  for (const std::string& name : names) network.nodes.intern(name);
  return network;
}

data::FeatureTable view_over(const std::vector<std::string>& names, const Matrix& values) {
  data::FeatureTable view;
  view.file = view.name = "view";
  for (const std::string& name : names) view.nodes.intern(name);
  view.columns = values.columns();
  view.values = to_sparse(values);
  return view;
}

Layers layers_of(std::vector<SparseMatrix> graphs) {
  Layers layers;
  layers.facts.resize(graphs.size(), {"layer", "network"});
  layers.graphs = std::move(graphs);
  return layers;
}

TEST(JoinNodes, NumbersNamesWhateverTheirOrder) {
  Listener listener;
  Sources forwards;
  Sources backwards;
  forwards.networks.push_back(network_over({"a", "b", "c"}, {}));
  forwards.networks.push_back(network_over({"c", "d"}, {}));
  backwards.networks.push_back(network_over({"d", "c", "b", "a"}, {}));
  const JoinedNodes one = join_nodes(forwards, 7, listener);
  const JoinedNodes other = join_nodes(backwards, 7, listener);
  EXPECT_EQ(one.in_every_source, 1);
  EXPECT_EQ(one.nodes_of(backwards.networks[0].nodes), other.node_of);
  EXPECT_THAT(listener.warnings, ElementsAre());
}

TEST(JoinNodes, WarnsOfANetworkAndRefusesAViewThatSharesNoNode) {
  Listener listener;
  Sources sources;
  sources.networks.push_back(network_over({"a", "b"}, {}));
  sources.networks.push_back(network_over({"A", "B"}, {}));
  join_nodes(sources, 0, listener);
  EXPECT_THAT(listener.warnings, ElementsAre(HasSubstr("it has 'A'"), HasSubstr("it has 'a'")));
  sources.views.push_back(view_over({"x", "y"}, Matrix(2, 1)));
  EXPECT_THAT(refusal([&] { join_nodes(sources, 0, listener); }), HasSubstr("shares no node"));
}

TEST(BuildLayers, LeavesOutEmptyLayersAndIsolatedNodes) {
  Listener listener;
  Sources sources;
  sources.networks.push_back(
      network_over({"a", "b", "c", "alone"},
                   {{"path", {{0, 1, 1}, {1, 2, 2}}}, {"empty", {}}, {"edge", {{0, 2, 1}}}}));
  JoinedNodes joined = join_nodes(sources, 0, listener);
  ClusterOptions options;
  options.weights = {3, 4, 1};
  const Layers layers = build_layers(sources, joined, options, kBackend, Random(0), listener);
  EXPECT_THAT(listener.warnings, ElementsAre(HasSubstr("'empty' joins no two nodes")));
  EXPECT_THAT(layers.weights, ElementsAre(0.75, 0.25));
  EXPECT_EQ(layers.graphs[0].rows(), 3);
  EXPECT_EQ(joined.node_of[3], kNone);
  EXPECT_EQ(to_dense(layers.graphs[0], 3)(joined.node_of[2], joined.node_of[1]), 2);
}

TEST(Fuse, TrustsLayersThatAgreeOverNoiseUnlessWeightsAreGiven) {
  Random random(1);
  Monitor monitor;
  Layers layers =
      layers_of({block_graph(150, 3, 0.3, 0.02, random), block_graph(150, 3, 0.3, 0.02, random),
                 block_graph(150, 3, 0.1, 0.1, random)});
  const Fusion learned = fuse(layers, 3, kBackend, random, monitor);
  EXPECT_NEAR(learned.weights[0] + learned.weights[1] + learned.weights[2], 1, 1e-9);
  EXPECT_LT(learned.weights[2], 0.1);
  EXPECT_EQ(learned.joined_share, 0);
  layers.weights = {0, 0, 1};
  EXPECT_EQ(fuse(layers, 3, kBackend, random, monitor).weights, layers.weights);
}

TEST(Fuse, GivesTheJoinedViewAtMostHalf) {
  Random random(2);
  Monitor monitor;
  std::vector<std::string> names;
  Matrix points = random_matrix(60, 4, random, 0.2);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    names.push_back(std::to_string(i));
    points(i, i % 3) += 3;
  }
  Sources sources;
  sources.views.push_back(view_over(names, points));
  JoinedNodes joined = join_nodes(sources, 0, monitor);
  const Layers layers = build_layers(sources, joined, {}, kBackend, random, monitor);
  EXPECT_EQ(fuse(layers, 3, kBackend, random, monitor).joined_share, 0.5);
}

TEST(Fit, ChoosesKAndFindsTheBlocksByEveryMethod) {
  Random random(3);
  Monitor monitor;
  const Layers layers =
      layers_of({block_graph(80, 4, 0.6, 0.02, random), block_graph(80, 4, 0.6, 0.02, random)});
  for (const ClusterMethod method :
       {ClusterMethod::automatic, ClusterMethod::mean, ClusterMethod::contrastive}) {
    ClusterOptions options;
    options.method = method;
    const Model model = fit(layers, options, kBackend, random, monitor);
    EXPECT_EQ(model.k_candidates.front().k, 4);
    EXPECT_EQ(score::score_clusters(block_labels(80, 4), model.partition.labels).acc, 1);
    EXPECT_EQ(model.descent.has_value(), method == ClusterMethod::contrastive);
  }
}

/// Each node draws `edges` partners, a share `inside` of them from its own block.
SparseMatrix large_block_graph(std::uint32_t nodes, std::uint32_t blocks, std::size_t edges,
                               double inside, Random& random) {
  SparseMatrix drawn;
  for (std::uint32_t i = 0; i < nodes; ++i) {
    for (std::size_t edge = 0; edge < edges; ++edge) {
      auto j = static_cast<std::uint32_t>(random.below(nodes));
      if (random.chance(inside)) j = j / blocks * blocks + i % blocks;
      if (j != i) drawn.entries.push_back({j, 1});
    }
    drawn.end_row();
  }
  return plus_transposed(drawn);
}

TEST(Fit, SeeksNoSmallCommunitiesWhereTheSpectrumHoldsAll) {
  constexpr std::uint32_t kNodes = 72'000;
  Random random(5);
  Monitor monitor;
  const Layers layers = layers_of({large_block_graph(kNodes, 4, 15, 0.45, random)});
  const Model model = fit(layers, {}, kBackend, random, monitor);
  EXPECT_EQ(model.k_candidates.front().k, 4);
  EXPECT_GT(score::score_clusters(block_labels(kNodes, 4), model.partition.labels).acc, 0.995);
  for (const ScoredK& one : model.k_candidates) EXPECT_LT(one.k, 12);
}

TEST(Apply, NumbersClustersBySizeAndPlacesAliasesAndIsolatedNodes) {
  JoinedNodes joined;
  for (const char* name : {"a", "b", "c", "alone"}) joined.names.intern(name);
  joined.node_of = {2, 0, 1, kNone};
  Model model;
  model.partition = {Matrix(3, 1), Matrix(2, 1), {1, 1, 0}, {0.25F, 0.5F, 0.75F}};
  model.partition.embedding(2, 0) = 9;
  model.graph = data::undirected_graph({{0, 1, 1}}, indices_below(3), 3);
  model.weights = {1};

  const Assignment assignment =
      apply(model, layers_of({model.graph}), joined, std::vector<Alias>{{"also b", "b"}});
  const ClusterResult& result = assignment.result;
  EXPECT_THAT(result.nodes, ElementsAre("a", "b", "c", "alone", "also b"));
  EXPECT_THAT(result.clusters, ElementsAre(2, 1, 1, 1, 1));
  EXPECT_THAT(result.confidence, ElementsAre(0.75, 0.25, 0.5, 0, 0.25));
  EXPECT_THAT(result.embedding, ElementsAre(9, 0, 0, 0, 0));
  EXPECT_THAT(result.sizes, ElementsAre(4, 1));
  EXPECT_EQ(assignment.unplaced, 1);
  EXPECT_THAT(result.graph, ElementsAre(testing::FieldsAre(1, 2, 1)));
}

TEST(Limits, RefuseMoreClustersThanNodesAndDenseMethodsOnMany) {
  ClusterOptions options;
  options.k = 5;
  EXPECT_THAT(refusal([&] { require_feasible({}, 4, options); }), HasSubstr("more clusters"));
  options.method = ClusterMethod::geometric;
  EXPECT_THAT(refusal([&] { require_feasible({}, 9000, options); }), HasSubstr("is dense"));
}

}  // namespace
}  // namespace sameish::clustering
