#include "apps/text/progress.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "apps/text/console.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string describe(const RunProgress& progress, std::chrono::duration<double> elapsed, Money money) {
  std::string text =
      fmt::format("{:>4} {:>4}  {}: {}, {}", percent(progress.share_done, 0),
                  age(static_cast<std::int64_t>(elapsed.count())), progress.stage,
                  counted(progress.evaluations, "evaluation"), counted(progress.plans, "plan"));
  if (progress.plans > 0) text += ", cheapest " + money.words(progress.cheapest);
  return text;
}

}  // namespace

ProgressDisplay::ProgressDisplay(std::chrono::steady_clock::time_point start, Money money)
    : start_(start), money_(money), redraws_(can_redraw()) {}

void ProgressDisplay::show(const RunProgress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (progress.stage == stage_ && now - shown_ < (redraws_ ? 100ms : 10s)) return;
  stage_ = progress.stage;
  shown_ = now;
  const std::string text = describe(progress, now - start_, money_);
  if (!redraws_) return print_aside(text + "\n");

  constexpr int bar_width = 16;
  const int filled = static_cast<int>(std::clamp(progress.share_done, 0.0, 1.0) * bar_width);
  const std::string line = fmt::format("[{:.<{}}] {}", std::string(filled, '#'), bar_width, text);
  // A line that wrapped could not be drawn over.
  print_aside("\r" + line.substr(0, terminal_columns() - 1) + "\x1b[K");
  drawn_ = true;
}

void ProgressDisplay::clear() noexcept {
  if (drawn_) print_aside("\r\x1b[K");
  drawn_ = false;
}

}  // namespace stowage
