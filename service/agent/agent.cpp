#include "service/agent/agent.hpp"

#include <algorithm>
#include <thread>

#include "service/agent/repeat.hpp"
#include "service/agent/state_report.hpp"
#include "service/agent/worker.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;
using Duration = std::chrono::duration<double>;

constexpr Duration between_rounds = 2s;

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
        "report the cluster's state", options.interval, options.apply,
        [&] { return ending.stop_requested(); }, [&] { report_state(service, options, cache, ending); });
  });
  repeat(
      "do the cluster's work", std::min(options.interval, between_rounds), options.apply,
      [&] { return stop.load(); }, [&] { worker.do_round(); });
}

}  // namespace stowage
