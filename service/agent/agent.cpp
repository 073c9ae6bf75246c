#include "service/agent/agent.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "service/agent/state_report.hpp"
#include "service/agent/worker.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;
using Duration = std::chrono::duration<double>;

constexpr Duration between_rounds = 2s;
constexpr Duration after_a_failure = 5s;

/// Repeats a step until `stopped`. A failure is told once, however long it lasts.
void repeat(std::string_view what, Duration period, const AgentOptions& options,
            const std::function<bool()>& stopped, const std::function<void()>& step) {
  std::string trouble;
  while (!stopped()) {
    const auto start = std::chrono::steady_clock::now();
    try {
      step();
      if (!std::exchange(trouble, "").empty())
        options.apply.report_progress(fmt::format("Can {} again", what));
    } catch (const std::exception& error) {
      // The words of a lost connection vary with how long it took.
      const auto* refusal = dynamic_cast<const ApiError*>(&error);
      const std::string kind = refusal != nullptr && refusal->status() == 0 ? "no answer" : error.what();
      if (std::exchange(trouble, kind) != kind && !stopped())
        options.apply.warn(fmt::format("cannot {}, and will keep trying: {}", what, error.what()));
    }
    const Duration pause = trouble.empty() ? period : std::min(period, after_a_failure);
    while (!stopped() && std::chrono::steady_clock::now() - start < pause) std::this_thread::sleep_for(50ms);
  }
}

void check_token(const ServiceClient& service, const std::string& cluster) {
  try {
    std::ignore = fetch_work(service, cluster);
  } catch (const ApiError& error) {
    if (error.status() == 401 || error.status() == 403) throw;
  }
}

}  // namespace

void run_agent(const AgentOptions& options) {
  const ServiceClient service(options.service);
  SharedCache cache(options.apply.connection);
  Worker worker(service, options, cache);
  if (options.once) {
    report_state(service, options, cache, {});
    worker.do_round();
    return;
  }
  check_token(service, options.cluster);
  const std::atomic<bool>& stop = *options.apply.stop;
  const std::jthread reporter([&](const std::stop_token& ending) {
    repeat(
        "report the cluster's state", options.interval, options, [&] { return ending.stop_requested(); },
        [&] { report_state(service, options, cache, ending); });
  });
  repeat(
      "do the cluster's work", std::min(options.interval, between_rounds), options,
      [&] { return stop.load(); }, [&] { worker.do_round(); });
}

}  // namespace stowage
