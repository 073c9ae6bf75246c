#include "live/server/request_stream.hpp"

#include <cerrno>

#include <fmt/format.h>
#include <openssl/err.h>
#include <poll.h>

namespace stowage {
namespace {

using namespace std::chrono_literals;

/// How much more than its body's limit a refused client may send, and for how long, before it is cut off.
constexpr std::size_t most_dropped_bytes = std::size_t{8} << 20;
constexpr auto longest_dropping = 2s;

/// Room for a compressed body that came out longer than its text, and for the lines around chunks.
constexpr std::size_t encoding_slack = std::size_t{64} << 10;

/// A socket with a time limit is interrupted by any signal.
template <class Transfer>
int uninterrupted(BIO* channel, const Transfer& transfer) {
  int count = 0;
  do {
    errno = 0;
    count = transfer();
  } while (count <= 0 && errno == EINTR && BIO_should_retry(channel));
  return count;
}

}  // namespace

BadRequest body_too_large(std::size_t limit) {
  return {413, fmt::format("the body is over the limit of {} bytes", limit)};
}

RequestStream::RequestStream(socket_t socket, const ServerOptions& options,
                             const std::atomic<socket_t>& listening)
    : socket_(socket),
      options_(options),
      listening_(listening),
      channel_(BIO_new_socket(socket, BIO_NOCLOSE), BIO_free_all) {
  fcntl(socket_, F_SETFD, FD_CLOEXEC);
  if (!options.tls || !channel_) return;
  // The handshake is a part of the first read.
  BIO* const secure = BIO_new_ssl(options.tls.get(), 0);
  channel_.reset(secure == nullptr ? nullptr : BIO_push(secure, channel_.release()));
}

RequestStream::~RequestStream() {
  channel_.reset();
  ERR_clear_error();
  shutdown(socket_, SHUT_WR);
  const Clock::time_point deadline = Clock::now() + longest_dropping;
  for (std::size_t taken = counts_.content;
       !finished() && taken < body_limit_ + most_dropped_bytes && await_bytes(deadline);) {
    const ssize_t count = recv(socket_, buffer_.data(), buffer_.size(), 0);
    if (count <= 0) break;
    taken += count;
  }
  close(socket_);
}

bool RequestStream::await_bytes(Clock::time_point deadline) const {
  while (listening_ != INVALID_SOCKET && Clock::now() < deadline) {
    pollfd ready{socket_, POLLIN, 0};
    if (poll(&ready, 1, 50) > 0) return true;
  }
  return false;
}

bool RequestStream::await_request() {
  if (!channel_ || listening_ == INVALID_SOCKET) return false;
  if (unread_.empty() && BIO_pending(channel_.get()) <= 0 && !await_bytes(Clock::now() + options_.idle_time))
    return false;
  if (unread_.empty() && fill() <= 0) return false;
  part_ = Part::head;
  counts_ = {};
  body_limit_ = 0;
  head_deadline_ = Clock::now() + options_.head_time;
  return true;
}

void RequestStream::begin_body(std::size_t limit) {
  part_ = Part::body;
  counts_ = {};
  body_limit_ = limit;
}

ssize_t RequestStream::fill() {
  BIO* const channel = channel_.get();
  const int count = uninterrupted(
      channel, [&] { return BIO_read(channel, buffer_.data(), static_cast<int>(buffer_.size())); });
  unread_ = {buffer_.data(), static_cast<std::size_t>(std::max(count, 0))};
  return count;
}

ssize_t RequestStream::read(char* data, std::size_t size) {
  if (!refusal_ && unread_.empty()) {
    const ssize_t count = fill();
    if (part_ == Part::head && Clock::now() > head_deadline_) {
      refusal_.emplace(408, "the request's headers took too long to arrive");
    } else if (count <= 0) {
      return count;
    }
  }
  // The library answers a head that ends early, but not one that fails. It could take such a body for whole.
  if (refusal_) return part_ == Part::head ? 0 : -1;
  const std::size_t count = unread_.copy(data, size);
  unread_.remove_prefix(count);
  // It reads lines a byte at a time, and content so only when one byte of it is left.
  if (size == 1) {
    ++counts_.line;
    ++counts_.in_lines;
  } else {
    counts_.content += count;
  }
  if (part_ == Part::head) {
    check_head();
  } else {
    check_body();
  }
  if (refusal_) return part_ == Part::head ? 0 : -1;
  if (size == 1 && *data == '\n') {
    counts_.line = 0;
    ++counts_.lines;
  }
  return static_cast<ssize_t>(count);
}

void RequestStream::check_head() {
  if (counts_.line > max_http_line_bytes) {
    const bool first = counts_.lines == 0;
    refusal_.emplace(first ? 414 : 431,
                     fmt::format("{} is over the limit of {} bytes", first ? "the request line" : "a header",
                                 max_http_line_bytes));
  } else if (counts_.lines > 1 + max_http_headers) {
    refusal_.emplace(431, fmt::format("there are more than the limit of {} headers", max_http_headers));
  } else if (counts_.in_lines > max_http_head_bytes) {
    refusal_.emplace(431, fmt::format("the headers are over the limit of {} bytes", max_http_head_bytes));
  }
}

void RequestStream::check_body() {
  // Even a chunk of one byte needs only a few more around it. It is read as two lines, or three.
  constexpr std::size_t most_line_bytes_a_byte = 8;
  if (counts_.line > max_http_line_bytes) {
    refusal_.emplace(400, fmt::format("a chunk's size line or a trailer is over the limit of {} bytes",
                                      max_http_line_bytes));
  } else if (std::max(counts_.content, counts_.lines / 3) > body_limit_ + body_limit_ / 8 + encoding_slack) {
    refusal_ = body_too_large(body_limit_);
  } else if (counts_.in_lines > encoding_slack + most_line_bytes_a_byte * (counts_.content + counts_.lines)) {
    refusal_.emplace(400, "the lines around the body's chunks are far longer than the chunks");
  }
}

ssize_t RequestStream::write(const char* data, std::size_t size) {
  // The library does not always repeat a short write.
  BIO* const channel = channel_.get();
  for (std::size_t sent = 0; sent < size;) {
    const auto piece = static_cast<int>(std::min<std::size_t>(size - sent, std::size_t{1} << 20));
    const int count = uninterrupted(channel, [&] { return BIO_write(channel, data + sent, piece); });
    if (count <= 0) return -1;
    sent += count;
  }
  return static_cast<ssize_t>(size);
}

}  // namespace stowage
