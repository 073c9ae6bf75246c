#pragma once

#include "scheduler/queue_standings.hpp"
#include "service/engine/loops.hpp"

// The API's JSON. docs/openapi.yaml describes it.

namespace stowage::service {

struct WorkView {
  WorkRecord work;
  std::vector<PartRecord> parts;
  std::optional<RoundRecord> round;  ///< Whose plan it is.
};

std::string document_of(const JobView& job);
std::string document_of(const Job& request);  ///< Without its command and manifest, which may hold secrets.
std::string document_of(const WorkView& work);
std::string document_of(const PlanRecord& plan);
std::string document_of(const ClusterView& cluster, Time now);
std::string document_of(const QueueReport& queues);

// In loop_documents.cpp.
std::string document_of(const RoundRecord& round);
std::string document_of(const LoopView& loop, Time now);

std::string session_document(bool is_operator, Time now);

/// {"KEY": [documents]}
template <typename Item, typename... More>
std::string list_document(std::string_view key, const std::vector<Item>& items, More... more) {
  std::string text = "{\"" + std::string(key) + "\":[";
  for (const Item& item : items)
    text.append(&item == items.data() ? "" : ",").append(document_of(item, more...));
  return text + "]}";
}

/// Throws InputError.
Outcome read_outcome(std::string_view body);

}  // namespace stowage::service
