#pragma once

#include "tests/live/apply_fixture.hpp"
#include "tests/live/rig/fake_cloud.hpp"

namespace stowage::testing {

/// One process of `stowage operate`, with all of its output in one log.
class Replica {
 public:
  /// `environment` has words such as NAME=VALUE.
  Replica(const Words& environment, const Words& arguments);

  std::string log() const { return process_->err(); }
  Process& process() { return *process_; }

  /// Waits until the log has this text, and fails the test if it never does.
  void await(const std::string& text) const;

  /// `stowage status`, as the operator whose token is in this file, if any.
  Finished status(Words arguments) const;
  Json rounds() const;
  std::string url() const;
  std::int64_t resident_bytes() const;

  std::string token_file;

 private:
  Scratch folder_;
  std::unique_ptr<Process> process_;
};

/// Runs `stowage operate` under the service account that the chart makes.
class Operating : public Applying {
 protected:
  void TearDown() override;

  static Finished helm(Words arguments);

  /// Installs or upgrades the chart with these values. Its pods stay only with `with_pods`.
  void install(const Words& values, bool with_pods = false);

  /// "web" has three pods, each on a node of its own, and a Service that must never be without one.
  void set_sparse_scene();

  /// The same on machines of the type c4, with Karpenter as the provider.
  void set_sparse_cloud();

  /// With the production profile, but no room for a loss.
  static Words arguments_with(const Words& options);
  static std::unique_ptr<Replica> operate(const Words& options);
  static Applied operate_once(Words options);

  static Words cordoned_nodes();
  static Words event_reasons(const std::string& space);
  std::string catalog() const;

  std::optional<FakeCloud> cloud;

 private:
  bool is_installed_ = false;
};

}  // namespace stowage::testing
