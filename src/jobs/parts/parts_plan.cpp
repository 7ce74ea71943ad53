#include "jobs/parts/parts_plan.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "io/models/model_file.hpp"
#include "io/models/model_writer.hpp"

namespace sameish::jobs {

/// Of the options, those that a part has a use for. Writing leaves the plan as it is.
template <class Archive>
void members(Archive& archive, PartsPlan& plan) {
  MatchOptions& options = plan.options;
  archive(options.inputs.id_columns, options.relations, options.threshold, options.top,
          options.duplicates, options.thorough, options.without, options.links_per_node,
          options.limit_links, options.ignore, options.keys, options.must_agree, options.latest,
          options.write);
  std::string reference = options.reference.string();
  std::vector<std::array<std::string, 2>> kinds;
  kinds.reserve(options.compare.size());
  for (const auto& [column, kind] : options.compare) kinds.push_back({column, kind});
  archive(reference, kinds, plan.seed, plan.sources, plan.has_decimal_commas, plan.source_starts,
          plan.shard_starts, plan.rows_of_part, plan.keys, plan.unmatched, plan.exact_match);
  archive.plain(plan.known);
  archive.plain(plan.rejected);
  if (options.reference != reference) options.reference = reference;
  for (const auto& [column, kind] : kinds) options.compare.emplace(column, kind);
}

namespace {

template <class Value>
void write_work_file(const std::filesystem::path& file, const Value& value) {
  io::ModelWriter writer(file, "match", std::string(version()));
  data::add_packed(writer, "value", value);
  writer.commit();
}

template <class Value>
Value read_work_file(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) {
    refuse({file.string()}, "a worker cannot see this file",
           "Put --output in a folder that all workers share, at the same path");
  }
  const io::ModelFile sections(file);
  if (sections.kind() != version()) {
    refuse(fmt::format("a worker has sameish {}, and the job {}", version(), sections.kind()),
           "Install the same version everywhere");
  }
  return data::unpacked<Value>(sections, "value");
}

}  // namespace

std::filesystem::path PartsFolder::shard_in(const std::filesystem::path& work, std::size_t number) {
  return work / "rows" / std::to_string(number);
}

std::filesystem::path PartsFolder::output(PartsStage stage, std::size_t task) const {
  return path / fmt::format("{}-{}", kPartsStages[static_cast<std::size_t>(stage)], task);
}

std::vector<std::filesystem::path> PartsFolder::outputs(PartsStage stage, std::size_t tasks) const {
  std::vector<std::filesystem::path> files(tasks);
  for (std::size_t task = 0; task < tasks; ++task) files[task] = output(stage, task);
  return files;
}

void PartsFolder::write_plan(const PartsPlan& plan) const { write_work_file(path / "plan", plan); }

PartsPlan PartsFolder::read_plan() const {
  auto plan = read_work_file<PartsPlan>(path / "plan");
  for (const auto& source : plan.sources) plan.options.inputs.sources.emplace_back(source.name);
  return plan;
}

void PartsFolder::write_model(const matching::records::Model& model) const {
  write_work_file(path / "model", matching::records::BareModel{model});
}

matching::records::Model PartsFolder::read_model() const {
  return read_work_file<matching::records::BareModel>(path / "model");
}

}  // namespace sameish::jobs
