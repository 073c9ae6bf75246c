#include "live/client/kubeconfig.hpp"

#include <deque>
#include <map>
#include <set>
#include <sstream>

#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/input/address.hpp"
#include "formats/input/environment.hpp"
#include "live/client/client.hpp"
#include "live/client/kuberc.hpp"
#include "live/client/secret_field.hpp"
#include "live/client/secret_file.hpp"
#include "live/client/secret_yaml.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::vector<fs::path> kubeconfig_files(const Connection& connection) {
  if (!connection.kubeconfig.empty()) return {connection.kubeconfig};
  std::vector<fs::path> files;
  std::istringstream list(environment_variable("KUBECONFIG"));
  for (std::string name; std::getline(list, name, ':');) files.emplace_back(name);
  if (files.empty() && !environment_variable("HOME").empty())
    files.push_back(fs::path(environment_variable("HOME")) / ".kube/config");
  std::erase_if(files, [](const fs::path& file) {
    std::error_code error;
    return file.empty() || (!fs::exists(file, error) && !error);
  });
  return files;
}

json read_document(const fs::path& file) {
  std::vector<json> documents = read_secret_yaml(file);
  if (documents.size() > 1)
    throw InputError({file.string()}, "holds several documents; list their files in $KUBECONFIG instead");
  return documents.empty() ? json() : std::move(documents[0]);
}

/// Several kubeconfigs as one. The first to give a name gives that whole entry.
class MergedConfig {
 public:
  void add(const fs::path& file) {
    const SecretField root(&documents_.emplace_back(read_document(file)), {file.string()});
    files_ += (files_.empty() ? "" : ":") + file.string();
    if (root["kind"] && root["kind"].text() != "Config") root["kind"].fail("must be Config");
    if (current_.empty()) current_ = root["current-context"].text();
    for (const char* kind : {"cluster", "user", "context"}) add_entries(root, kind);
  }

  bool empty() const { return current_.empty() && entries_.empty(); }

  std::string current_context() const {
    if (current_.empty()) throw InputError({files_}, "has no current-context; choose one with --context");
    return current_;
  }

  SecretField entry(const std::string& kind, const std::string& name) const {
    if (const auto found = entries_.find({kind, name}); found != entries_.end()) return found->second;
    std::vector<std::string_view> known;
    for (const auto& [key, value] : entries_) {
      if (key.first == kind) known.emplace_back(key.second);
    }
    throw InputError({files_}, name,
                     "is not one of its " + kind + "s" + (known.empty() ? "" : "; " + suggest(name, known)));
  }

 private:
  void add_entries(const SecretField& root, const std::string& kind) {
    std::set<std::string> names;
    for (const SecretField& item : root[kind + "s"].items()) {
      const std::string name = item["name"].text();
      if (!names.insert(name).second) item["name"].fail("repeats an earlier name");
      entries_.try_emplace({kind, name}, item[kind]);
    }
  }

  std::deque<json> documents_;
  std::string files_;
  std::string current_;
  std::map<std::pair<std::string, std::string>, SecretField> entries_;
};

/// A relative path starts at the kubeconfig that gives it.
fs::path path_in(const SecretField& field) {
  if (field.text().empty()) return {};
  return fs::absolute(field.where().file).parent_path() / field.text();
}

SecretSource pem_in(const SecretField& entry, const std::string& name) {
  const SecretField data = entry[name + "-data"];
  std::string encoded = data.text();
  // Abseil takes no padding or the right padding, and people paste any.
  encoded.erase(encoded.find_last_not_of("= \t\r\n") + 1);
  std::string pem;
  if (!absl::Base64Unescape(encoded, &pem) || (!pem.empty() && pem.find("-----BEGIN ") == std::string::npos))
    data.fail("must be PEM, encoded as base64");
  SecretSource source{pem, path_in(entry[name]), entry[name].where()};
  if (!source.text.empty() && !source.file.empty()) data.fail("cannot be given with " + name);
  return source;
}

HttpEndpoint endpoint_of(const SecretField& cluster) {
  if (cluster["insecure-skip-tls-verify"].flag()) {
    cluster["insecure-skip-tls-verify"].fail(
        "is refused, as Stowage always verifies TLS; give certificate-authority instead, with "
        "tls-server-name if the certificate has another name");
  }
  const SecretSource authorities = pem_in(cluster, "certificate-authority");
  HttpEndpoint endpoint{.url = cluster["server"].text(),
                        .authorities = authorities.text,
                        .server_name = cluster["tls-server-name"].text(),
                        .proxy = cluster["proxy-url"].text(),
                        .origin = cluster["server"].where()};
  if (endpoint.url.empty()) cluster["server"].fail("is missing");
  if (endpoint.url.find("://") == std::string::npos) endpoint.url.insert(0, "https://");
  if (!authorities.file.empty())
    endpoint.authorities = read_secret_file(authorities.file, authorities.origin);
  // As in Go, the proxy resolves the server's name.
  if (endpoint.proxy.starts_with("socks5://")) endpoint.proxy.insert(6, "h");
  return endpoint;
}

std::string cluster_info(const SecretField& cluster, const HttpEndpoint& endpoint) {
  json info{{"server", endpoint.url}};
  if (!endpoint.authorities.empty())
    info["certificate-authority-data"] = absl::Base64Escape(endpoint.authorities);
  for (const char* name : {"tls-server-name", "proxy-url", "disable-compression"}) {
    if (cluster[name]) info[name] = cluster[name].value();
  }
  for (const SecretField& item : cluster["extensions"].items()) {
    if (item["name"].text() == "client.authentication.k8s.io/exec" && item["extension"])
      info["config"] = item["extension"].value();
  }
  return info.dump();
}

ExecPlugin plugin_of(const SecretField& exec) {
  ExecPlugin plugin{.command = exec["command"].text(),
                    .arguments = exec["args"].texts(),
                    .api_version = exec["apiVersion"].text(),
                    .install_hint = exec["installHint"].text(),
                    .origin = exec.where()};
  if (plugin.command.empty()) exec["command"].fail("is missing");
  if (plugin.command.find('/') != std::string::npos) plugin.command = path_in(exec["command"]);
  const std::string group = "client.authentication.k8s.io/";
  if (plugin.api_version != group + "v1" && plugin.api_version != group + "v1beta1")
    exec["apiVersion"].fail("must be " + group + "v1 or v1beta1");
  for (const SecretField& item : exec["env"].items()) {
    if (item["name"].text().empty()) item["name"].fail("is missing");
    plugin.environment[item["name"].text()] = item["value"].text();
  }
  const std::string mode = exec["interactiveMode"].text();
  if (!mode.empty() && mode != "Never" && mode != "IfAvailable" && mode != "Always")
    exec["interactiveMode"].fail("must be Never, IfAvailable or Always");
  plugin.may_ask = mode != "Never";
  plugin.must_ask = mode == "Always";
  plugin.command = allowed_command(plugin);
  return plugin;
}

HttpHeaders impersonation_of(const SecretField& user) {
  HttpHeaders headers;
  if (!user["as-uid"].text().empty()) headers.emplace_back("Impersonate-Uid", user["as-uid"].text());
  for (const std::string& group : user["as-groups"].texts()) headers.emplace_back("Impersonate-Group", group);
  for (const std::string& key : user["as-user-extra"].keys()) {
    for (const std::string& value : user["as-user-extra"][key].texts())
      headers.emplace_back("Impersonate-Extra-" + url_escaped(key), value);
  }
  if (!user["as"].text().empty()) {
    headers.emplace_back("Impersonate-User", user["as"].text());
  } else if (!headers.empty()) {
    user["as"].fail("is needed with as-uid, as-groups and as-user-extra");
  }
  return headers;
}

void read_user(const SecretField& user, const SecretField& cluster, ClusterAccess& access) {
  for (const char* name : {"auth-provider", "username", "password"}) {
    if (user[name] && (user[name].value().is_object() || !user[name].text().empty()))
      user[name].fail("is not supported; use a token, a client certificate or an exec plugin");
  }
  access.token = {user["token"].text(), path_in(user["tokenFile"]), user["tokenFile"].where()};
  trim_end(access.token.text);
  access.certificate = pem_in(user, "client-certificate");
  access.key = pem_in(user, "client-key");
  if (access.certificate.given() != access.key.given())
    user.fail("needs both a client certificate and its key, or neither");
  access.impersonation = impersonation_of(user);
  if (!user["exec"] || access.token.given() || access.certificate.given()) return;
  access.plugin = plugin_of(user["exec"]);
  if (user["exec"]["provideClusterInfo"].flag())
    access.plugin->cluster_info = cluster_info(cluster, access.endpoint);
}

ClusterAccess in_cluster_access(const fs::path& folder) {
  const std::string host = environment_variable("KUBERNETES_SERVICE_HOST");
  const std::string port = environment_variable("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty()) {
    throw InputError(
        "no cluster is configured in --kubeconfig, $KUBECONFIG or ~/.kube/config, and this is not a pod");
  }
  const std::string account = "the pod's service account";
  return {.context = "in-cluster",
          .endpoint = {.url = "https://" + host_in_url(host) + ":" + port,
                       .authorities = read_secret_file(folder / "ca.crt", {account, folder / "ca.crt"}),
                       .origin = {"$KUBERNETES_SERVICE_HOST"}},
          .token = {.file = folder / "token", .origin = {account, folder / "token"}}};
}

}  // namespace

ClusterAccess find_cluster_access(const Connection& connection, const fs::path& service_account) {
  MergedConfig config;
  for (const fs::path& file : kubeconfig_files(connection)) config.add(file);
  if (config.empty() && connection.context.empty() && connection.kubeconfig.empty())
    return in_cluster_access(service_account);

  ClusterAccess access;
  access.context = connection.context.empty() ? config.current_context() : connection.context;
  const SecretField context = config.entry("context", access.context);
  if (context["cluster"].text().empty()) context["cluster"].fail("is missing");
  const SecretField cluster = config.entry("cluster", context["cluster"].text());
  access.endpoint = endpoint_of(cluster);
  if (const std::string user = context["user"].text(); !user.empty())
    read_user(config.entry("user", user), cluster, access);
  return access;
}

}  // namespace stowage
