#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "optimizer/search/proposal.hpp"
#include "planner/outcome.hpp"

namespace stowage {

/// All that a search has learnt by the end of a batch. Seeds follow from the counts, so there is no generator
/// to save.
struct Checkpoint {
  std::string fingerprint;  ///< Of the snapshot.
  std::string settings;     ///< A digest of the settings.
  Outcome start;            ///< The plan that does the duties.
  std::vector<Baseline> baselines;
  std::vector<Outcome> front;
  std::vector<Sample> samples;
  std::vector<RunSummary::Progress> history;
  std::vector<Accuracy> accuracy;  ///< Of the surrogates, once the last policy has been evaluated.
  int evaluations = 0;             ///< Of policies. Local search adds samples too.
  int local_rounds = 0;

  /// The absent nodes of the search. Empty until the search among the nodes that exist has ended.
  std::vector<Provision> shortlist;
  int evaluations_before = 0;  ///< Those of that search.
};

/// A Boost.Serialization text archive, after a line with a version, a length and a checksum.
std::string encode(const Checkpoint& checkpoint);

/// Throws InputError for bytes that are damaged, or from a newer release.
Checkpoint decode_checkpoint(std::string_view bytes);

}  // namespace stowage
