#include "tests/service/agent/served.hpp"

#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace stowage::testing {

Served::Served(Words options) : options_(std::move(options)) {
  std::string tokens;
  for (const std::string who : {"operator", "client", "east", "west"}) {
    const std::string token = fmt::format("{:x<32}", who);
    folder_.write(who + ".token", token + "\n");
    tokens += fmt::format("{} {}{}\n", token, who == "east" || who == "west" ? "agent " : "", who);
  }
  std::filesystem::permissions(folder_.write("tokens", tokens), std::filesystem::perms::owner_read);
  start();
}

void Served::start() {
  Words words = {STOWAGE_COMMAND, "serve", "--listen", address_};
  words.insert(words.end(), {"--db", folder_.path() / "db", "--tokens", folder_.path() / "tokens"});
  words.insert(words.end(), options_.begin(), options_.end());
  const std::filesystem::path log = folder_.write("log", "");
  const int output = open(log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  process_.emplace(words, Streams{.out = output, .err = output});
  close(output);
  for (const std::string_view ready = "Listening on http://"; !process_->ended();) {
    const std::string text = contents_of(log);
    const std::size_t at = text.find(ready);
    if (const std::size_t end = text.find('\n', at); end != std::string::npos) {
      address_ = text.substr(at + ready.size(), end - at - ready.size());
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  throw std::runtime_error("the service ended: " + contents_of(log));
}

Words Served::command(Words words, const std::string& who) const {
  words.insert(words.begin(), STOWAGE_COMMAND);
  words.insert(words.end(),
               {"--server", "http://" + address_, "--token-file", folder_.path() / (who + ".token")});
  return words;
}

Finished Served::run(Words words, const std::string& who) const {
  return Process(command(std::move(words), who)).wait();
}

}  // namespace stowage::testing
