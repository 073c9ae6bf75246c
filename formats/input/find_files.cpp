#include "formats/input/find_files.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/input_error.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) {
  std::string name = lower_case(path.filename().string());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return fs::path(name).extension().string();
}

class Finder {
 public:
  void add(const fs::path& path, bool in_folder) {
    // A link that leads nowhere passes as a file, and reading it says what is wrong.
    std::error_code unreachable;
    if (path != "-" && fs::is_directory(path, unreachable)) {
      if (first_visit(path)) add_folder(path);
    } else if (!in_folder || !fs::is_other(path, unreachable)) {
      if (first_visit(path)) files.push_back({path, extension_of(path), in_folder});
    }
  }

  std::vector<FoundFile> files;

 private:
  /// Links may lead to one place twice, or in a circle.
  bool first_visit(const fs::path& path) {
    if (visited_.size() >= max_folder_entries) {
      throw InputError({path.string()},
                       fmt::format("is past the limit of {} files and folders", max_folder_entries));
    }
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return visited_.insert(error ? path.string() : real.string()).second;
  }

  void add_folder(const fs::path& folder) {
    std::vector<fs::path> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
    }
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) add(entry, true);
  }

  std::set<std::string> visited_;
};

}  // namespace

std::vector<FoundFile> find_files(std::span<const fs::path> paths) {
  Finder finder;
  try {
    // Files come first, so that one which is both named and in a named folder counts as named.
    for (const fs::path& path : paths) {
      if (!fs::is_directory(path)) finder.add(path, false);
    }
    for (const fs::path& path : paths) finder.add(path, false);
  } catch (const fs::filesystem_error& error) {
    throw InputError({error.path1().string()}, "cannot be read: " + error.code().message());
  }
  std::ranges::sort(finder.files, {}, &FoundFile::path);
  return std::move(finder.files);
}

}  // namespace stowage
