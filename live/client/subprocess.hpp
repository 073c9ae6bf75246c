#pragma once

#include <chrono>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace stowage {

struct Subprocess {
  std::vector<std::string> words;                  ///< The program, which is sought in $PATH, comes first.
  std::map<std::string, std::string> environment;  ///< On top of ours.
  bool shares_input = false;                       ///< Otherwise it reads /dev/null.
  std::chrono::milliseconds time_limit{};
  std::string input;  ///< Unless it is empty, the program reads this.

  /// Ctrl-C at our terminal does not reach it, and its children are killed with it.
  bool own_group = false;
};

struct SubprocessResult {
  bool started = false;
  std::string problem;  ///< Empty when it exited with status 0. Otherwise it starts with a verb.
  std::string output;
  int status = -1;  ///< That with which it exited, if it did.
};

/// Runs a program with no shell, and collects its standard output. It shares our standard error. It is killed
/// when it passes its time limit, prints more than 1 MiB, or is stopped.
SubprocessResult run_subprocess(const Subprocess& subprocess, const std::stop_token& stop);

}  // namespace stowage
