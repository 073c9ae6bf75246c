#include "models/class_index.hpp"

#include <algorithm>
#include <numeric>

namespace stowage {

bool lacks_namespace_labels(const Snapshot& snapshot, const PodTerm& term) {
  return snapshot.namespaces.empty() && term.namespace_selector &&
         std::ranges::any_of(term.namespace_selector->requirements, [](const Requirement& each) {
           return each.key != "kubernetes.io/metadata.name";
         });
}

ClassIndex::ClassIndex(const Snapshot& snapshot, std::span<const PodClass> classes)
    : snapshot_(snapshot), classes_(classes) {
  for (ClassId id = 0; id < std::ssize(classes); ++id) {
    for (const auto& [key, value] : classes[id].example->labels) by_label_[{key, value}].push_back(id);
  }
}

std::vector<ClassId> ClassIndex::anywhere(const std::optional<Selector>& selector) const {
  if (!selector) return {};
  const std::vector<ClassId>* fewest = nullptr;
  for (const Requirement& requirement : selector->requirements) {
    if (requirement.op != Requirement::Operator::in || requirement.values.size() != 1) continue;
    const auto found = by_label_.find({requirement.key, requirement.values[0]});
    if (found == by_label_.end()) return {};
    if (fewest == nullptr || found->second.size() < fewest->size()) fewest = &found->second;
  }
  std::vector<ClassId> result = fewest != nullptr ? *fewest : std::vector<ClassId>(classes_.size());
  if (fewest == nullptr) std::iota(result.begin(), result.end(), 0);
  std::erase_if(result, [&](ClassId id) { return !selector->matches(classes_[id].example->labels); });
  return result;
}

std::vector<ClassId> ClassIndex::in_namespace(const std::optional<Selector>& selector,
                                              std::string_view space) const {
  std::vector<ClassId> result = anywhere(selector);
  std::erase_if(result, [&](ClassId id) { return classes_[id].example->space != space; });
  return result;
}

std::vector<ClassId> ClassIndex::named_by(const PodTerm& term, std::string_view owner_space) const {
  if (term.namespaces.empty() && !term.namespace_selector) return in_namespace(term.selector, owner_space);
  const auto in_scope = [&](const std::string& space) {
    if (std::ranges::find(term.namespaces, space) != term.namespaces.end()) return true;
    if (!term.namespace_selector) return false;
    const auto known = snapshot_.namespaces.find(space);
    // The API server gives every namespace this label, so it is known even of one that the dump lacks.
    return term.namespace_selector->matches(
        known != snapshot_.namespaces.end() ? known->second : Labels{{"kubernetes.io/metadata.name", space}});
  };
  std::vector<ClassId> result = anywhere(term.selector);
  std::erase_if(result, [&](ClassId id) { return !in_scope(classes_[id].example->space); });
  return result;
}

std::vector<ClassId> ClassIndex::perhaps_named_by(const PodTerm& term, std::string_view owner_space) const {
  return lacks_namespace_labels(snapshot_, term) ? anywhere(term.selector) : named_by(term, owner_space);
}

}  // namespace stowage
