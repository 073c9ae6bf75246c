#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "models/pod_class.hpp"

namespace stowage {

/// Whether a term selects namespaces by labels that the snapshot does not have.
bool lacks_namespace_labels(const Snapshot& snapshot, const PodTerm& term);

/// Finds the classes that a selector names without trying each one. Results are in ascending order.
class ClassIndex {
 public:
  ClassIndex(const Snapshot& snapshot, std::span<const PodClass> classes);

  std::vector<ClassId> in_namespace(const std::optional<Selector>& selector, std::string_view space) const;

  /// Those that `term` names when a pod of `owner_space` carries it.
  std::vector<ClassId> named_by(const PodTerm& term, std::string_view owner_space) const;

  /// The same, and also those that it might name if the snapshot had the namespaces' labels.
  std::vector<ClassId> perhaps_named_by(const PodTerm& term, std::string_view owner_space) const;

 private:
  std::vector<ClassId> anywhere(const std::optional<Selector>& selector) const;

  const Snapshot& snapshot_;
  std::span<const PodClass> classes_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<ClassId>> by_label_;
};

}  // namespace stowage
