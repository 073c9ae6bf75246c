#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "live/apply/patient_api.hpp"

// The annotations that keep Karpenter and cluster-autoscaler off a node. One of our own records what the node
// had before, so that any later process can restore that. They throw ApiError.

namespace stowage {

void mark_as_needed(const PatientApi& api, const std::string& node);

/// For a new node. Its taint has the scheduler prefer other nodes, but for the pods that we nominate to it.
void mark_as_reserved(const PatientApi& api, const std::string& node);

void remove_marks(const PatientApi& api, const std::string& node);

/// From every node of the cluster. Returns on how many there were any.
int remove_all_marks(const PatientApi& api);

/// For a NodeClaim: adds our marks to its annotations, and gives the patch of them that undoes that, or null.
void add_marks(nlohmann::json& annotations);
nlohmann::json unmarked_annotations(const nlohmann::json& object);

/// Takes our marks off a copy of a node, so that they hold none of its pods. Says whether it had them.
bool hide_marks(nlohmann::json& node);

}  // namespace stowage
