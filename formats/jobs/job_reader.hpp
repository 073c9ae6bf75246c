#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cluster/job.hpp"

namespace stowage {

/// Reads Kubernetes manifests, or a short list as YAML, JSON or CSV, from a file, a folder or `-`. Jobs keep
/// their order. docs/jobs.md describes the forms. Throws InputError.
std::vector<Job> read_jobs(const std::filesystem::path& path, std::vector<std::string>& warnings);

}  // namespace stowage
