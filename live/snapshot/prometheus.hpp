#pragma once

#include "formats/kubernetes/field.hpp"
#include "live/client/http.hpp"
#include "live/snapshot/history_queries.hpp"
#include "live/snapshot/prometheus_login.hpp"
#include "live/snapshot/usage_records.hpp"
#include "live/take_snapshot.hpp"

namespace stowage {

/// Fetches the history of pods' cpu and memory, as the kubelets' cAdvisor reports them.
class PrometheusClient {
 public:
  /// Sends nothing yet. Throws InputError for a bad URL, file or range.
  PrometheusClient(PrometheusSource source, const PrometheusAccess& access);

  /// Adds the history up to `end`, in queries that are the shorter the more `pods` there are. Throws ApiError
  /// when one keeps failing or coming back partial, or when there is no history at all.
  MeasuredPods add_history(Timestamp end, std::size_t pods, SnapshotDraft& draft,
                           Depth depth = Depth::pods) const;

 private:
  HttpReply ask(const std::string& query, Timestamp first, Timestamp last) const;
  Field parse_whole(HttpReply& reply, JsonParser& parser) const;
  [[noreturn]] void fail(const HttpReply& reply) const;
  std::string quoted(std::string text) const;
  std::set<std::string> add_result(const HistoryQuery& query, Timestamp end, std::int64_t points,
                                   SnapshotDraft& draft) const;

  PrometheusSource source_;
  HttpClient http_;
  PrometheusLogin login_;
};

}  // namespace stowage
