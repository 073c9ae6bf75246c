#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cluster/job.hpp"

namespace stowage {

/// The annotation of work that is placed whole or not at all.
inline constexpr const char* gang_mark = "stowage/gang";

/// A batch/v1 Job, as compact JSON, that runs all the job's replicas at once. It has the job's requests, node
/// selector, tolerations, queue, label, `gang` and `one_per_node`. With no `command`, the image's own runs.
///
/// A merged job has a container for each part, "part-0" and so on, and one part's failure stops no other.
/// Artifacts and outputs are given to each container as JSON lists, in STOWAGE_ARTIFACTS and STOWAGE_OUTPUTS.
std::string job_manifest(const Job& job);

/// An object as the API server takes it for creation: without what the server itself adds, and with the
/// `api_version` and `kind` that the items of a typed list lack. `json` must be a valid object.
std::string manifest_to_create(std::string_view json, std::string_view api_version, std::string_view kind);

}  // namespace stowage
