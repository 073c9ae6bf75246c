#include <array>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <openssl/ssl.h>
#include <zlib.h>

#include "live/server/bounded_server.hpp"
#include "live/steering/tls_server.hpp"

namespace stowage::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::size_t served_body_limit = 8 << 20;
const std::string post_head = "POST /x HTTP/1.1\r\nHost: here\r\n";
const std::string chunked_head = post_head + "Transfer-Encoding: chunked\r\n\r\n";

/// A client on loopback that sends exactly what it is told to.
class RawClient {
 public:
  RawClient(int port, bool tls)
      : channel_(BIO_new_connect(fmt::format("127.0.0.1:{}", port).c_str()), BIO_free_all) {
    if (tls) channel_.reset(BIO_push(BIO_new_ssl(context_.get(), 1), channel_.release()));
    if (BIO_do_connect(channel_.get()) != 1) throw std::runtime_error("cannot connect");
  }

  bool send(std::string_view text) {
    return BIO_write(channel_.get(), text.data(), static_cast<int>(text.size())) == std::ssize(text);
  }

  /// Until the server closes.
  std::string rest() {
    std::string text;
    std::array<char, 4096> buffer{};
    for (int count = 0; (count = BIO_read(channel_.get(), buffer.data(), buffer.size())) > 0;)
      text.append(buffer.data(), count);
    return text;
  }

 private:
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
  std::unique_ptr<BIO, void (*)(BIO*)> channel_;
};

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string chunk_of(std::string_view text) { return fmt::format("{:x}\r\n{}\r\n", text.size(), text); }

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
           text.size());
  return packed.substr(0, size);
}

ServedReply size_of_body(const ServedRequest& request) {
  return {.body = fmt::format("{} bytes", request.read_body(served_body_limit).size())};
}

/// The parameter says whether it is the webhook's server, over TLS, or a plain one as the service has.
class ServerLimits : public ::testing::TestWithParam<bool> {
 protected:
  RawClient connect() const { return {GetParam() ? webhook.port() : plain->port(), GetParam()}; }

  std::string reply_to(const std::string& request) const {
    RawClient client = connect();
    client.send(request);
    return client.rest();
  }

  std::unique_ptr<BoundedServer> plain = BoundedServer::start({.host = "127.0.0.1"}, size_of_body);
  admission::TlsServer webhook{admission::Certificate("127.0.0.1"), "127.0.0.1", 0,
                               [](const std::string& /*path*/, const std::string& body) {
                                 return fmt::format("{} bytes", body.size());
                               }};
};

// No request here ever ends, so a server that waited for the end would not know what is wrong with it.
TEST_P(ServerLimits, EachPartIsRefusedAsItArrives) {
  const std::string line(max_http_line_bytes + 1, '0');
  const std::string packed_head =
      post_head + "Content-Encoding: deflate\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::string zeros = deflated(std::string(2 * served_body_limit, '0'));
  const std::string empty_blocks = times(20'000, std::string("\0\0\0\xff\xff", 5));
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"POST /" + line, 414, "the request line is over the limit of 8192 bytes"},
      {post_head + "X: " + line, 431, "a header is over the limit of 8192 bytes"},
      {post_head + times(101, "X: y\r\n"), 431, "limit of 100 headers"},
      {post_head + times(101, "no header\n"), 431, "limit of 100 headers"},
      {post_head + times(9, "X: " + line.substr(100) + "\r\n"), 431, "limit of 65536 bytes"},
      {post_head + "Content-Length: 8388609\r\n\r\n", 413, "limit of 8388608 bytes"},
      {post_head + "Content-Length: -1\r\n\r\n", 400, "Content-Length is not"},
      {chunked_head + line, 400, "size line or a trailer is over"},
      {chunked_head + "1\r\nx" + line, 400, "size line or a trailer is over"},
      {chunked_head + "1\r\nx\r\n0\r\nX: " + line, 400, "size line or a trailer is over"},
      {chunked_head + times(20, "1;" + line.substr(100) + "\r\nx\r\n"), 400, "far longer than the chunks"},
      {chunked_head + times(129, chunk_of(std::string(65536, 'x'))), 413, "limit of 8388608 bytes"},
      {chunked_head + "fffffffff\r\n" + std::string(served_body_limit + 1, 'x'), 413, "limit of"},
      {packed_head + chunk_of(zeros), 413, "limit of 8388608 bytes"},
      {packed_head + chunk_of(zeros.substr(0, 2)) + times(100, chunk_of(empty_blocks)), 413, "limit of"}};
  for (const auto& [request, status, cause] : cases) {
    const std::string reply = reply_to(request);
    EXPECT_THAT(reply, StartsWith(fmt::format("HTTP/1.1 {}", status))) << request.substr(0, 100);
    EXPECT_THAT(reply, HasSubstr(cause)) << request.substr(0, 100);
  }
}

TEST_P(ServerLimits, WhatReachesALimitIsServed) {
  const std::string longest = "X: " + std::string(max_http_line_bytes - 5, 'x') + "\r\n";
  const std::string full(served_body_limit, 'x');
  EXPECT_THAT(
      reply_to(post_head + longest + times(97, "X: y\r\n") + "Content-Length: 8388608\r\n\r\n" + full),
      EndsWith("\r\n8388608 bytes"));
  EXPECT_THAT(reply_to(chunked_head + chunk_of(full) + "0\r\n\r\n"), EndsWith("\r\n8388608 bytes"));
  EXPECT_THAT(reply_to(chunked_head + times(100'000, "1\r\nx\r\n") + "0\r\n\r\n"),
              EndsWith("\r\n100000 bytes"));
}

TEST_P(ServerLimits, AClientThatGoesOnSendingIsCutOff) {
  for (const std::string& start : {post_head + "X: ", chunked_head + "fffffffff\r\n",
                                   std::string("PATCH /x HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n")}) {
    RawClient client = connect();
    const std::string mebibyte(1 << 20, 'x');
    int sent = 0;
    for (client.send(start); sent < 200 && client.send(mebibyte);) ++sent;
    EXPECT_LT(sent, 100) << start;
  }
  EXPECT_THAT(reply_to(post_head + "\r\n"), EndsWith("\r\n0 bytes"));
}

INSTANTIATE_TEST_SUITE_P(PlainAndWebhook, ServerLimits, ::testing::Bool());

TEST(ServerConnection, CountsEachRequestAfreshAndNeverTakesABodyForOne) {
  const auto server = BoundedServer::start({.host = "127.0.0.1", .requests_per_connection = 10},
                                           [](const ServedRequest& request) {
                                             if (request.path == "/x") return size_of_body(request);
                                             return ServedReply{.body = "at " + request.path};
                                           });
  RawClient client(server->port(), false);
  const std::string inner = "GET /inner HTTP/1.1\r\n\r\n";
  client.send(times(3, post_head + times(90, "X: y\r\n") + "Content-Length: 2\r\n\r\nab") +
              fmt::format("POST /unread HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}", inner.size(), inner));
  EXPECT_THAT(client.rest(), ::testing::MatchesRegex("(.*2 bytes){3}.*Connection: close.*at /unread"));
}

TEST(ServerConnection, HeadersThatDripInAreRefused) {
  const auto server = BoundedServer::start({.host = "127.0.0.1", .head_time = {}}, size_of_body);
  RawClient client(server->port(), false);
  // The head is longer than one read, so a part of it comes after the time is up.
  client.send(post_head + times(5, "X: " + std::string(8000, 'x') + "\r\n") + "\r\n");
  EXPECT_THAT(client.rest(), StartsWith("HTTP/1.1 408"));
}

}  // namespace
}  // namespace stowage::testing
