// `apply` on a model of cluster.
#include <fmt/core.h>

#include <cmath>

#include "cluster/saved/revisions.hpp"
#include "cluster/saved/saving.hpp"
#include "io/layer_reader.hpp"
#include "io/matrices/npy_writer.hpp"
#include "io/tables/table_writer.hpp"
#include "jobs/apply_kinds.hpp"
#include "jobs/cluster_input.hpp"
#include "jobs/saved_ids.hpp"
#include "report/report.hpp"

namespace sameish::jobs {
namespace {

using Fit = clustering::Placement::Fit;

/// As the fitted ones were read.
clustering::Sources read_new_layers(ApplyData data, const clustering::SavedHead& head, Run& run) {
  ClusterOptions options;
  options.layout = head.layout;
  // A table in memory has its names where its maker put them.
  if (!std::ranges::all_of(data.views, [](const Input& view) { return view.index() == 0; }))
    options.layout.id.clear();
  // The fit has settled which columns are categories. A few new rows may all differ in one.
  run.reading().keeps_unique_words = true;
  clustering::Sources sources =
      read_cluster_sources({std::move(data.inputs), std::move(data.views)}, options, run);
  for (data::FeatureTable& view : sources.views) {
    if (clustering::is_turned(view, head)) io::turn(view);
  }
  return sources;
}

void respell_as_saved(data::NameTable& names, const data::NameTable& saved) {
  data::NameTable respelled;
  for (std::uint32_t node = 0; node < names.size(); ++node) {
    respelled.intern(spelled_as_saved(std::string(names[node]), [&](const std::string& name) {
      return saved.find(name) != kNone;
    }));
  }
  // An input that has two spellings of one number means two nodes.
  if (respelled.size() == names.size()) names = std::move(respelled);
}

void warn_of_misfits(const clustering::NewLayers& layers, const clustering::Placement& placement,
                     Run& run) {
  if (layers.listed.empty()) run.warn("every node of the networks is in the model already");
  for (std::size_t view = 0; view < layers.views.size(); ++view) {
    const double share = placement.strange_shares[view];
    const auto rows = static_cast<double>(layers.views[view].points.rows.size());
    // Ten times the fitted share, and more rows than chance would give.
    if (share <= 0.1 || share * rows < 5) continue;
    run.warn(fmt::format(
        "{}: its rows no longer look like those that the model was fitted on: {:.0f}% are far from "
        "their cluster, against 1% then. Check its units and its batch, or cluster all nodes again",
        layers.views[view].file, 100 * share));
  }
}

void require_no_reused_ids(const clustering::SavedClusters& saved,
                           const clustering::NewLayers& layers,
                           const clustering::ViewRevisions& revisions, Run& run) {
  for (std::size_t at = 0; at < revisions.size(); ++at) {
    const clustering::NewLayers::View& view = layers.views[at];
    const std::string source = fmt::format("the view '{}'", saved.head.views[view.saved].name);
    const auto name_of_first = [&](data::Revision least) {
      const auto found =
          std::ranges::find_if(revisions[at], [&](auto one) { return one >= least; });
      return found == revisions[at].end()
                 ? std::string_view()
                 : saved.names[view.points.rows[found - revisions[at].begin()]];
    };
    // A point mixes all columns, so the saved cells cannot be told apart and kept.
    if (const auto name = name_of_first(data::Revision::changed);
        view.lacks_columns && !name.empty()) {
      refuse({view.file},
             fmt::format("it lacks columns of {}, which saved nodes such as '{}' would lose",
                         source, name),
             "Add those columns, or give --replace");
    }
    if (const auto name = name_of_first(data::Revision::reused_id); !name.empty()) {
      object_to_reused_ids({view.file}, revisions[at], name, source,
                           "If they are new, give them ids of their own or leave out their ids. ",
                           run);
    }
  }
}

std::vector<FileWriter> placement_files(const ApplyResult& made, std::vector<Fit> fits) {
  const auto result = std::make_shared<const ApplyResult>(made);
  const auto write_outliers = [result, fits = std::move(fits)](io::TableWriter& table) {
    for (const std::uint32_t node : result->outliers) {
      table.row({result->nodes[node], fits[node] == Fit::far ? "far from its nearest cluster"
                                                             : "nothing ties it to a saved node"});
    }
  };
  return {listed_clusters_file(made),
          {"embedding.npy",
           [result](const io::Destination& file) {
             io::write_npy(file, result->embedding, result->nodes.size());
           }},
          table_file("outliers.tsv", {"node", "reason"}, write_outliers)};
}

}  // namespace

ApplyResult apply_to_clusters(ApplyData data, Application& application, Run& run) {
  const data::Sections& sections = application.model();
  clustering::SavedClusters saved = clustering::read_clusters(sections);
  data::NamelessRows nameless(sections);
  clustering::Sources sources = read_new_layers(std::move(data), saved.head, run);
  for (data::FeatureTable& view : sources.views) {
    if (!view.numbered && !view.named_by_index) respell_as_saved(view.nodes, saved.names);
  }
  for (data::Network& network : sources.networks) {
    if (!network.numbered) respell_as_saved(network.nodes, saved.names);
  }
  const clustering::NewLayers layers = run.timed("layers", [&] {
    return clustering::line_up(std::move(sources), sections, saved, nameless, run);
  });
  if (auto repeated = application.repeat_if_same(layers.digest)) return std::move(*repeated);

  clustering::Placement placement = run.timed("group", [&] {
    return clustering::place(sections, saved, layers, run.backend(), run.progress("group"));
  });
  const clustering::ViewRevisions revisions =
      compare_with_saved(sections, saved, layers, placement);
  if (!application.options().replace) require_no_reused_ids(saved, layers, revisions, run);
  data::RevisionCounts counts;
  for (const data::Revision revision : keep_unchanged(saved, layers, revisions, placement))
    counts.add(revision);
  warn_of_misfits(layers, placement, run);

  ApplyResult result;
  std::vector<std::size_t> sizes(saved.head.clusters);
  for (const std::uint32_t node : layers.listed) {
    const auto place = static_cast<std::uint32_t>(result.new_nodes++);
    const auto [cluster, confidence] = placement.nodes[place];
    result.nodes.emplace_back(saved.names[node]);
    result.clusters.push_back(std::size_t{cluster} + 1);
    result.confidence.push_back(confidence);
    placement.fits[place] == Fit::fits ? void(++sizes[cluster]) : result.outliers.push_back(place);
  }
  result.embedding.assign(placement.embedding.values().begin(), placement.embedding.values().end());
  result.given = {saved.names.size() - saved.nodes.size(), counts.changed, counts.unchanged};
  Json findings = addition_findings("cluster", result, saved.nodes.size());
  findings["counts"]["outliers"] = result.outliers.size();
  findings["cluster_sizes"] = sizes;
  for (const auto& view : layers.views)
    findings["joined"].push_back(
        {{"input", view.file}, {"source", saved.head.views[view.saved].name}});

  std::vector<FileWriter> files = placement_files(result, placement.fits);
  const auto page = [](Monitor&) { return report::Report(); };
  return application.conclude({std::move(result), std::move(findings), std::move(files), page},
                              [&](data::SectionWriter& writer) {
                                clustering::save_grown(sections, std::move(saved), layers,
                                                       placement, writer);
                                nameless.write(writer);
                              });
}

}  // namespace sameish::jobs
