#include "live/client/http.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <utility>

#include <absl/strings/escaping.h>
#include <curl/curl.h>
#include <fmt/format.h>

#include "base/phrases.hpp"
#include "formats/input/address.hpp"
#include "live/client/url.hpp"
#include "live/connection.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t max_error_bytes = std::size_t{1} << 20;

/// With those of any interim replies, and trailers.
constexpr std::size_t max_reply_header_bytes = std::size_t{256} << 10;

/// It owns the connections that stay open between requests.
using Channel = std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)>;

class TextList {
 public:
  void add(const std::string& line) {
    curl_slist* longer = curl_slist_append(head_.get(), line.c_str());
    if (longer == nullptr) throw std::bad_alloc();
    if (!head_) head_.reset(longer);
  }
  curl_slist* get() const { return head_.get(); }

 private:
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> head_{nullptr, curl_slist_free_all};
};

/// One request and its reply.
class Transfer {
 public:
  Transfer(const HttpEndpoint& endpoint, const Url& url, const HttpRequest& request)
      : url_(url), request_(request) {
    if (!easy_) throw std::bad_alloc();
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 10L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_TCP_KEEPIDLE, 10L);
    set(CURLOPT_TCP_KEEPINTVL, 3L);
    set(CURLOPT_WRITEFUNCTION, &on_bytes<&Transfer::take_body>);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &on_bytes<&Transfer::take_header>);
    set(CURLOPT_HEADERDATA, this);
    set_route(endpoint);
    set_tls(endpoint);
    set_login();
    set_message();
  }

  HttpReply run(CURLM* channel) {
    curl_multi_add_handle(channel, easy_.get());
    const CURLcode result = drive(channel);
    curl_multi_remove_handle(channel, easy_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    if (result != CURLE_OK && !declined_) throw failure(explain(result));
    reply_.status = status();
    curl_off_t wait = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RETRY_AFTER, &wait);
    if (wait > 0) reply_.retry_after = std::chrono::seconds(std::min<curl_off_t>(wait, 86400));
    if (!reply_.ok()) request_.identity.blank_in(reply_.body);
    return std::move(reply_);
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode result = curl_easy_setopt(easy_.get(), option, value))
      throw failure(fmt::format("libcurl refused a setting: {}", curl_easy_strerror(result)));
  }

  void set_pem(CURLoption option, const std::string& pem) {
    curl_blob blob{const_cast<char*>(pem.data()), pem.size(), CURL_BLOB_COPY};
    set(option, &blob);
  }

  void add_header(const std::string& name, const std::string& value) {
    if (std::ranges::any_of(name + value, [](unsigned char c) { return c < ' ' || c == 127; }))
      throw InputError({url_.text(), "header " + printable(name)}, "holds a control character");
    headers_.add(name + ": " + value);
  }

  void set_route(const HttpEndpoint& endpoint) {
    Url named = url_;
    if (!endpoint.server_name.empty() && url_.scheme == "https") {
      // libcurl verifies the URL's host, so the name goes there and the connection is diverted.
      named.host = host_in_url(endpoint.server_name);
      diversions_.add("::" + url_.host + ":");
      set(CURLOPT_CONNECT_TO, diversions_.get());
      add_header("Host", url_.authority());
    }
    set(CURLOPT_URL, (named.text() + request_.path).c_str());
    if (!endpoint.proxy.empty() || url_.is_loopback()) {
      set(CURLOPT_PROXY, endpoint.proxy.c_str());
      set(CURLOPT_NOPROXY, "");
    }
    // When a connection that it has reused closes with no answer, libcurl sends the request again.
    set(CURLOPT_FRESH_CONNECT, request_.once ? 1L : 0L);
    set(CURLOPT_FORBID_REUSE, request_.once ? 1L : 0L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  }

  void set_tls(const HttpEndpoint& endpoint) {
    set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    if (!endpoint.authorities.empty()) {
      set(CURLOPT_CAINFO, nullptr);
      set(CURLOPT_CAPATH, nullptr);
      set_pem(CURLOPT_CAINFO_BLOB, endpoint.authorities);
    }
    if (request_.identity.certificate.empty()) return;
    set_pem(CURLOPT_SSLCERT_BLOB, request_.identity.certificate);
    set_pem(CURLOPT_SSLKEY_BLOB, request_.identity.key);
    // Otherwise OpenSSL would prompt for an encrypted key's password.
    set(CURLOPT_KEYPASSWD, "");
  }

  void set_login() {
    const HttpIdentity& identity = request_.identity;
    if (!identity.token.empty()) add_header("Authorization", "Bearer " + identity.token);
    for (const auto& [name, value] : identity.headers) add_header(name, value);
    if (identity.password.empty()) return;
    set(CURLOPT_USERNAME, identity.user.c_str());
    set(CURLOPT_PASSWORD, identity.password.c_str());
    if (!identity.aws_scope.empty()) set(CURLOPT_AWS_SIGV4, ("aws:amz:" + identity.aws_scope).c_str());
  }

  void set_message() {
    set(CURLOPT_USERAGENT, "stowage");
    set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    if (!request_.stream && !url_.is_loopback()) set(CURLOPT_ACCEPT_ENCODING, "gzip");
    if (request_.method != "GET") {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      set(CURLOPT_POSTFIELDS, request_.body.c_str());
    }
    for (const auto& [name, value] : request_.headers) add_header(name, value);
    // This removes a header that only a body brings. libcurl would sign it all the same.
    if (request_.method != "GET") headers_.add("Expect:");
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  CURLcode drive(CURLM* channel) {
    const std::stop_callback wake(request_.stop, [channel] { curl_multi_wakeup(channel); });
    while (!request_.stop.stop_requested()) {
      int count = 0;
      if (curl_multi_perform(channel, &count) != CURLM_OK) return CURLE_FAILED_INIT;
      if (const CURLMsg* done = curl_multi_info_read(channel, &count)) return done->data.result;
      if (Clock::now() - heard_ > request_.patience) return CURLE_OPERATION_TIMEDOUT;
      curl_multi_poll(channel, nullptr, 0, 250, nullptr);
    }
    return CURLE_ABORTED_BY_CALLBACK;
  }

  int status() const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    return static_cast<int>(code);
  }

  void keep(std::string_view piece) {
    curl_off_t announced = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    const std::size_t limit = request_.max_reply_bytes;
    if (reply_.body.size() + piece.size() > limit || std::cmp_greater(announced, limit))
      throw failure(fmt::format("the reply is over the limit of {} bytes", limit));
    reply_.body += piece;
  }

  void take_body(std::string_view piece) {
    if (status() / 100 != 2) {
      reply_.body += piece.substr(0, max_error_bytes - reply_.body.size());
      declined_ = reply_.body.size() == max_error_bytes;
    } else if (request_.stream) {
      declined_ = !request_.stream(piece);
    } else {
      keep(piece);
    }
    heard_ = Clock::now();
  }

  void take_header(std::string_view line) {
    header_bytes_ += line.size();
    if (header_bytes_ > max_reply_header_bytes)
      throw failure(
          fmt::format("the reply's headers are over the limit of {} bytes", max_reply_header_bytes));
    if (line.find_first_not_of("\r\n") == std::string_view::npos) take_body({});
  }

  template <void (Transfer::*Take)(std::string_view)>
  static std::size_t on_bytes(char* data, std::size_t /*one*/, std::size_t size, void* self) noexcept {
    auto& transfer = *static_cast<Transfer*>(self);
    // An exception must not unwind through libcurl, which is C.
    try {
      (transfer.*Take)({data, size});
    } catch (...) {
      transfer.thrown_ = std::current_exception();
    }
    return transfer.declined_ || transfer.thrown_ ? 0 : size;
  }

  std::string explain(CURLcode result) const {
    if (result == CURLE_ABORTED_BY_CALLBACK) return "the request was stopped";
    const std::string detail = printable(error_.data());
    if (result == CURLE_PEER_FAILED_VERIFICATION) return "its certificate is not trusted: " + detail;
    // The detail of a proxy's failure can quote its URL, password and all.
    const bool hidden = detail.empty() || detail.find('@') != std::string::npos;
    return hidden ? curl_easy_strerror(result) : detail;
  }

  ApiError failure(const std::string& cause) const {
    return {0, fmt::format("no answer from {}: {}", url_.text(), cause)};
  }

  const Url& url_;
  const HttpRequest& request_;
  TextList headers_;
  TextList diversions_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<CURL, void (*)(CURL*)> easy_{curl_easy_init(), curl_easy_cleanup};
  HttpReply reply_;
  Clock::time_point heard_ = Clock::now();
  std::size_t header_bytes_ = 0;
  bool declined_ = false;
  std::exception_ptr thrown_;
};

Url checked_url(const HttpEndpoint& endpoint) {
  const auto url = parse_url(endpoint.url);
  if (!url || (url->scheme != "http" && url->scheme != "https") || url->has_query)
    throw InputError(endpoint.origin, "must be a URL such as https://host:port, with no query");
  if (url->has_login) throw InputError(endpoint.origin, "must not hold a user or a password");
  if (endpoint.server_name.find_first_of("/@?#\\ []") != std::string::npos)
    throw InputError(endpoint.origin, "its TLS server name must be a host name or an address");
  if (endpoint.proxy.empty()) return *url;
  const auto proxy = parse_url(endpoint.proxy);
  if (!proxy || !(proxy->scheme == "http" || proxy->scheme == "https" || proxy->scheme.starts_with("socks5")))
    throw InputError(endpoint.origin, "its proxy must be an http, https or socks5 URL");
  return *url;
}

}  // namespace

void HttpIdentity::blank_in(std::string& text) const {
  const auto blank = [&](const std::string& secret, std::size_t shortest) {
    // A shorter one would match ordinary words.
    if (secret.size() < shortest) return;
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += secret.size())
      text.replace(at, secret.size(), secret.size(), '*');
  };
  blank(token, 8);
  if (!password.empty()) blank(absl::Base64Escape(user + ":" + password), 4);
  blank(password, 4);
  // What follows a scheme, as in "Bearer x", may be echoed alone.
  for (const auto& [name, value] : headers) {
    blank(value, 4);
    blank(value.substr(value.rfind(' ') + 1), 4);
  }
}

struct HttpClient::Parts {
  HttpEndpoint endpoint;
  Url url;
  std::string text;
  std::mutex mutex;
  std::vector<Channel> idle;

  Channel borrow() {
    const std::lock_guard lock(mutex);
    if (idle.empty()) return {curl_multi_init(), curl_multi_cleanup};
    Channel channel = std::move(idle.back());
    idle.pop_back();
    return channel;
  }
};

HttpClient::HttpClient(HttpEndpoint endpoint) : parts_(std::make_unique<Parts>()) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw std::runtime_error("libcurl did not start");
  parts_->url = checked_url(endpoint);
  parts_->text = parts_->url.text();
  parts_->endpoint = std::move(endpoint);
}

HttpClient::~HttpClient() = default;

const std::string& HttpClient::url() const { return parts_->text; }

void HttpClient::require_private() const {
  if (parts_->url.scheme == "https" || (parts_->url.is_loopback() && parts_->endpoint.proxy.empty())) return;
  throw InputError(parts_->endpoint.origin, url(),
                   "is plain http, over which credentials go only straight to loopback; use https");
}

HttpReply HttpClient::send(const HttpRequest& request) const {
  if (request.identity.needs_privacy()) require_private();
  // Anything else would become part of the host.
  if (!request.path.starts_with('/')) throw std::logic_error("a request's path must start with a slash");
  Channel channel = parts_->borrow();
  HttpReply reply = Transfer(parts_->endpoint, parts_->url, request).run(channel.get());
  const std::lock_guard lock(parts_->mutex);
  parts_->idle.push_back(std::move(channel));
  return reply;
}

HttpReply HttpClient::send_patiently(const HttpRequest& request, bool (*throttled)(const HttpReply&)) const {
  std::chrono::milliseconds left = 60s;
  for (int tries = 1;; ++tries) {
    HttpReply reply = send(request);
    if (!throttled(reply) || tries == 10) return reply;
    const std::chrono::milliseconds wait = reply.retry_after ? *reply.retry_after : 25ms * (1 << tries);
    left -= wait;
    if (left < 0s || !pause_for(wait, request.stop)) return reply;
  }
}

bool pause_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace stowage
