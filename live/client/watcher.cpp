#include "live/client/watcher.hpp"

#include <algorithm>
#include <thread>

#include <nlohmann/json.hpp>

#include "live/client/api_session.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

/// The server ends each watch after this long, so a longer silence means that the connection is dead.
constexpr std::chrono::seconds watch_time = 60s;
constexpr std::chrono::milliseconds shortest_pause = 50ms;
constexpr std::chrono::milliseconds longest_pause = 2s;
constexpr std::size_t max_event_bytes = std::size_t{64} << 20;

template <class Function, class... Values>
void call(const Function& function, Values&... values) {
  if (function) function(values...);
}

}  // namespace

struct Watcher::Parts {
  KubeClient::Parts& session;
  const std::string path;
  const Handler handler;
  std::optional<std::string> version;  ///< How far the handler has been told. None when a listing is due.
  std::mutex mutex;
  std::optional<ApiError> trouble;
  std::jthread thread;

  void report(std::optional<ApiError> error) {
    const std::lock_guard lock(mutex);
    trouble = std::move(error);
  }

  void run(const std::stop_token& stop) {
    std::chrono::milliseconds pause = shortest_pause;
    do {
      const auto start = std::chrono::steady_clock::now();
      follow(stop);
      const bool lasted = std::chrono::steady_clock::now() - start > longest_pause;
      pause = lasted && version ? shortest_pause : std::min(pause * 2, longest_pause);
    } while (pause_for(pause, stop));
  }

  void follow(const std::stop_token& stop) {
    try {
      if (!version) list(stop);
      watch(stop);
    } catch (const ApiError& error) {
      // 504 is the answer to a version from the future, as after a restore of etcd.
      if (error.status() == 410 || error.status() == 504) version.reset();
      report(error.status() == 410 ? expired() : error);
    } catch (const std::exception& error) {
      version.reset();
      report(ApiError(0, "watching " + path + ": " + error.what()));
    }
  }

  ApiError expired() const { return {0, "the watch of " + path + " expired, so it is being listed again"}; }

  void list(const std::stop_token& stop) {
    call(handler.begin_list);
    const auto listed = [&](json& object) { call(handler.listed, object); };
    std::string reached = session.list(path, listed, handler.begin_list, stop);
    report({});
    call(handler.listed_at, reached);
    call(handler.end_list);
    version = std::move(reached);
  }

  void watch(const std::stop_token& stop) {
    const std::string query =
        "watch=true&allowWatchBookmarks=true&timeoutSeconds=" + std::to_string(watch_time.count()) +
        "&resourceVersion=" + url_escaped(*version);
    std::string unread;
    const auto stream = [&](std::string_view piece) {
      if (piece.empty()) report({});
      take_lines(unread, piece);
      return !stop.stop_requested();
    };
    const ApiReply reply = session.send(
        {.path = with_parameter(path, query), .patience = watch_time + 15s, .stop = stop, .stream = stream});
    if (!reply.ok()) reply.json();
  }

  void take_lines(std::string& unread, std::string_view piece) {
    for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos;
         piece.remove_prefix(end + 1)) {
      unread += piece.substr(0, end);
      if (!unread.empty()) take_event(std::exchange(unread, {}));
    }
    unread += piece;
    if (unread.size() > max_event_bytes) throw std::runtime_error("an event is longer than 64 MiB");
  }

  void take_event(const std::string& line) {
    json event = json::parse(line, nullptr, false);
    if (!event.is_object() || !event["object"].is_object()) throw std::runtime_error("an event is malformed");
    json& object = event["object"];
    const json& type = event["type"];
    if (type == "ERROR") {
      const int code = object.value("code", 500);
      throw ApiError(code, "watching " + path + ": " + ApiReply{code, object.dump()}.message());
    }
    // The handler may take the object apart.
    std::string reached = metadata_text(object, "resourceVersion");
    if (type == "ADDED" || type == "MODIFIED") call(handler.changed, object);
    if (type == "DELETED") call(handler.removed, object);
    if (!reached.empty()) version = std::move(reached);
  }
};

Watcher::Watcher(const KubeClient& client, std::string path, Handler handler,
                 std::optional<std::string> listed_at)
    : parts_(new Parts{*client.parts_, std::move(path), std::move(handler), std::move(listed_at)}) {
  parts_->thread = std::jthread([parts = parts_.get()](const std::stop_token& stop) { parts->run(stop); });
}

Watcher::~Watcher() {
  parts_->thread.request_stop();
  parts_->thread.join();
}

std::optional<ApiError> Watcher::trouble() const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->trouble;
}

}  // namespace stowage
