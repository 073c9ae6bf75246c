#include <algorithm>

#include <fmt/format.h>

#include "apps/options/service_options.hpp"
#include "apps/reports/service_report.hpp"
#include "apps/text/console.hpp"
#include "apps/text/shell_line.hpp"
#include "apps/workflows/follow_job.hpp"
#include "base/phrases.hpp"
#include "formats/jobs/job_reader.hpp"
#include "live/client/members.hpp"
#include "live/random_token.hpp"
#include "service/client/job_body.hpp"

namespace stowage {
namespace {

using nlohmann::json;

/// With a job's identity, it stays within the service's limit.
constexpr std::size_t longest_key = 64;

std::string key_of(const Arguments& arguments) {
  if (!arguments.has("--key")) return random_token(24);
  const std::string& key = arguments.text("--key");
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (key.empty() || key.size() > longest_key || !std::ranges::all_of(key, is_visible))
    throw InputError({.field = "--key"}, key,
                     fmt::format("is not 1 to {} ASCII characters with no space", longest_key));
  return key;
}

/// All are made before any is sent, so that a slip in the last job submits none.
std::vector<HttpRequest> requests_for(const std::string& file, const std::string& key) {
  std::vector<std::string> warnings;
  const std::vector<Job> jobs = read_jobs(file, warnings);
  for (const std::string& warning : warnings) print_warning(warning);
  std::vector<HttpRequest> requests;
  requests.reserve(jobs.size());
  for (const Job& job : jobs) {
    requests.push_back({.method = "POST",
                        .path = "/v1/jobs",
                        .headers = {{"Idempotency-Key", key + "/" + job_identity(job)}},
                        .body = job_body(job, file)});
  }
  return requests;
}

Exit run_submit(const Arguments& arguments) {
  const ServiceClient service(service_access_of(arguments));
  const std::string key = key_of(arguments);
  const auto patience = arguments.duration("--retry-for").value_or(std::chrono::seconds(30));
  const std::vector<HttpRequest> requests = requests_for(arguments.text("--jobs"), key);
  json jobs = json::array();
  const auto show = [&] {
    print_result(arguments.has("--json") ? reply_json({{"key", key}, {"jobs", jobs}}) : jobs_text(jobs));
  };
  try {
    for (const HttpRequest& request : requests) jobs.push_back(service.persist(request, patience));
    if (arguments.has("--follow")) {
      for (json& job : jobs) job = follow_job(service, job);
    }
  } catch (const ApiError& error) {
    if (jobs.empty() && !error.transient()) throw;
    if (!jobs.empty()) show();
    throw ApiError(
        error.status(),
        fmt::format("{}. It acknowledged {} of {}; run this again with {} and none is doubled", error.what(),
                    jobs.size(), counted(std::ssize(requests), "job"), shell_line({"--key", key})));
  }
  show();
  const auto succeeded = [](const json& job) { return text_in(job, "state") == "succeeded"; };
  return !arguments.has("--follow") || std::ranges::all_of(jobs, succeeded) ? Exit::done
                                                                            : Exit::negative_verdict;
}

}  // namespace

Command submit_command() {
  return {
      .name = "submit",
      .summary = "Send jobs to the service",
      .options = with_service_options(
          {{.name = "--jobs",
            .value = "FILE",
            .help = "A list of jobs with images, or Kubernetes manifests",
            .required = true},
           {"--key", "KEY", "Submitting again with the same key adds no job twice. The default is random"},
           {"--follow", "", "Wait for the jobs to end, and exit with 1 unless all succeed"},
           {"--retry-for", "TIME", "How long to wait for a service that is down or full. The default is 30s"},
           json_option}),
      .run = run_submit};
}

}  // namespace stowage
