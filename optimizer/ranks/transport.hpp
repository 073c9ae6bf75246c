#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "optimizer/ranks/launch.hpp"

namespace stowage {

/// What passes between rank 0, the leader, and each other rank, a follower. Bodies are in messages.hpp.
enum class Topic {
  hello,    ///< To the leader: a Hello.
  begin,    ///< From the leader: the start plan's steps.
  ready,    ///< To the leader: it has a planner.
  order,    ///< From the leader: an Order, for a thread that is free.
  answer,   ///< To the leader: an Answer.
  stop,     ///< From the leader: wind up the orders, and answer them.
  failure,  ///< To the leader, at any time: a message for the user.
  end       ///< From the leader, at any time, and then back. Each side's last message.
};

struct Message {
  int from = 0;
  Topic subject = Topic::end;
  std::string body;
};

/// Pauses between polls, as MPI's own waits keep a core busy. They grow while nothing happens.
class Naps {
 public:
  void take() {
    std::this_thread::sleep_for(length_);
    length_ = std::min(length_ + length_ / 4, std::chrono::microseconds(2000));
  }

 private:
  std::chrono::microseconds length_{50};
};

/// Carries messages between ranks, in order for each pair. Only for the thread that opened it.
class Transport {
 public:
  /// Waits for every rank to close its own.
  virtual ~Transport() = default;

  /// A long message waits for its receiver to poll or send, so two ranks may write to each other at once.
  virtual void send(int rank, Topic subject, std::string_view body) = 0;

  virtual std::optional<Message> poll() = 0;

  /// The name of this machine.
  virtual std::string host() const = 0;

  Message wait() {
    for (Naps naps;; naps.take()) {
      if (auto message = poll()) return std::move(*message);
    }
  }
};

/// Initialises MPI, which a process can do once. Throws InputError when the ranks cannot work together, on
/// each of them alike.
std::unique_ptr<Transport> open_transport(const Launch& launch);

}  // namespace stowage
