#include "live/client/kuberc.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/input/environment.hpp"
#include "live/client/secret_field.hpp"
#include "live/client/secret_yaml.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;

constexpr const char* policy_key = "credentialPluginPolicy";
constexpr const char* allowlist_key = "credentialPluginAllowlist";

/// Empty when there is none. One that $KUBERC names must exist.
fs::path kuberc_file() {
  std::string named = environment_variable("KUBERC");
  if (named == "off" || lower_case(environment_variable("KUBECTL_KUBERC")) == "false") return {};
  if (!named.empty() || environment_variable("HOME").empty()) return named;
  const fs::path usual = fs::path(environment_variable("HOME")) / ".kube/kuberc";
  std::error_code error;
  return fs::exists(usual, error) || error ? usual : fs::path();
}

/// kubectl takes the first document of a version that it knows. Where it would then drop a policy with a
/// warning, this refuses.
SecretField preference_in(const std::vector<nlohmann::json>& documents, const fs::path& file) {
  const std::string group = "kubectl.config.k8s.io/";
  for (const nlohmann::json& document : documents) {
    SecretField root(&document, {file.string()});
    const std::string version = root["apiVersion"].text();
    if (root["kind"].text() == "Preference" &&
        (version == group + "v1beta1" || version == group + "v1alpha1"))
      return root;
  }
  for (const nlohmann::json& document : documents) {
    if (document.contains(policy_key) || document.contains(allowlist_key))
      throw InputError({file.string()}, "has a plugin policy, but no Preference of " + group + "v1beta1");
  }
  return {nullptr, {file.string()}};
}

std::vector<std::string> allowlist_of(const SecretField& list) {
  std::vector<std::string> commands;
  for (const SecretField& entry : list.items()) {
    // Kubernetes 1.35 calls it the name.
    const std::string name = entry["name"].text();
    const std::string command = entry["command"].text().empty() ? name : entry["command"].text();
    if (command.empty()) entry["command"].fail("is missing");
    if (!name.empty() && name != command) entry.fail("has a name and a command that differ");
    if (fs::path(command).lexically_normal().string() != command || command.ends_with('/'))
      entry.fail("must be a name, or a path with no needless dots or slashes");
    commands.push_back(command);
  }
  if (commands.empty()) list.fail("must list a command; to allow none, make the policy DenyAll");
  return commands;
}

/// As Go finds a program: links are not followed, and one that a relative part of $PATH gives is refused.
/// Empty when there is none.
std::string program_path(const std::string& command) {
  const auto runs = [](const fs::path& path) {
    std::error_code unknown;
    return fs::is_regular_file(path, unknown) && access(path.c_str(), X_OK) == 0;
  };
  if (command.find('/') != std::string::npos) return runs(command) ? command : "";
  std::istringstream folders(environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path path = (fs::path(folder) / command).lexically_normal();
    if (runs(path)) return path.is_absolute() ? path : "";
  }
  return {};
}

}  // namespace

std::string allowed_command(const ExecPlugin& plugin) {
  const fs::path file = kuberc_file();
  if (file.empty()) return plugin.command;
  const std::vector<nlohmann::json> documents = read_secret_yaml(file);
  const SecretField preference = preference_in(documents, file);
  for (const std::string& key : preference.keys()) {
    if (folded(key).starts_with("credentialplugin") && key != policy_key && key != allowlist_key)
      preference[key].fail(fmt::format("must be spelt {} or {}", policy_key, allowlist_key));
  }
  const std::string policy = preference[policy_key].text();
  const SecretField list = preference[allowlist_key];
  if (!among(policy, {"", "AllowAll", "DenyAll", "Allowlist"}))
    preference[policy_key].fail("must be AllowAll, DenyAll or Allowlist");
  if (list && policy != "Allowlist") list.fail(fmt::format("needs {} to be Allowlist", policy_key));
  if (policy == "DenyAll") preference[policy_key].fail("is DenyAll, which forbids " + plugin_name(plugin));
  if (policy != "Allowlist") return plugin.command;

  const std::string command = fs::path(plugin.command).lexically_normal();
  const std::string path = program_path(command);
  const auto allows = [&](const std::string& entry) {
    return entry == command || (!path.empty() && program_path(entry) == path);
  };
  if (std::ranges::none_of(allowlist_of(list), allows)) {
    list.fail(fmt::format("does not allow {}{}", plugin_name(plugin),
                          path.empty() || path == command ? "" : ", which is " + printable(path)));
  }
  if (!path.empty()) return path;
  const std::string hint = plugin.install_hint.empty() ? "" : ". " + printable(plugin.install_hint);
  throw InputError(plugin.origin, plugin_name(plugin) + " is allowed, but was not found" + hint);
}

}  // namespace stowage
