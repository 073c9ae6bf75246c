#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace stowage {

/// Replaces a file's contents all at once, and returns when they are on the disk. After a failure or a crash
/// the file is as it was. It keeps its permissions, and a symbolic link keeps pointing at it.
///
/// `-` is standard output. That, a pipe, a device and an open descriptor such as /dev/fd/3 are simply written
/// to. Throws InputError with the path and the cause: a full disk, a read-only or missing folder, or a closed
/// pipe where SIGPIPE is ignored.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same for what `pieces` gives, call by call, until it gives nothing. It must not throw.
void write_file_in_pieces(const std::filesystem::path& path, const std::function<std::string_view()>& pieces);

/// Makes a folder and its parents, unless it is there. Throws as `write_file` does.
void make_folder(const std::filesystem::path& folder);

/// Whether this is what a process leaves when it is killed inside `write_file`.
bool is_partial_file(const std::filesystem::path& path);

/// Throws the InputError for a failed attempt to write to `path`, given its errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error);

}  // namespace stowage
