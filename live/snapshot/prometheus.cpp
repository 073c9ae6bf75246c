#include "live/snapshot/prometheus.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/text.hpp"
#include "formats/kubernetes/field.hpp"
#include "live/client/client.hpp"
#include "live/client/secret_file.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;

/// Prometheus refuses a query of more than 11,000 points a series.
constexpr std::int64_t most_points = 10'000;
constexpr std::int64_t samples_in_a_reply = 500'000;
constexpr std::int64_t most_points_in_all = 1'000'000;

HttpEndpoint endpoint_of(const PrometheusSource& source) {
  HttpEndpoint endpoint{.url = source.url, .origin = {"the Prometheus URL"}};
  if (!source.authorities.empty()) endpoint.authorities = read_text(source.authorities);
  return endpoint;
}

[[noreturn]] void fail(const std::string& url, const HttpReply& reply) {
  const auto body = nlohmann::json::parse(reply.body, nullptr, false);
  const bool explained = body.contains("error") && body["error"].is_string();
  const ApiReply shown{reply.status, explained ? body["error"].get<std::string>() : reply.body};
  throw ApiError(reply.status,
                 fmt::format("Prometheus at {}: {} (HTTP {})", url, shown.message(), reply.status));
}

std::vector<UsageSample> samples_of(Field series, double scale) {
  std::vector<UsageSample> samples;
  for (const Field point : series["values"].items()) {
    const std::vector<Field> pair = point.items();
    if (pair.size() != 2) point.refuse("is not a time and a value");
    const double amount = pair[1].number() * scale;
    if (amount < 0 || amount > static_cast<double>(max_amount)) pair[1].refuse("is not an amount used");
    if (!std::isnan(amount)) samples.push_back({std::llround(pair[0].number()), amount});
  }
  return samples;
}

void add_series(Field reply, double scale, UsageRecords& records, std::set<std::string>& pods) {
  if (reply["data"]["resultType"].text() != "matrix") reply.refuse("is not the result of a range query");
  for (const Field series : reply["data"]["result"].items()) {
    const Field labels = series["metric"];
    const std::string name =
        fmt::format("{}/{}", labels["namespace"].required_text(), labels["pod"].required_text());
    const std::vector<UsageSample> samples = samples_of(series, scale);
    if (samples.empty()) continue;
    records.add("pod", name, samples);
    pods.insert(name);
  }
}

}  // namespace

PrometheusClient::PrometheusClient(PrometheusSource source)
    : source_(std::move(source)), http_(endpoint_of(source_)) {
  if (source_.step < 1s || source_.history < source_.step ||
      source_.history / source_.step > most_points_in_all)
    throw InputError("the step must be at least a second, and the history from 1 to 1000000 steps");
  if (!source_.token_file.empty())
    source_.token = read_secret_file(source_.token_file, {"the option for Prometheus' token"});
  trim_end(source_.token);
  if (!source_.token.empty()) http_.require_private();
}

std::string PrometheusClient::query_for(const std::string& resource) const {
  const std::string selector = fmt::format(R"({{namespace!="",pod!="",container!="",container!="POD"{}{}}})",
                                           source_.matchers.empty() ? "" : ",", source_.matchers);
  const std::string series = resource == "cpu"
                                 ? fmt::format("rate(container_cpu_usage_seconds_total{}[{}s])", selector,
                                               std::max<std::chrono::seconds>(source_.step, 5min).count())
                                 : "container_memory_working_set_bytes" + selector;
  // A container has two series when its kubelet is scraped twice, and for a while after it restarts.
  return fmt::format("sum by (namespace, pod) (max by (namespace, pod, container) ({}))", series);
}

HttpReply PrometheusClient::ask(const std::string& query, Timestamp first, Timestamp last) const {
  const HttpRequest request{.path = fmt::format("/api/v1/query_range?query={}&start={}&end={}&step={}",
                                                url_escaped(query), first, last, source_.step.count()),
                            .identity = {source_.token},
                            .patience = 150s};
  return http_.send_patiently(request, [](const HttpReply& reply) { return reply.status == 429; });
}

std::set<std::string> PrometheusClient::add_resource(const std::string& resource, Timestamp end,
                                                     std::int64_t points, SnapshotDraft& draft) const {
  const std::int64_t step = source_.step.count();
  UsageRecords records(resource, draft);
  JsonParser parser("Prometheus at " + http_.url());
  std::set<std::string> pods;
  std::set<std::string> warnings;
  for (Timestamp first = end - source_.history / source_.step * step; first <= end;) {
    const Timestamp last = std::min(end, first + (points - 1) * step);
    HttpReply reply = ask(query_for(resource), first, last);
    // This is how it refuses a query that would load too many samples.
    if (reply.status == 422 && last > first) {
      points = ((last - first) / step + 1) / 2;
      continue;
    }
    if (!reply.ok()) fail(http_.url(), reply);
    const Field root = parser.parse(reply.body, "its reply");
    add_series(root, resource == "cpu" ? 1000 : 1, records, pods);
    for (const Field note : root["warnings"].items()) warnings.emplace(note.text().substr(0, 300));
    first = last + step;
  }
  records.flush();
  draft.commit();
  if (!warnings.empty())
    draft.warn(
        fmt::format("The history of {} may be partial. Prometheus warned: {}", resource, *warnings.begin()));
  return pods;
}

MeasuredPods PrometheusClient::add_history(Timestamp end, std::size_t pods, SnapshotDraft& draft) const {
  const std::int64_t points =
      std::clamp<std::int64_t>(samples_in_a_reply / static_cast<std::int64_t>(pods + 1), 6, most_points);
  MeasuredPods measured;
  for (const std::string resource : {"cpu", "memory"}) {
    measured[resource] = add_resource(resource, end, points, draft);
    if (measured[resource].empty())
      draft.warn(
          fmt::format("Prometheus has no history of {}: nothing matches {}", resource, query_for(resource)));
  }
  if (count_pods(measured) > 0) return measured;
  throw ApiError(404, fmt::format("Prometheus at {} has no history of any pod. Does it scrape the kubelets' "
                                  "cAdvisor? Nothing matches {}",
                                  http_.url(), query_for("memory")));
}

}  // namespace stowage
