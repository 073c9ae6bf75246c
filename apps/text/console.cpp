#include "apps/text/console.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/output/write_file.hpp"

namespace stowage {
namespace {

bool reader_has_left() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

}  // namespace

void prepare_console() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A closed standard stream would lend its number to the next file opened, and messages would land there.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && errno == EBADF) open("/dev/null", O_RDONLY);
  }
}

void print_result(std::string_view text) {
  try {
    write_file("-", text);
  } catch (const InputError&) {
    if (!reader_has_left()) throw;
  }
}

void print_aside(std::string_view text) noexcept { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_warning(std::string_view message) { print_aside("warning: " + printable(message) + "\n"); }

void print_error(std::string_view message) { print_aside("stowage: " + printable(message) + "\n"); }

}  // namespace stowage
