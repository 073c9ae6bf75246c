#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

#include "tests/support/files.hpp"

namespace stowage::testing {

using Words = std::vector<std::string>;

struct Finished {
  int status = 0;  ///< The exit status, or minus the signal that ended it.
  std::string out;
  std::string err;
};

/// Descriptors are the caller's to close. An output without one is captured.
struct Streams {
  std::filesystem::path in = "/dev/null";
  int out = -1;
  int err = -1;
};

/// A program, run with no shell. If it is still running when this object ends, it is killed.
class Process {
 public:
  explicit Process(Words words, const Streams& streams = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// False when the program ends, or minutes pass, without the file.
  bool wait_for(const std::filesystem::path& file) const;

  void send(int signal) const;
  Finished wait();

 private:
  Scratch captured_;
  pid_t id_ = 0;
};

/// The built command, followed by `arguments`.
Words command_line(Words arguments);

/// Runs the built command to its end.
Finished run_stowage(Words arguments, const Streams& streams = {});

/// A file of examples/.
std::string example(const std::string& name = "cluster.yaml");

/// The longest line of `text`, in bytes.
std::size_t widest_line(const std::string& text);

}  // namespace stowage::testing
