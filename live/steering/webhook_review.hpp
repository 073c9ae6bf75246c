#pragma once

#include <optional>
#include <set>
#include <string>

namespace stowage::admission {

/// What the webhook does at present.
struct Orders {
  std::set<std::string> workloads;
  std::string space;   ///< Of probes.
  std::string marker;  ///< For probes. With none they are let be.
};

/// The reply to an AdmissionReview of a new pod, which it always allows. Nothing when `review` is not one.
std::optional<std::string> answer_review(const std::string& review, const Orders& orders);

}  // namespace stowage::admission
