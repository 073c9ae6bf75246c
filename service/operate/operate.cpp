#include "service/operate/operate.hpp"

#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "live/apply/rights.hpp"
#include "service/agent/repeat.hpp"
#include "service/operate/term.hpp"

namespace stowage::service {
namespace {

constexpr Seconds between_steps{0.5};

/// A right that is missing should come to light now, and not in the night's first apply.
void check_before_acting(const KubeClient& client, const ApplyOptions& options) {
  const PatientApi api(client, Seconds(0), options.stop);
  require_rights(api, {}, true);
  if (!has_right(api, "patch", "nodes"))
    throw InputError(
        "the credentials may not patch nodes; the chart in deploy/chart has the roles that operate needs");
}

/// A Service finds the leader by this label, as both replicas must be Ready for a rollout to go on.
void label_own_pod(const KubeClient& client, const OperateOptions& options, bool leads) {
  if (options.own_pod.find('/') == std::string::npos) return;
  nlohmann::json patch;
  patch["metadata"]["labels"]["stowage/leader"] = leads ? nlohmann::json("true") : nlohmann::json();
  const ApiReply reply =
      client.send({"PATCH", object_path("/api/v1", "pods", options.own_pod), patch.dump(), merge_patch});
  if (reply.status != 404) reply.json();
}

class Candidate {
 public:
  Candidate(Service& service, const OperateOptions& options)
      : service_(service), options_(options), client_(options.apply.connection) {}

  /// Throws ApiError, with status 409 while another process leads.
  std::optional<RoundRecord> run_term() {
    if (service_.policy().loop.value().only_advises) return run(nullptr);
    if (!has_begun_) check_before_acting(client_, options_.apply);
    if (std::exchange(may_have_label_, false)) label_own_pod(client_, options_, false);
    Lease lease(client_, options_.apply.space, loop_object_name);
    has_begun_ = true;
    try {
      may_have_label_ = true;
      label_own_pod(client_, options_, true);
      if (!options_.once) options_.apply.report_progress("This process leads");
      std::optional<RoundRecord> round = run(&lease);
      lease.remove();
      return round;
    } catch (const std::exception&) {
      if (lease.fresh()) lease.remove();
      throw;
    }
  }

  /// Whether a failure would show that the options are wrong, and not that the cluster is in trouble.
  bool is_starting() const { return !has_stepped_; }

 private:
  std::optional<RoundRecord> run(const Lease* lease) {
    Term term(service_, options_, client_, lease);
    if (!has_stepped_) term.step();
    has_stepped_ = true;
    if (options_.once) {
      term.conclude();
      return term.latest_round();
    }
    repeat(
        "run a round", between_steps, options_.apply, [&] { return term.is_over(); }, [&] { term.step(); });
    return std::nullopt;
  }

  Service& service_;
  const OperateOptions& options_;
  const KubeClient client_;
  bool may_have_label_ = true;
  bool has_begun_ = false;
  bool has_stepped_ = false;
};

}  // namespace

std::optional<RoundRecord> operate(Service& service, const OperateOptions& options) {
  Candidate candidate(service, options);
  if (options.once) return candidate.run_term();
  std::exception_ptr refusal;
  std::string leader;
  const auto stand = [&] {
    try {
      candidate.run_term();
    } catch (const InputError&) {
      if (!candidate.is_starting()) throw;
      refusal = std::current_exception();
    } catch (const ApiError& error) {
      if (error.status() == 409) {
        if (std::exchange(leader, error.what()) != error.what())
          options.apply.report_progress(fmt::format("Standing by, as {}", error.what()));
        return;
      }
      if (error.transient() || !candidate.is_starting()) throw;
      refusal = std::current_exception();
    }
  };
  repeat("run the loop", Seconds(1), options.apply, [&] { return refusal || *options.apply.stop; }, stand);
  if (refusal) std::rethrow_exception(refusal);
  return std::nullopt;
}

void retire(Service& service, const OperateOptions& options) {
  const KubeClient client(options.apply.connection);
  const std::string path = object_path("/apis/coordination.k8s.io/v1", "leases",
                                       fmt::format("{}/{}", options.apply.space, loop_object_name));
  std::optional<Lease> lease;
  for (const Moment start = now();; std::this_thread::sleep_for(std::chrono::milliseconds(500))) {
    try {
      if (!lease) {
        if (const ApiReply reply = client.send({"DELETE", path}); reply.status != 404) reply.json();
        lease.emplace(client, options.apply.space, loop_object_name);
        // The leader notices at its next renewal, and may begin an apply until then.
        std::this_thread::sleep_for(std::chrono::seconds(3));
      }
      const Term cleared_up(service, options, client, &*lease);
      return;
    } catch (const ApiError& error) {
      const bool may_pass = error.status() == 409 || error.transient();
      if (!may_pass || now() - start > options.apply.api_timeout || *options.apply.stop) throw;
    }
  }
}

}  // namespace stowage::service
