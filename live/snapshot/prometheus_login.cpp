#include "live/snapshot/prometheus_login.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/input/environment.hpp"
#include "live/client/secret_file.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

bool is_made_of(std::string_view text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || marks.find(c) != std::string_view::npos;
  });
}

/// `names` has those of the earlier headers, in lower case.
void add_header_line(std::string_view line, const Location& where, std::set<std::string>& names,
                     HttpHeaders& headers) {
  const std::size_t colon = std::min(line.find(':'), line.size());
  const std::string_view name = trimmed(line.substr(0, colon));
  const std::string_view value = trimmed(line.substr(std::min(colon + 1, line.size())));
  const std::string key = lower_case(name);
  if (!is_made_of(key, "!#$%&'*+-.^_`|~") || value.empty())
    throw InputError(where, "must be NAME: VALUE, such as X-Scope-OrgID: team-a");
  if (std::ranges::any_of(value, [](unsigned char c) { return c < ' ' || c == 127; }))
    throw InputError(where, "holds a control character");
  if (among(key, {"content-length", "transfer-encoding", "connection", "accept-encoding", "expect", "range"}))
    throw InputError(where, fmt::format("cannot set {}, which would change how the reply is sent", name));
  if (!names.insert(key).second) throw InputError(where, fmt::format("gives {} a second time", name));
  headers.emplace_back(name, value);
}

/// Returns whether one of them is Authorization.
bool read_headers(const PrometheusAccess& access, PrometheusLogin& login) {
  std::set<std::string> names;
  for (const std::string& line : access.headers)
    add_header_line(line, {"a Prometheus header"}, names, login.headers);
  if (names.contains("authorization") || names.contains("proxy-authorization") || names.contains("cookie")) {
    throw InputError({"a Prometheus header"},
                     "holds a secret, which others can see on a command line; put it in the file of headers");
  }
  if (access.header_file.empty()) return false;
  const std::string text = read_secret_file(access.header_file, {"the option for Prometheus' headers"});
  int count = 0;
  for (const std::string_view line : list_items(text, "\r\n")) {
    if (line.starts_with('#')) continue;
    add_header_line(line, {access.header_file.string(), fmt::format("header {}", ++count)}, names,
                    login.identity.headers);
  }
  return names.contains("authorization");
}

/// Amazon's hosts name their region, as in aps-workspaces.eu-west-1.amazonaws.com, and no other will do.
std::string aws_region_of(const std::string& url) {
  const std::string host = lower_case(parse_url(url).value_or(Url()).host);
  const std::vector<std::string_view> labels = list_items(host, ".");
  for (std::size_t at = 0; at + 2 < labels.size(); ++at) {
    if (among(labels[at], {"aps-workspaces", "aps-workspaces-fips"}) &&
        among(labels[at + 2], {"amazonaws", "vpce", "api"})) {
      return std::string(labels[at + 1]);
    }
  }
  std::string region = environment_variable("AWS_REGION", environment_variable("AWS_DEFAULT_REGION").c_str());
  if (!is_made_of(region, "-"))
    throw InputError("SigV4 needs a region such as eu-west-1 in $AWS_REGION, as the URL names none");
  return region;
}

void read_aws_keys(const std::string& url, HttpIdentity& identity) {
  const auto variable = [](const char* name) {
    std::string value = environment_variable(name);
    trim_end(value);
    return value;
  };
  identity.user = variable("AWS_ACCESS_KEY_ID");
  identity.password = variable("AWS_SECRET_ACCESS_KEY");
  if (identity.user.empty() || identity.password.empty()) {
    throw InputError(
        "SigV4 needs $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY; for a profile or a role, set them with "
        "eval \"$(aws configure export-credentials --format env)\"");
  }
  if (!is_made_of(lower_case(identity.user), "_-"))
    throw InputError({"$AWS_ACCESS_KEY_ID"}, "is not the id of an access key");
  identity.aws_scope = aws_region_of(url) + ":aps";
  if (const std::string token = variable("AWS_SESSION_TOKEN"); !token.empty())
    identity.headers.emplace_back("X-Amz-Security-Token", token);
}

void read_password(const PrometheusAccess& access, HttpIdentity& identity) {
  if (access.user.find(':') != std::string::npos)
    throw InputError({"the Prometheus user"}, "must hold no colon; give the password in a file");
  identity.user = access.user;
  identity.password = access.password_file.empty()
                          ? access.password
                          : read_secret_file(access.password_file, {"the option for Prometheus' password"});
  trim_end(identity.password);
  if (identity.password.empty())
    throw InputError({"the Prometheus user"}, "needs a password, in a file or $STOWAGE_PROMETHEUS_PASSWORD");
}

}  // namespace

PrometheusLogin read_login(const PrometheusSource& source, const PrometheusAccess& access) {
  PrometheusLogin login;
  const bool by_header = read_headers(access, login);
  if (std::ranges::count(
          std::array{by_header, !access.user.empty(), access.sigv4, !source.token_file.empty()}, true) > 1)
    throw InputError("Prometheus takes only one of a token, a user, SigV4 and an Authorization header");
  if (access.user.empty() && !access.password_file.empty())
    throw InputError({"the option for Prometheus' password"}, "needs a user");
  if (access.sigv4) {
    read_aws_keys(source.url, login.identity);
  } else if (!access.user.empty()) {
    read_password(access, login.identity);
  } else if (!source.token_file.empty()) {
    login.identity.token = read_secret_file(source.token_file, {"the option for Prometheus' token"});
  } else if (!by_header) {
    login.identity.token = source.token;
    trim_end(login.identity.token);
  }
  return login;
}

}  // namespace stowage
