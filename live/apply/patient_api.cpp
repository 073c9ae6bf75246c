#include "live/apply/patient_api.hpp"

#include <optional>
#include <thread>

#include <fmt/format.h>

#include "live/client/url.hpp"

namespace stowage {
namespace {

/// An API server that has just started denies everyone until it has loaded its accounts and roles.
constexpr Seconds start_up{15};

bool is_denial(int status) { return status == 401 || status == 403; }

}  // namespace

void PatientApi::persist(const std::function<void()>& action) const {
  std::optional<Moment> denied_since;
  for (const Moment start = now();; std::this_thread::sleep_for(std::chrono::milliseconds(300))) {
    try {
      return action();
    } catch (const ApiError& error) {
      const bool denied = is_denial(error.status());
      denied_since = denied ? std::optional(denied_since.value_or(now())) : std::nullopt;
      const bool may_pass = denied ? now() - *denied_since < start_up : error.transient();
      if (!may_pass || now() - start > patience_) throw;
    }
    heed_stop();
  }
}

ApiReply PatientApi::send(const ApiRequest& request) const {
  ApiReply reply;
  persist([&] {
    reply = client_.send(request);
    if (reply.status >= 500 || is_denial(reply.status))
      throw ApiError(reply.status, fmt::format("{}: {}", reply.request, reply.message()));
  });
  return reply;
}

ApiReply PatientApi::ask(const ApiRequest& request) const {
  ApiReply reply;
  persist([&] {
    reply = client_.send(request);
    if (reply.status >= 500 || reply.status == 429)
      throw ApiError(reply.status, fmt::format("{}: {}", reply.request, reply.message()));
  });
  return reply;
}

void PatientApi::heed_stop() const {
  if (stop_ != nullptr && stop_->load()) throw Interrupted();
}

std::string object_path(std::string_view group, std::string_view resource, std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos) return fmt::format("{}/{}/{}", group, resource, url_escaped(name));
  return fmt::format("{}/namespaces/{}/{}/{}", group, url_escaped(name.substr(0, slash)), resource,
                     url_escaped(name.substr(slash + 1)));
}

}  // namespace stowage
