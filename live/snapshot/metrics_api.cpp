#include "live/snapshot/metrics_api.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/kubernetes/field.hpp"
#include "live/snapshot/objects.hpp"

namespace stowage {
namespace {

/// A node's own, or the sum over a pod's containers. None when no part of it is measured.
std::optional<double> amount_used(Field object, const std::string& resource) {
  std::vector<Field> parts = object["containers"].items();
  parts.push_back(object);
  std::optional<Quantity> total;
  for (const Field part : parts) {
    if (const Field used = part["usage"][resource]) total = total.value_or(Quantity()) += used.quantity();
  }
  if (!total) return {};
  const auto amount = total->amount(resource, Rounding::thousandths);
  if (!amount) object.refuse("uses too much " + resource);
  return static_cast<double>(*amount);
}

class Sampler {
 public:
  Sampler(const MeasuredPods& with_history, SnapshotDraft& draft)
      : with_history_(with_history),
        draft_(draft),
        records_{{"cpu", {"cpu", draft}}, {"memory", {"memory", draft}}} {}

  /// `subject` is "pod" or "node".
  void add_all(const KubeClient& client, const std::string& subject) {
    const auto lacking = [&](const std::string& why) {
      start_over();
      draft_.warn(fmt::format("There is no usage from {}s.metrics.k8s.io. {}", subject, why));
    };
    try {
      client.list(
          "/apis/metrics.k8s.io/v1beta1/" + subject + "s",
          [&](nlohmann::json& object) { add(subject, object); }, [&] { start_over(); });
      for (auto& [resource, records] : records_) records.flush();
      draft_.commit();
    } catch (const ApiError& error) {
      if (error.status() == 404) return start_over();
      lacking(error.status() == 403 ? needed_right(subject + "s.metrics.k8s.io") : error.what());
    } catch (const InputError& error) {
      lacking(error.what());
    }
  }

  MeasuredPods take_sampled() { return std::exchange(sampled_, {}); }

 private:
  void start_over() {
    draft_.roll_back();
    sampled_.clear();
    for (auto& [resource, records] : records_) records.discard();
  }

  void add(const std::string& subject, const nlohmann::json& item) {
    std::string text = item.dump();
    const Field object = parser_.parse(text, subject);
    std::string name(object["metadata"]["name"].required_text());
    if (subject == "pod") name = fmt::format("{}/{}", object["metadata"]["namespace"].required_text(), name);
    object.name_object(name);
    // A pod that has only just started has no sample yet.
    const auto time = object["timestamp"].time();
    if (!time || *time <= 0) return;
    for (auto& [resource, records] : records_) {
      const auto history = with_history_.find(resource);
      const auto amount = amount_used(object, resource);
      if (!amount || (history != with_history_.end() && history->second.contains(name))) continue;
      const UsageSample sample{*time, *amount};
      records.add(subject, name, {&sample, 1});
      if (subject == "pod") sampled_[resource].insert(name);
    }
  }

  const MeasuredPods& with_history_;
  SnapshotDraft& draft_;
  std::map<std::string, UsageRecords> records_;
  JsonParser parser_{"metrics.k8s.io"};
  MeasuredPods sampled_;
};

}  // namespace

MeasuredPods add_samples(const KubeClient& client, const MeasuredPods& with_history, SnapshotDraft& draft) {
  Sampler sampler(with_history, draft);
  sampler.add_all(client, "pod");
  MeasuredPods sampled = sampler.take_sampled();
  // A node's usage counts only beyond that of its pods, so it says nothing without theirs.
  if (!sampled.empty() || !with_history.empty()) sampler.add_all(client, "node");
  return sampled;
}

}  // namespace stowage
