#include "live/apply.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/lease.hpp"
#include "live/steering/steering.hpp"

namespace stowage {

AbortReport abort_apply(const ApplyOptions& options) {
  const KubeClient client(options.connection);
  const PatientApi api(client, options.api_timeout, nullptr);
  Lease lease(client, options.space);
  AbortReport report;
  api.persist([&] { report.removed_admission |= remove_steering(client, options.space); });
  // The nodes open first, so that the pods that are let go can use them.
  report.uncordoned = uncordon_ours(api, "");
  report.ungated = ungate_all(api);
  api.persist([&] { lease.remove(); });
  return report;
}

}  // namespace stowage
