#pragma once

#include <memory>
#include <optional>

#include <gmock/gmock.h>

#include "tests/live/rig/endpoint_watch.hpp"
#include "tests/live/rig/fixture.hpp"
#include "tests/live/rig/observer.hpp"

namespace stowage::testing {

/// What a run of `stowage apply --json` gave.
struct Applied : Finished {
  explicit Applied(const Finished& run) : Finished(run), report(Json::parse(run.out, nullptr, false)) {}

  Json report;
};

/// Runs the command under the shipped RBAC. Every test ends by checking that no budget or node was ever
/// overdrawn, that no pod was evicted twice, that no right was lacking, that no Service was without a ready
/// endpoint, and that nothing of ours is left behind.
class Applying : public OnKubernetes {
 protected:
  void TearDown() override;

  /// Starts workloads on the node "a", each with a budget of one pod, and adds the nodes "b" and "c". The
  /// scheduler by itself would choose "c", which is larger and empty, so a pod that lands on "b" was steered
  /// there.
  static void set_scene(const std::vector<Json>& workloads);

  /// The same, but each workload has a Service, and no budget.
  static void set_served_scene(const std::vector<Json>& workloads);

  /// Starts workloads, each with a Service, and waits until they serve.
  static void start_served(const std::vector<Json>& workloads);

  /// Waits until an app has so many running pods, and makes them Ready.
  static void await_ready_by_hand(const std::string& app, std::size_t count);

  /// Changes the annotations of a Deployment's template.
  static void roll_out(const std::string& app, Json annotations = Json::object());

  /// Of each pod that is on the node and is neither stopping nor finished.
  static Words apps_on(const std::string& node);

  /// Waits until an app has so many pods, all of them Ready, and its budget, if any, knows that.
  static void await_serving(const std::string& app, std::size_t count);

  static std::vector<Json> pods_of(const std::string& app);  ///< In the order of their names.
  static Json node(const std::string& name) { return rig().get("/api/v1/nodes/" + name); }
  static bool cordoned(const std::string& name) {
    return node(name).at("spec").value("unschedulable", false);
  }
  static void set_ready(const std::string& pod, bool ready);  ///< It may have gone.
  static Json move(const Json& pod, const std::string& to);
  static Json move_first(const Json& pod, const std::string& to);

  /// The rest of a plan that allows such moves.
  static Json starting_first() { return {{"settings", {{"allow", Words{"start-first"}}}}}; }

  /// A wave for each pod of `app`.
  static Json one_by_one(const std::string& app, const std::string& to = "b");

  /// Saves the plan, and starts to observe.
  void plan(const Json& waves, const Words& release = {}, Json rest = Json::object());
  void observe() { observer_.emplace(rig()); }
  void watch_endpoints() { endpoints_.emplace(rig()); }
  int endpoint_changes() const { return endpoints_.value().changes(); }
  Observations seen() { return observer_.value().seen(); }

  std::string file(const std::string& name) const { return scratch.path() / name; }
  static Finished stowage(Words arguments);
  std::string take_snapshot() const;

  /// `stowage apply` of the saved plan, with --yes and --json.
  std::unique_ptr<Process> start(const Words& options = {}) const;
  Applied apply(const Words& options = {}) const { return Applied(start(options)->wait()); }
  static Finished abort_apply();

  /// Spares a test the wait for the lease of a killed process to lapse.
  static void lapse_lease();

  /// Waits until the first pod has been evicted.
  static void await_eviction(const Process& applying);

  /// Waits until it has written this among its progress.
  static void await_line(const Process& applying, const std::string& line);

  /// The UIDs that the API server accepted an eviction for.
  static Words evictions();

  static ::testing::AssertionResult ended(const Applied& run, const std::string& outcome);

  Scratch scratch;
  bool restarts_api = false;
  bool lacks_rights = false;
  std::set<std::string> expected_outages;  ///< Services.
  Words launcher;                          ///< Goes before the command in `start`.

 private:
  std::optional<Observer> observer_;
  std::optional<EndpointWatch> endpoints_;
};

}  // namespace stowage::testing
