#include "formats/output/write_file.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>

#include "cluster/input_error.hpp"
#include "formats/output/descriptor.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;
using Pieces = std::function<std::string_view()>;

constexpr std::string_view partial_prefix = ".stowage-partial-";

/// Returns an errno, or 0.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

int write_all(int descriptor, const Pieces& pieces) {
  for (std::string_view piece = pieces(); !piece.empty(); piece = pieces()) {
    if (const int error = write_all(descriptor, piece)) return error;
  }
  return 0;
}

/// Some file systems cannot sync, and say so with EINVAL.
int sync(const Descriptor& file) { return fsync(file.number()) == 0 || errno == EINVAL ? 0 : errno; }

/// Follows links, also to a file that does not exist yet.
fs::path link_target(fs::path path) {
  constexpr int most_links = 40;
  std::error_code no_link;
  for (int links = 0; links < most_links; ++links) {
    const fs::path target = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

int replace(const fs::path& path, const Pieces& pieces, const struct stat* old) {
  static std::atomic<unsigned> serial = 0;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  fs::path partial;
  Descriptor file;
  // In a container, a killed process has often had the same id.
  while (!file) {
    partial = folder / fmt::format("{}{}-{}", partial_prefix, getpid(), serial++);
    file = Descriptor(
        open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old != nullptr ? 0600 : 0666));
    if (!file && errno != EEXIST) return errno;
  }
  // A file system without permissions refuses this, and is still worth writing to.
  if (old != nullptr) fchmod(file.number(), old->st_mode & 0777);
  int error = write_all(file.number(), pieces);
  if (error == 0) error = sync(file);
  if (error == 0 && rename(partial.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) {
    unlink(partial.c_str());
    return error;
  }
  const Descriptor directory(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return directory ? sync(directory) : 0;
}

int write_to(const fs::path& path, const Pieces& pieces) {
  if (path == "-" || path == "/dev/stdout") {
    return std::fflush(stdout) == 0 ? write_all(STDOUT_FILENO, pieces) : errno;
  }
  struct stat old{};
  if (stat(path.c_str(), &old) != 0)
    return errno == ENOENT ? replace(link_target(path), pieces, nullptr) : errno;
  // Whoever opened a descriptor would not see a file that replaced it.
  const bool already_open =
      path == "/dev/stderr" || path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
  if (already_open || !S_ISREG(old.st_mode)) {
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
    return stream ? write_all(stream.number(), pieces) : errno;
  }
  return access(path.c_str(), W_OK) == 0 ? replace(link_target(path), pieces, &old) : errno;
}

std::string cause_of(int error) {
  if (error == ENOSPC) return "the disk is full";
  if (error == EACCES || error == EPERM) return "it or its folder is read-only for this user";
  if (error == EROFS) return "its file system is read-only";
  if (error == ENOENT) return "its folder does not exist";
  if (error == EISDIR) return "it is a folder";
  if (error == EPIPE) return "its reader has closed the pipe";
  return std::generic_category().message(error);
}

}  // namespace

void write_file(const fs::path& path, std::string_view bytes) {
  write_file_in_pieces(path, [&] { return std::exchange(bytes, {}); });
}

void write_file_in_pieces(const fs::path& path, const Pieces& pieces) {
  if (path.empty()) throw InputError("the name of the file to write is empty");
  if (const int error = write_to(path, pieces)) fail_to_write(path == "-" ? "standard output" : path, error);
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail_to_write(folder, error.value());
}

bool is_partial_file(const fs::path& path) { return path.filename().string().starts_with(partial_prefix); }

void fail_to_write(const fs::path& path, int error) {
  throw InputError({path.string()}, "cannot be written: " + cause_of(error));
}

}  // namespace stowage
