#include "live/client/credentials.hpp"

#include "live/client/secret_file.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;

std::chrono::sys_seconds now() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

/// A file can be missing for a moment while it is rotated, so what it last held stands in.
std::string read(const SecretSource& source, const std::string& last) {
  if (source.file.empty()) return source.text;
  try {
    return read_secret_file(source.file, source.origin);
  } catch (const InputError&) {
    if (last.empty() && source.text.empty()) throw;
    return last.empty() ? source.text : last;
  }
}

}  // namespace

Credentials::Credentials(const ClusterAccess& access) : access_(access) {
  if (!access_.plugin) load({});
}

HttpIdentity Credentials::current(const std::stop_token& stop) {
  const auto locked = lock(stop);
  if (now() >= held_.expiry) load(stop);
  return held_.identity;
}

HttpIdentity Credentials::renewed(const HttpIdentity& refused, const std::stop_token& stop) {
  const auto locked = lock(stop);
  if (held_.identity == refused) load(stop);
  return held_.identity;
}

// Another thread may hold the mutex for as long as a plugin runs.
std::unique_lock<std::mutex> Credentials::lock(const std::stop_token& stop) {
  std::unique_lock locked(mutex_, std::defer_lock);
  while (!locked.try_lock()) {
    if (!pause_for(2ms, stop)) throw ApiError(0, "the request was stopped");
  }
  return locked;
}

void Credentials::load(const std::stop_token& stop) {
  if (access_.plugin) {
    held_ = run_exec_plugin(*access_.plugin, stop);
    return;
  }
  const HttpIdentity& last = held_.identity;
  HttpIdentity fresh;
  fresh.token = read(access_.token, last.token);
  fresh.certificate = read(access_.certificate, last.certificate);
  fresh.key = read(access_.key, last.key);
  held_ = {std::move(fresh), now() + 1min};
}

}  // namespace stowage
