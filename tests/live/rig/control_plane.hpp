#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace stowage::testing {

using Json = nlohmann::json;

struct RigReply {
  long status = 0;  ///< 0 when there was no answer.
  std::string body;
};

/// A real control plane on loopback with deploy/'s service accounts and a namespace "shop". Its methods act
/// as the administrator, through none of the product's code, and throw std::runtime_error when refused. Its
/// programs end with this object, or with this process however that ends.
class ControlPlane {
 public:
  /// The first program that it needs and PATH lacks.
  static std::optional<std::string> missing_program();

  ControlPlane();
  ~ControlPlane();

  std::filesystem::path folder() const { return folder_.path(); }
  std::string admin_kubeconfig() const { return folder_.path() / "kubeconfig"; }

  /// For "stowage-snapshot", "stowage-apply" or another service account of the namespace "stowage".
  std::string kubeconfig_of(const std::string& account) const;

  /// Applies a file of deploy/.
  void deploy(const std::string& file) const;
  Finished kubectl(Words arguments) const;

  /// Throws for no status. A PATCH is a merge patch.
  RigReply request(const std::string& method, const std::string& path, const Json& body = {}) const;
  bool has(const std::string& path) const;
  Json get(const std::string& path) const;
  Json items(const std::string& path) const { return get(path).at("items"); }
  Json create(const Json& object, const std::string& query = "") const;
  Json patch(const std::string& path, const Json& changes) const;
  void remove(const std::string& path) const;  ///< With no grace period. It may be gone already.

  /// Passes on the reply as it comes, and now and then nothing, until it ends or `more` returns false.
  void stream(const std::string& path, const std::function<bool(std::string_view)>& more) const;

  void stop_api();
  void start_api(bool with_policies = true);

  /// The audit events of Stowage's service accounts since `reset`.
  std::vector<Json> audit() const;

  /// Undoes what a test may have done, which is quicker than starting another.
  void reset();

 private:
  void command(const std::string& line);
  void await_ready();
  void shut_down();
  void remove_pods() const;

  Scratch folder_;
  int orders_ = -1;
  int answers_ = -1;
  std::optional<Process> script_;
  std::string server_;
  std::string token_;
  bool api_as_at_first_ = true;
  bool had_outage_ = false;
  std::size_t audit_start_ = 0;
};

/// Polls until `holds`, and says whether it came to that within two minutes.
bool eventually(const std::function<bool()>& holds);

}  // namespace stowage::testing
