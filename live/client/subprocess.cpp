#include "live/client/subprocess.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "formats/output/descriptor.hpp"

namespace stowage {
namespace {

constexpr std::size_t max_output_bytes = std::size_t{1} << 20;

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> lines;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string line = *entry;
    if (!added.contains(line.substr(0, line.find('=')))) lines.push_back(line);
  }
  for (const auto& [name, value] : added) lines.push_back(fmt::format("{}={}", name, value));
  return lines;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

/// Returns an errno, or 0.
int spawn(const Subprocess& subprocess, const Descriptor& output, pid_t& id) {
  std::vector<std::string> words = subprocess.words;
  std::vector<std::string> environment = environment_with(subprocess.environment);
  // A file in memory, so that neither side can block the other.
  const Descriptor input(subprocess.input.empty() ? -1 : memfd_create("input", MFD_CLOEXEC));
  if (!subprocess.input.empty() && pwrite(input.number(), subprocess.input.data(), subprocess.input.size(),
                                          0) != std::ssize(subprocess.input))
    return EIO;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (subprocess.own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  if (input) {
    posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
  } else if (!subprocess.shares_input) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  const int error = posix_spawnp(&id, words[0].c_str(), &actions, &attributes, pointers_to(words).data(),
                                 pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

/// Waits a little for output, and says whether there was any. Closes the pipe at its end.
bool collect(Descriptor& pipe, std::string& output) {
  pollfd ready{pipe.number(), POLLIN, 0};
  if (poll(&ready, 1, 10) <= 0) return false;
  std::array<char, 4096> buffer{};
  const ssize_t count = ::read(pipe.number(), buffer.data(), buffer.size());
  if (count == 0) pipe = Descriptor();
  if (count > 0) output.append(buffer.data(), count);
  return count > 0;
}

std::string problem_of(int status) {
  if (WIFSIGNALED(status)) return fmt::format("was ended by signal {}", WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace

SubprocessResult run_subprocess(const Subprocess& subprocess, const std::stop_token& stop) {
  std::array<int, 2> ends{-1, -1};
  int error = pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
  Descriptor pipe(ends[0]);
  pid_t id = 0;
  if (error == 0) error = spawn(subprocess, Descriptor(ends[1]), id);
  if (error != 0) return {.problem = "cannot be run: " + std::generic_category().message(error)};

  SubprocessResult result{.started = true};
  const auto deadline = std::chrono::steady_clock::now() + subprocess.time_limit;
  while (result.problem.empty()) {
    // Its exit ends the wait, and not the pipe's, which a browser that it started may hold open.
    if (int status = 0; !collect(pipe, result.output) && waitpid(id, &status, WNOHANG) != 0) {
      while (result.output.size() <= max_output_bytes && collect(pipe, result.output)) {
      }
      result.problem = problem_of(status);
      if (WIFEXITED(status)) result.status = WEXITSTATUS(status);
      return result;
    }
    if (stop.stop_requested()) result.problem = "was stopped";
    if (result.output.size() > max_output_bytes) result.problem = "printed more than 1 MiB";
    if (std::chrono::steady_clock::now() > deadline)
      result.problem = fmt::format("did not end within {:g} s", subprocess.time_limit.count() / 1000.0);
  }
  kill(subprocess.own_group ? -id : id, SIGKILL);
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
  return result;
}

}  // namespace stowage
