#include "service/agent/repeat.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>

namespace stowage {

void repeat(std::string_view what, std::chrono::duration<double> period, const ApplyOptions& options,
            const std::function<bool()>& stopped, const std::function<void()>& step) {
  std::string trouble;
  while (!stopped()) {
    const auto start = std::chrono::steady_clock::now();
    try {
      step();
      if (!std::exchange(trouble, "").empty()) options.report_progress(fmt::format("Can {} again", what));
    } catch (const std::exception& error) {
      // The words of a lost connection vary with how long it took.
      const auto* refusal = dynamic_cast<const ApiError*>(&error);
      const std::string kind = refusal != nullptr && refusal->status() == 0 ? "no answer" : error.what();
      if (std::exchange(trouble, kind) != kind && !stopped())
        options.warn(fmt::format("cannot {}, and will keep trying: {}", what, error.what()));
    }
    const auto pause = trouble.empty() ? period : std::min(period, std::chrono::duration<double>(5));
    while (!stopped() && std::chrono::steady_clock::now() - start < pause)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace stowage
