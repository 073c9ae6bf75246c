#pragma once

#include <vector>

#include "apps/options/inputs.hpp"
#include "sizing/advice.hpp"

namespace stowage {

inline const Option cost_by_option{
    .name = "--cost-by",
    .value = "KEY",
    .help = "Split the bill by namespace, by workload, or by this label of pods or of their namespaces",
    .usual_values = {"namespace", "workload"}};

/// A subcommand's `own` options, then those that make a SizingPolicy.
std::vector<Option> with_sizing_options(std::vector<Option> own);

/// Throws InputError if one of those is given.
void refuse_sizing_options(const Arguments& arguments);

struct SizedInputs {
  Inputs inputs;  ///< With no forecast yet.
  Usage usage;
  SizingFacts facts;
  SizingPolicy policy;
  SizingAdvice advice;
};

/// Prints the warnings. Throws InputError when there is no usage to go by.
SizedInputs load_and_advise(const Arguments& arguments);

}  // namespace stowage
