#pragma once

#include <string>
#include <vector>

#include "formats/kubernetes/field.hpp"

namespace stowage {

/// What a reply of the Prometheus API says of data that it lacks.
struct Completeness {
  /// VictoriaMetrics says outright that some of its storage nodes did not answer.
  bool partial = false;

  /// Prometheus, Thanos and Mimir tell of a store that did not answer only here, in free text and among other
  /// troubles. Remarks on the query's style are left out.
  std::vector<std::string> warnings;
};

inline Completeness completeness_of(Field reply) {
  Completeness found{.partial = reply.peek("isPartial").flag()};
  for (const Field note : reply.peek("warnings").items()) {
    if (!note.text().starts_with("PromQL info")) found.warnings.emplace_back(note.text());
  }
  return found;
}

}  // namespace stowage
