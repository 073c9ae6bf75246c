#include "live/snapshot/prometheus.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "formats/input/source.hpp"
#include "formats/usage/completeness.hpp"
#include "live/client/client.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;

/// Prometheus refuses a query of more than 11,000 points a series.
constexpr std::int64_t most_points = 10'000;
constexpr std::int64_t samples_in_a_reply = 500'000;
constexpr std::int64_t most_points_in_all = 1'000'000;
constexpr std::size_t max_history_reply_bytes = std::size_t{256} << 20;
constexpr int most_query_tries = 3;
constexpr std::size_t most_warnings_kept = 3;

HttpEndpoint endpoint_of(const PrometheusSource& source) {
  HttpEndpoint endpoint{.url = source.url, .origin = {"the Prometheus URL"}};
  if (!source.authorities.empty()) endpoint.authorities = read_text(source.authorities);
  return endpoint;
}

/// How many times shorter a query should be after this reply, or 1 if its length is not to blame.
int shortening_after(const HttpReply& reply) {
  // This is how a query that would load too many samples is refused.
  if (reply.status == 422) return 2;
  if (reply.status < 500) return 1;
  const std::string text = lower_case(reply.body);
  const auto says = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  // Each of these takes minutes, so the steps are larger.
  return reply.status == 504 || says("timeout") || says("timed out") || says("deadline") ? 4 : 1;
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
    records.add("pod", name, samples, labels["container"].text());
    pods.insert(name);
  }
}

}  // namespace

PrometheusClient::PrometheusClient(PrometheusSource source, const PrometheusAccess& access)
    : source_(std::move(source)), http_(endpoint_of(source_)), login_(read_login(source_, access)) {
  if (source_.step < 1s || source_.history < source_.step ||
      source_.history / source_.step > most_points_in_all)
    throw InputError("the step must be at least a second, and the history from 1 to 1000000 steps");
  if (login_.identity.needs_privacy()) http_.require_private();
}

HttpReply PrometheusClient::ask(const std::string& query, Timestamp first, Timestamp last) const {
  // SigV4 needs the parameters in this order.
  const HttpRequest request{.path = fmt::format("/api/v1/query_range?end={}&query={}&start={}&step={}", last,
                                                url_escaped(query), first, source_.step.count()),
                            .headers = login_.headers,
                            .identity = login_.identity,
                            .patience = 150s,
                            .max_reply_bytes = max_history_reply_bytes};
  return http_.send_patiently(request, [](const HttpReply& reply) { return reply.status == 429; });
}

std::string PrometheusClient::quoted(std::string text) const {
  // JSON's escapes may have hidden a secret until now.
  login_.identity.blank_in(text);
  return ApiReply{.body = std::move(text)}.message();
}

void PrometheusClient::fail(const HttpReply& reply) const {
  const auto body = nlohmann::json::parse(reply.body, nullptr, false);
  std::string cause = reply.body;
  for (const char* key : {"Message", "message", "error"}) {
    if (body.contains(key) && body[key].is_string()) cause = body[key].get<std::string>();
  }
  cause = reply.status / 100 == 3 ? ApiReply{reply.status}.message() : quoted(cause);
  throw ApiError(reply.ok() ? 502 : reply.status,
                 fmt::format("Prometheus at {}: {} (HTTP {})", http_.url(), cause, reply.status));
}

Field PrometheusClient::parse_whole(HttpReply& reply, JsonParser& parser) const {
  if (!reply.ok()) fail(reply);
  const Field root = [&] {
    try {
      return parser.parse(reply.body, "its reply");
    } catch (const InputError&) {
      throw ApiError(502,
                     fmt::format("Prometheus at {}: its reply is cut short, or is not JSON", http_.url()));
    }
  }();
  // An error may come with the data that was gathered before it.
  if (root.peek("status").text("success") != "success") fail(reply);
  if (reply.status != 206 && !completeness_of(root).partial) return root;
  throw ApiError(502,
                 fmt::format("Prometheus at {}: its reply is partial, which would make load look lower than "
                             "it is; try again once all of its storage answers",
                             http_.url()));
}

std::set<std::string> PrometheusClient::add_result(const HistoryQuery& query, Timestamp end,
                                                   std::int64_t points, SnapshotDraft& draft) const {
  const std::int64_t step = source_.step.count();
  UsageRecords records(query.resource, draft, query.record);
  JsonParser parser("Prometheus at " + http_.url());
  std::set<std::string> pods;
  std::set<std::string> warnings;
  int tries = 0;
  for (Timestamp first = end - source_.history / source_.step * step; first <= end;) {
    const Timestamp last = std::min(end, first + (points - 1) * step);
    std::this_thread::sleep_for(250ms * tries++);
    try {
      HttpReply reply = ask(query.text, first, last);
      if (const int factor = shortening_after(reply); factor > 1 && last > first) {
        points = std::max<std::int64_t>(1, ((last - first) / step + 1) / factor);
        tries = 0;
        continue;
      }
      const Field root = parse_whole(reply, parser);
      const std::vector<std::string> notes = completeness_of(root).warnings;
      // A store may be away for only a moment. Once one has stayed away, asking again is of no use.
      if (!notes.empty() && warnings.empty() && tries < most_query_tries) continue;
      for (const std::string& note : notes) {
        if (warnings.size() < most_warnings_kept) warnings.insert(quoted(note));
      }
      add_series(root, query.resource == "cpu" ? 1000 : 1, records, pods);
      first = last + step;
      tries = 0;
    } catch (const ApiError& error) {
      // Throttling has been waited out already.
      if (!error.transient() || error.status() == 429 || tries >= most_query_tries) throw;
    }
  }
  records.flush();
  draft.commit();
  for (const std::string& warning : warnings)
    draft.warn(
        fmt::format("The history of {} may be partial. Prometheus warned: {}", query.subject, warning));
  return pods;
}

MeasuredPods PrometheusClient::add_history(Timestamp end, std::size_t pods, SnapshotDraft& draft,
                                           Depth depth) const {
  const auto series = static_cast<std::int64_t>(pods + 1) * (depth == Depth::containers ? 2 : 1);
  const std::int64_t points = std::clamp<std::int64_t>(samples_in_a_reply / series, 6, most_points);
  const std::vector<HistoryQuery> queries = history_queries(source_, depth);
  MeasuredPods measured;
  for (const HistoryQuery& query : queries) {
    const bool is_usage = query.record == "Usage";
    if (!is_usage && count_pods(measured) == 0) break;
    std::set<std::string> found = add_result(query, end, points, draft);
    if (!is_usage) continue;
    if (found.empty())
      draft.warn(
          fmt::format("Prometheus has no history of {}: nothing matches {}", query.subject, query.text));
    measured[query.resource] = std::move(found);
  }
  if (count_pods(measured) > 0) return measured;
  throw ApiError(404, fmt::format("Prometheus at {} has no history of any pod. Does it scrape the kubelets' "
                                  "cAdvisor? Nothing matches {}",
                                  http_.url(), queries.at(1).text));
}

}  // namespace stowage
