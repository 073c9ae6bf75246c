#include "service/client/job_body.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include "cluster/input_error.hpp"
#include "formats/document/resources_binding.hpp"
#include "formats/jobs/job_reader.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr std::size_t longest_identity = 135;

std::string text_of(const Requirement& requirement) {
  using Operator = Requirement::Operator;
  const auto& [key, op, values] = requirement;
  if (op == Operator::exists) return key;
  if (op == Operator::does_not_exist) return "!" + key;
  if (op == Operator::greater || op == Operator::less)
    return fmt::format("{}{}{}", key, op == Operator::less ? '<' : '>', values.at(0));
  if (values.size() == 1) return fmt::format("{}{}{}", key, op == Operator::in ? "=" : "!=", values[0]);
  return fmt::format("{} {} ({})", key, op == Operator::in ? "in" : "notin", fmt::join(values, ","));
}

std::string text_of(const Toleration& toleration) {
  std::string text = toleration.key.empty() ? "*" : toleration.key;
  if (toleration.value) text += "=" + *toleration.value;
  if (toleration.effect) text += fmt::format(":{}", name_of(*toleration.effect));
  return text;
}

json texts_of(const auto& items) {
  json texts = json::array();
  for (const auto& item : items) texts.push_back(text_of(item));
  return texts;
}

/// Every key, even those that say what the default would.
json keys_of(const Job& job) {
  const Job::Reach& reach = job.reach;
  json keys = {{"name", job.name},
               {"namespace", job.pod.space},
               {"replicas", job.replicas},
               {"queue", job.queue},
               {"label", job.label},
               {"gang", job.gang},
               {"one_per_node", job.one_per_node},
               {"priority", job.pod.priority},
               {"selector", texts_of(job.pod.constraints.node_selector.requirements)},
               {"tolerations", texts_of(job.pod.constraints.tolerations)},
               {"image", job.image},
               {"command", job.command},
               {"merge", job.mergeable},
               {"artifacts", job.artifacts},
               {"outputs", job.outputs},
               {"clusters", reach.clusters},
               {"regions", reach.regions},
               {"cluster_selector", texts_of(reach.cluster_selector.requirements)},
               {"divisible", reach.divisible},
               {"group", reach.group},
               {"spread_by", reach.spread_by},
               {"max_skew", reach.max_skew}};
  for (const auto& [cluster, weight] : reach.weights) keys["weights"][cluster] = fmt::format("{}", weight);
  Resources requests = job.pod.requests;
  const JsonValue amounts = bind_resources(requests).write();
  for (const JsonValue& amount : amounts.items) keys["resources"][amount.key] = amount.text;
  return keys;
}

}  // namespace

std::string job_body(const Job& job, const std::string& file) {
  if (job.kind != Job::Kind::listed) return job.manifest;
  const Location where{file, "job " + job.name};
  if (job.image.empty()) throw InputError(where, R"(has no "image", so there is nothing to run)");

  const json all = keys_of(job);
  const json defaults = keys_of({});
  json keys;
  for (const auto& [key, value] : all.items()) {
    if (defaults.value(key, json()) != value) keys[key] = value;
  }
  std::string body = keys.dump(-1, ' ', false, json::error_handler_t::replace);
  std::vector<std::string> warnings;
  if (parse_jobs(body, fmt::format("{}: {}", file, where.object), warnings).front() != job)
    throw InputError(where, "would be read differently as JSON; look for malformed text or an odd label");
  return body;
}

std::string job_identity(const Job& job) {
  const std::string kind =
      job.kind == Job::Kind::listed ? "listed" : json::parse(job.manifest).value("kind", "");
  std::string identity = fmt::format("{}/{}/{}", kind, url_escaped(job.pod.space), url_escaped(job.name));
  if (identity.size() <= longest_identity) return identity;
  return fmt::format("{:.100}~{:016x}", identity, XXH3_64bits(identity.data(), identity.size()));
}

}  // namespace stowage
