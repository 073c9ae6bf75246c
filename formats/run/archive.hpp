#pragma once

#include <filesystem>
#include <string>

namespace stowage {

/// A Snapshot, a Roster or PlanSteps as a binary Boost archive. Equal values give equal bytes.
template <typename Stored>
std::string archived(const Stored& value);

/// `bytes` should have passed their checksum, as a changed value goes unnoticed. A length is never trusted.
/// Throws InputError, naming `file`, when they are malformed, or come from a newer release or another kind of
/// machine.
template <typename Stored>
Stored restored(std::string bytes, const std::filesystem::path& file);

}  // namespace stowage
