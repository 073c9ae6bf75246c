#pragma once

#include <filesystem>
#include <string>

namespace stowage {

/// A Snapshot, a Roster or PlanSteps as a binary Boost archive. Equal values give equal bytes.
template <typename Stored>
std::string archived(const Stored& value);

/// `bytes` must have passed their checksum, as an archive trusts its lengths. Throws InputError, naming
/// `file`, when they come from a newer release or another kind of machine.
template <typename Stored>
Stored restored(std::string bytes, const std::filesystem::path& file);

}  // namespace stowage
