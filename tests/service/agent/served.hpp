#pragma once

#include <optional>
#include <string>

#include "tests/support/process.hpp"

namespace stowage::testing {

/// `stowage serve` on loopback, with a token each for "operator", "client", and the agents "east" and "west".
class Served {
 public:
  explicit Served(Words options = {});

  void kill() { process_.reset(); }

  /// With the same database and port.
  void start();

  /// The whole command line for a subcommand that talks to it.
  Words command(Words words, const std::string& who = "operator") const;
  Finished run(Words words, const std::string& who = "operator") const;

  const Scratch& folder() const { return folder_; }

 private:
  Scratch folder_;
  Words options_;
  std::string address_ = "127.0.0.1:0";
  std::optional<Process> process_;
};

}  // namespace stowage::testing
