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

/// A program, found on PATH and run with no shell. If it is still running when this object ends, it is
/// killed.
class Process {
 public:
  explicit Process(Words words, const Streams& streams = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// False when the program ends, or minutes pass, without the file.
  bool wait_for(const std::filesystem::path& file) const;

  /// What it has written to a captured standard error so far.
  std::string err() const;

  bool ended() const;
  void send(int signal) const;
  Finished wait();

 private:
  Scratch captured_;
  pid_t id_ = 0;
};

}  // namespace stowage::testing
