#pragma once

#include <array>
#include <optional>

#include <httplib.h>

#include "live/server/bounded_server.hpp"

namespace stowage {

/// One connection, as cpp-httplib reads it. The library holds a line whole before it measures it, and takes
/// any number of lines, so the limits are kept here, below it.
class RequestStream final : public httplib::Stream {
 public:
  /// Takes over an accepted socket. Waiting ends once `listening` is no socket. Both others must outlive it.
  RequestStream(socket_t socket, const ServerOptions& options, const std::atomic<socket_t>& listening);

  /// Closing on a client that is still sending would cost it the reply, so this first drops some of what
  /// is left of an unfinished request.
  ~RequestStream() override;
  RequestStream(const RequestStream&) = delete;
  RequestStream& operator=(const RequestStream&) = delete;

  /// Waits for the next request to begin, and starts counting afresh. False if none does.
  bool await_request();

  /// The headers are read. What follows is a body of at most `limit` bytes.
  void begin_body(std::size_t limit);

  /// Until the request is read to its end, what follows on the connection is not another one.
  void finish() { part_ = Part::none; }
  bool finished() const { return part_ == Part::none; }

  /// The limit that the request passed, after which nothing more is read.
  const std::optional<BadRequest>& refusal() const { return refusal_; }

  ssize_t read(char* data, std::size_t size) override;
  ssize_t write(const char* data, std::size_t size) override;
  bool is_readable() const override { return !refusal_; }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_; }

 private:
  using Clock = std::chrono::steady_clock;
  enum class Part { none, head, body };

  struct Counts {
    std::size_t line = 0;      ///< Bytes of the current line.
    std::size_t lines = 0;     ///< Those that have ended.
    std::size_t in_lines = 0;  ///< Bytes of all lines.
    std::size_t content = 0;   ///< All other bytes.
  };

  bool await_bytes(Clock::time_point deadline) const;
  ssize_t fill();
  void check_head();
  void check_body();

  socket_t socket_;
  const ServerOptions& options_;
  const std::atomic<socket_t>& listening_;
  std::unique_ptr<BIO, void (*)(BIO*)> channel_;
  std::array<char, 16384> buffer_{};
  std::string_view unread_;
  Part part_ = Part::none;
  Counts counts_;
  std::size_t body_limit_ = 0;
  Clock::time_point head_deadline_;
  std::optional<BadRequest> refusal_;
};

/// 413.
BadRequest body_too_large(std::size_t limit);

}  // namespace stowage
