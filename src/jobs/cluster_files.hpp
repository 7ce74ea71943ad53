#pragma once

#include <memory>
#include <vector>

#include "jobs/result_files.hpp"
#include "report/cluster_page.hpp"

namespace sameish::jobs {

std::vector<FileWriter> cluster_files(const std::shared_ptr<const report::ClusterOutcome>& outcome,
                                      bool has_previous);

}  // namespace sameish::jobs
