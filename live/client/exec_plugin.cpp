#include "live/client/exec_plugin.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/phrases.hpp"
#include "formats/input/timestamp.hpp"
#include "live/client/secret_field.hpp"
#include "live/client/subprocess.hpp"
#include "live/connection.hpp"

namespace stowage {
namespace {

using nlohmann::json;

Subprocess subprocess_of(const ExecPlugin& plugin) {
  const bool interactive = plugin.may_ask && isatty(STDIN_FILENO) == 1;
  if (plugin.must_ask && !interactive)
    throw InputError(plugin.origin, "has interactiveMode Always, but standard input is not a terminal");
  json info{{"apiVersion", plugin.api_version},
            {"kind", "ExecCredential"},
            {"spec", {{"interactive", interactive}}}};
  if (!plugin.cluster_info.empty()) info["spec"]["cluster"] = json::parse(plugin.cluster_info);
  Subprocess subprocess{plugin.arguments, plugin.environment, interactive,
                        plugin.time_limit * (interactive ? 5 : 1)};
  subprocess.words.insert(subprocess.words.begin(), plugin.command);
  subprocess.environment["KUBERNETES_EXEC_INFO"] = info.dump();
  return subprocess;
}

IssuedIdentity read_output(const ExecPlugin& plugin, const std::string& name, const std::string& output) {
  const json document = json::parse(output, nullptr, false);
  const SecretField root(&document, {plugin.origin.file, "the output of " + name});
  if (!document.is_object() || root["kind"].text() != "ExecCredential")
    root.fail("is not an ExecCredential in JSON");
  if (root["apiVersion"].text() != plugin.api_version)
    root["apiVersion"].fail("must be " + plugin.api_version);
  const SecretField status = root["status"];
  IssuedIdentity issued{
      {status["token"].text(), status["clientCertificateData"].text(), status["clientKeyData"].text()}};
  if (issued.identity == HttpIdentity() || issued.identity.certificate.empty() != issued.identity.key.empty())
    status.fail("needs a token, or a certificate and its key");
  if (const SecretField field = status["expirationTimestamp"]) {
    const auto expiry = parse_timestamp(field.text());
    if (!expiry) field.fail("must be an RFC 3339 time");
    issued.expiry = std::chrono::sys_seconds(std::chrono::seconds(*expiry));
  }
  return issued;
}

}  // namespace

std::string plugin_name(const ExecPlugin& plugin) {
  // Arguments that were put in the command by mistake may be secret.
  const std::string first_word = plugin.command.substr(0, plugin.command.find(' '));
  return "the credential plugin " + printable(first_word) + (first_word == plugin.command ? "" : " ...");
}

IssuedIdentity run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop) {
  const SubprocessResult result = run_subprocess(subprocess_of(plugin), stop);
  const std::string name = plugin_name(plugin);
  if (!result.started) {
    const std::string hint = plugin.install_hint.empty() ? "" : ". " + printable(plugin.install_hint);
    throw InputError(plugin.origin, name + " " + result.problem + hint);
  }
  if (!result.problem.empty()) throw ApiError(0, name + " " + result.problem);
  return read_output(plugin, name, result.output);
}

}  // namespace stowage
