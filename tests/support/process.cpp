#include "tests/support/process.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stowage::testing {

Process::Process(Words words, const Streams& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.in.c_str(), O_RDONLY, 0);
  const auto connect = [&](int stream, int given, const char* name) {
    const std::filesystem::path file = captured_.write(name, "");
    if (given >= 0) return posix_spawn_file_actions_adddup2(&actions, given, stream);
    return posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), O_WRONLY, 0);
  };
  connect(STDOUT_FILENO, streams.out, "out");
  connect(STDERR_FILENO, streams.err, "err");

  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const int error = posix_spawnp(&id_, words.at(0).c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::wait_for(const std::filesystem::path& file) const {
  using namespace std::chrono_literals;
  const auto give_up = std::chrono::steady_clock::now() + 5min;
  while (!std::filesystem::exists(file)) {
    if (ended() || std::chrono::steady_clock::now() > give_up) return std::filesystem::exists(file);
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

std::string Process::err() const { return contents_of(captured_.path() / "err"); }

bool Process::ended() const {
  siginfo_t info{};
  return id_ == 0 || waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void Process::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

Finished Process::wait() {
  int status = 0;
  if (id_ == 0 || waitpid(std::exchange(id_, 0), &status, 0) < 0)
    throw std::logic_error("no process to wait for");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), contents_of(captured_.path() / "out"),
          contents_of(captured_.path() / "err")};
}

}  // namespace stowage::testing
