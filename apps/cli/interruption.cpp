#include "apps/cli/interruption.hpp"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace stowage {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<std::int64_t> first_millisecond = -1;

void on_signal(int number) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first = -1;
  // `timeout` and some shells deliver one interruption twice, which must not cost the front.
  if (!first_millisecond.compare_exchange_strong(first, now) && now - first >= 1000) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  interrupted = true;
}

}  // namespace

const std::atomic<bool>& catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A closed terminal is an interruption too, unless nohup has said otherwise.
  struct sigaction before{};
  if (sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
  return interrupted;
}

}  // namespace stowage
