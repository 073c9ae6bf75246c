#pragma once

#include <cstddef>
#include <string>

#include "optimizer/task.hpp"

// The bodies of the messages between ranks.

namespace stowage {

/// What a rank has read, and what it can do.
struct Hello {
  std::string host;
  std::string snapshot;  ///< A fingerprint.
  std::string settings;  ///< A fingerprint.
  int threads = 0;
};

/// Starts a search. A run with a catalog has a second.
struct Beginning {
  PlanSteps start;
  std::vector<Provision> shortlist;
};

struct Order {
  std::size_t index = 0;  ///< In its batch.
  Task task;
  bool has_deadline = false;
  Clock::rep ticks_left = 0;  ///< Until the deadline. A time would mean nothing on another machine's clock.
};

struct Answer {
  std::size_t index = 0;
  TaskResult result;
};

/// For Hello, Beginning, Order and Answer. Every bit is kept, infinities too. The bytes suit only the same
/// build on the same architecture.
template <typename Body>
std::string pack(const Body& body);

template <typename Body>
Body unpack(const std::string& bytes);

}  // namespace stowage
