#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace stowage {

/// The most files and folders that are looked at.
inline constexpr std::size_t max_folder_entries = 1'000'000;

struct FoundFile {
  std::filesystem::path path;
  std::string extension;   ///< In lower case, and without any ".gz": ".json".
  bool in_folder = false;  ///< Found in a folder, and not itself named.

  bool is_table() const { return extension == ".csv" || extension == ".tsv"; }
};

/// The files named and those in the folders named, at any depth, each once and sorted by path. Hidden entries
/// of a folder are left out. `-` and pipes pass as files. Throws InputError for what cannot be listed.
std::vector<FoundFile> find_files(std::span<const std::filesystem::path> paths);

}  // namespace stowage
