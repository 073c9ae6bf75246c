#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "cluster/plan.hpp"

// The plan file. docs/plans.md describes it.

namespace stowage {

inline constexpr std::string_view plan_format = "stowage.plan/1";

/// That of a plan with a move that starts first, which a reader of the first format would take for an
/// eviction.
inline constexpr std::string_view newest_plan_format = "stowage.plan/2";

/// Only "waves" is required, and fields that other tools add are ignored. `-` is standard input. It checks
/// the form alone: whether the plan suits a snapshot is for the verifier. Throws InputError.
Plan read_plan(const std::filesystem::path& path);

/// The same from text. `file` is for messages.
Plan parse_plan(std::string_view json, const std::string& file);

/// One move a line.
std::string plan_json(Plan plan);

/// Replaces the file atomically. `-` is standard output.
void write_plan(const std::filesystem::path& path, Plan plan);

}  // namespace stowage
