#include "service/http/access.hpp"

#include <sstream>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <strings.h>

#include "cluster/input_error.hpp"
#include "formats/input/source.hpp"
#include "service/refusal.hpp"

namespace stowage::service {
namespace {

/// "[::1]:80" gives "::1".
std::string host_of(const std::string& authority) {
  if (authority.starts_with('[')) return authority.substr(1, authority.find(']') - 1);
  return authority.substr(0, authority.find(':'));
}

/// A page elsewhere can make a browser call loopback, directly or under a name that it points there.
void check_is_local(const Request& request) {
  const std::string host = request.header("host");
  if (!is_loopback(host_of(host)))
    throw Refusal(Refusal::forbidden,
                  "without --tokens, the Host header must be localhost or a loopback address");
  const std::string origin = request.header("origin");
  if (request.headers.contains("origin") && origin != "http://" + host && origin != "https://" + host)
    throw Refusal(Refusal::forbidden, "without --tokens, requests from another origin are refused");
}

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; stream >> word && !word.starts_with('#');) words.push_back(word);
  return words;
}

}  // namespace

bool is_loopback(const std::string& host) {
  if (in_addr four{}; inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == 127;
  if (in6_addr six{}; inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return strcasecmp(host.c_str(), "localhost") == 0;
}

Access::Access(const std::filesystem::path& tokens) {
  std::istringstream text(read_text(tokens));
  int number = 0;
  for (std::string line; std::getline(text, line);) {
    const Location where{tokens.string(), fmt::format("line {}", ++number)};
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) continue;
    Grant grant{digest_of(words[0])};
    if (words.size() == 3 && words[1] == "agent") {
      grant.role = Audience::own_agent;
      grant.cluster = words[2];
    } else if (words.size() == 2 && words[1] == "operator") {
      grant.role = Audience::operators;
    } else if (words.size() != 2 || words[1] != "client") {
      throw InputError(where, R"(is not "TOKEN operator", "TOKEN client" or "TOKEN agent CLUSTER")");
    }
    if (grant_of(words[0]) != nullptr) throw InputError(where, "repeats an earlier token");
    grants_.push_back(std::move(grant));
  }
  if (grants_.empty()) throw InputError({tokens.string()}, "holds no token");
}

Access::Digest Access::digest_of(std::string_view token) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

/// Digests are of one length, and all are compared, so the time taken tells nothing of any token.
const Access::Grant* Access::grant_of(std::string_view token) const {
  const Digest given = digest_of(token);
  const Grant* found = nullptr;
  for (const Grant& grant : grants_) {
    if (CRYPTO_memcmp(grant.token.data(), given.data(), given.size()) == 0) found = &grant;
  }
  return found;
}

bool Access::check(const Request& request, Audience audience) const {
  if (!has_tokens()) {
    check_is_local(request);
    return true;
  }
  if (audience == Audience::anyone) return false;
  const std::string given = request.header("authorization");
  constexpr std::size_t scheme = 7;
  const Grant* grant =
      strncasecmp(given.c_str(), "Bearer ", scheme) == 0 ? grant_of(given.substr(scheme)) : nullptr;
  if (grant == nullptr)
    throw Refusal(Refusal::unknown_caller, "give a known token, as Authorization: Bearer TOKEN");
  if (grant->role == Audience::operators) return true;
  if (grant->role == Audience::own_agent &&
      (audience != grant->role || grant->cluster != request.captures.at(0)))
    throw Refusal(Refusal::forbidden,
                  fmt::format("this token is good only for the state and work of {}", grant->cluster));
  if (grant->role != audience) throw Refusal(Refusal::forbidden, "a client's token is not good for this");
  return false;
}

}  // namespace stowage::service
