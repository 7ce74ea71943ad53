#include "jobs/previous_clusters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/files/byte_stream.hpp"
#include "io/input.hpp"
#include "io/results/earlier_result.hpp"
#include "io/results/result_folder.hpp"
#include "io/tables/cell_number.hpp"
#include "io/tables/table_reader.hpp"

namespace sameish::jobs {

PreviousClusters read_previous_clusters(const std::filesystem::path& folder, std::string_view job,
                                        std::uint64_t largest) {
  io::require_exists(folder);
  io::require_result_folder(folder);
  const auto summary = nlohmann::json::parse(io::file_bytes(folder / io::kSummaryName));
  if (summary.value("job", nlohmann::json()) != std::string(job)) {
    refuse({folder.string()}, fmt::format("this is no result of {}", job),
           fmt::format("Give --previous the folder that an earlier {} wrote", job));
  }
  // The folder may be the one that this run replaces, so it is no input.
  io::Reading unrecorded;
  io::TableReader table(folder / "clusters.tsv", unrecorded, "\t");
  PreviousClusters previous;
  if (const auto last = summary.find("last_cluster_id");
      last != summary.end() && last->is_number_unsigned())
    previous.last_number =
        static_cast<std::uint32_t>(std::min(last->get<std::uint64_t>(), largest));
  for (table.next(); table.next();) {
    const std::uint64_t number = io::cell_count(table.cell(1)).value_or(0);
    if (number == 0 || number > largest ||
        previous.nodes.intern(table.cell(0)) < previous.numbers.size()) {
      refuse(table.place(), "this is no new node with the number of its cluster",
             "Give --previous a result as it was written");
    }
    previous.numbers.push_back(static_cast<std::uint32_t>(number));
    previous.last_number = std::max(previous.last_number, static_cast<std::uint32_t>(number));
  }
  return previous;
}

}  // namespace sameish::jobs
