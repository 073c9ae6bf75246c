#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/job.hpp"

// Jobs, as Kubernetes manifests or as a short list. docs/jobs.md describes the forms.

namespace stowage {

/// The jobs of a YAML, JSON or CSV file, of a folder of them, or of `-`, in their order. There is at least
/// one. Adds to `warnings` what it passes over. Throws InputError.
std::vector<Job> read_jobs(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// The same, but input whose only workloads are hooks, such as Helm's tests, gives no job and is no error.
std::vector<Job> read_jobs_if_any(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// As `read_jobs`, from one JSON document. `file` is for messages. It shares no state between calls.
std::vector<Job> parse_jobs(std::string_view json, const std::string& file,
                            std::vector<std::string>& warnings);

}  // namespace stowage
