#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "cluster/selector.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// Descriptions of what was met and is not modelled.
using Unsupported = std::vector<std::string>;

/// Notes each member of `object` that is not one of `known`.
void note_unknown_fields(Field object, std::initializer_list<std::string_view> known,
                         Unsupported& unsupported);

/// A LabelSelector, none when absent. A condition that cannot be read is noted and left out, so the selector
/// matches more: the safe side for budgets and anti-affinity.
std::optional<Selector> read_label_selector(Field selector, Unsupported& unsupported);

/// A NodeSelectorTerm. One with a condition that cannot be read is noted, and matches no node.
NodeTerm read_node_term(Field term, Unsupported& unsupported);

/// A NodeSelector, none when absent.
std::optional<NodeAffinity> read_node_affinity(Field selector, Unsupported& unsupported);

/// Requires of `selector` that each of `keys` has (`in`) or lacks (`not_in`) the value that it has in
/// `labels`.
void fold_label_keys(Field keys, Requirement::Operator op, const Labels& labels,
                     std::optional<Selector>& selector);

}  // namespace stowage
