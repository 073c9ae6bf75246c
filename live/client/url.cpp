#include "live/client/url.hpp"

#include <memory>
#include <new>

#include <arpa/inet.h>
#include <curl/curl.h>

namespace stowage {

bool Url::is_loopback() const {
  if (host == "localhost" || host == "[::1]") return true;
  in_addr address{};
  return inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127;
}

std::optional<Url> parse_url(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (text.find('\0') != std::string::npos ||
      curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK) {
    return {};
  }
  const auto part = [&](CURLUPart which) {
    char* found = nullptr;
    if (curl_url_get(parsed.get(), which, &found, 0) != CURLUE_OK) return std::string();
    const std::unique_ptr<char, void (*)(void*)> owned(found, curl_free);
    return std::string(found);
  };
  Url url{.scheme = part(CURLUPART_SCHEME),
          .host = part(CURLUPART_HOST),
          .port = part(CURLUPART_PORT),
          .path = part(CURLUPART_PATH),
          .has_login = !part(CURLUPART_USER).empty() || !part(CURLUPART_PASSWORD).empty(),
          .has_query = !part(CURLUPART_QUERY).empty() || !part(CURLUPART_FRAGMENT).empty()};
  while (url.path.ends_with('/')) url.path.pop_back();
  if (url.host.empty()) return {};
  return url;
}

std::string url_escaped(std::string_view text) {
  if (text.empty()) return {};  // To libcurl, a length of 0 means a C string.
  const std::unique_ptr<char, void (*)(void*)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

}  // namespace stowage
