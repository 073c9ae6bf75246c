#pragma once

#include <span>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "statistics/forecast/calibration.hpp"
#include "statistics/forecast/series_forecast.hpp"

namespace stowage {

struct TrialPod {
  const Pod* pod = nullptr;
  std::span<const Outlook> folds;
  Trace used;  ///< Over all the folds.
};

/// Measures how far peaks coincide, by packing pods onto imagined nodes and replaying what they used.
class TrialNodes {
 public:
  /// A node of the snapshot must supply `resource`.
  TrialNodes(const Snapshot& snapshot, const Limits& limits, const std::string& resource);

  /// The load in each period, which never falls as `coincidence` rises.
  Trace load_of(const Outlook& outlook, double coincidence) const;

  /// The least coincidence at which the loads cover `spans.quantile` of node-periods, however the pods are
  /// packed. Replicas must be next to each other in `pods`. Takes time linear in the size of their traces.
  Calibration calibrate(std::span<const TrialPod> pods, const Spans& spans) const;

 private:
  struct Item;

  Score replay(std::span<const Item> items, int fold, const Spans& spans) const;
  Score worst_packing(std::span<const TrialPod> pods, double coincidence, const Spans& spans) const;

  double ceiling_ = 0;
  Resources request_limits_;
};

}  // namespace stowage
