#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "cluster/usage.hpp"
#include "live/snapshot/draft.hpp"

namespace stowage {

/// The pods that have usage, as "namespace/name", by resource.
using MeasuredPods = std::map<std::string, std::set<std::string>>;

std::size_t count_pods(const MeasuredPods& measured);

/// Packs series of cpu or of memory into a draft's items of one kind, of about a megabyte each.
class UsageRecords {
 public:
  UsageRecords(std::string resource, SnapshotDraft& draft, std::string_view kind = "Usage")
      : resource_(std::move(resource)), draft_(draft), kind_(kind) {}

  /// `subject` is "pod" or "node". Amounts are rounded up, to millicores or bytes.
  void add(std::string_view subject, const std::string& name, std::span<const UsageSample> samples,
           std::string_view container = "");

  /// Adds what is left to the draft.
  void flush();

  void discard() { series_.clear(); }

 private:
  std::string resource_;
  SnapshotDraft& draft_;
  std::string_view kind_;
  std::string series_;
};

}  // namespace stowage
