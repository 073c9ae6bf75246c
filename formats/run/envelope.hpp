#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace stowage {

/// What an envelope holds.
enum class Contents { snapshot = 1, roster, steps, checkpoint };

/// Appends `payload` to `file`, behind its kind, a version, its length and its checksum.
void append_envelope(std::string& file, Contents contents, std::string_view payload);

/// The payload of a file's envelope number `index`, from 0. It seeks past the others. Throws InputError
/// unless all of the envelope is there, intact and of a version that this release reads.
std::string read_envelope(const std::filesystem::path& file, Contents contents, std::size_t index = 0);

/// 16 hexadecimal digits.
std::string checksum_of(std::string_view bytes);

/// Throws the InputError for a file of a run that cannot be trusted. `problem` starts with a verb.
[[noreturn]] void fail_as_damaged(const std::filesystem::path& file, std::string_view problem);

}  // namespace stowage
