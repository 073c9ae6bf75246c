#pragma once

#include "benchmarks/policy_study/trial.hpp"

// Each spends all of a trial's evaluations.

namespace stowage::study {

/// A Latin hypercube and then proposals, in the product's sizes.
void search_on_surrogates(Trial& trial);

/// Uniform in the box.
void draw_at_random(Trial& trial);

/// pagmo's NSGA-II on the exact objectives. The population is a multiple of 4, from 8.
void evolve_plainly(Trial& trial, int population);

}  // namespace stowage::study
