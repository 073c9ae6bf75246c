#include "surrogate/minimizer.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <memory>
#include <new>

#include <nlopt.h>

namespace stowage {
namespace {

constexpr double tolerance = 1e-6;

/// A function as NLopt calls it. Exceptions must not cross NLopt's C frames, so they wait here.
struct Callback {
  const SmoothProblem::Function* function;
  nlopt_opt optimizer;
  std::exception_ptr error;

  static double call(unsigned size, const double* x, double* gradient, void* data) {
    auto& self = *static_cast<Callback*>(data);
    try {
      if (std::all_of(x, x + size, [](double value) { return std::isfinite(value); })) {
        return (*self.function)({x, size}, {gradient, gradient != nullptr ? size : 0});
      }
    } catch (...) {
      self.error = std::current_exception();
    }
    nlopt_force_stop(self.optimizer);
    return std::numeric_limits<double>::infinity();
  }
};

}  // namespace

std::vector<double> minimize(const SmoothProblem& problem, std::vector<double> start, int evaluations) {
  for (std::size_t i = 0; i < start.size(); ++i) {
    start[i] = std::clamp(start[i], problem.lower[i], problem.upper[i]);
  }
  if (start.empty() || evaluations <= 0) return start;

  const bool constrained = !problem.constraints.empty();
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> owner(
      nlopt_create(constrained ? NLOPT_LD_SLSQP : NLOPT_LD_LBFGS, start.size()), nlopt_destroy);
  nlopt_opt optimizer = owner.get();
  if (optimizer == nullptr) throw std::bad_alloc();

  // L-BFGS hands back its last point when it is cut short, which need not be its best.
  std::vector<double> best = start;
  double least = std::numeric_limits<double>::infinity();
  const SmoothProblem::Function cost = [&](std::span<const double> x, std::span<double> gradient) {
    const double value = problem.cost(x, gradient);
    if (!constrained && value < least) {
      least = value;
      best.assign(x.begin(), x.end());
    }
    return value;
  };

  std::vector<Callback> callbacks{{&cost, optimizer}};
  for (const auto& constraint : problem.constraints) callbacks.push_back({&constraint, optimizer});
  nlopt_set_min_objective(optimizer, Callback::call, callbacks.data());
  for (Callback& callback : std::span(callbacks).subspan(1)) {
    nlopt_add_inequality_constraint(optimizer, Callback::call, &callback, 1e-4);
  }
  nlopt_set_lower_bounds(optimizer, problem.lower.data());
  nlopt_set_upper_bounds(optimizer, problem.upper.data());
  nlopt_set_maxeval(optimizer, evaluations);
  nlopt_set_ftol_abs(optimizer, tolerance);
  nlopt_set_vector_storage(optimizer, 20);

  double value = 0;
  if (nlopt_optimize(optimizer, start.data(), &value) == NLOPT_OUT_OF_MEMORY) throw std::bad_alloc();
  for (const Callback& callback : callbacks) {
    if (callback.error) std::rethrow_exception(callback.error);
  }
  for (std::size_t i = 0; constrained && i < start.size(); ++i) {
    if (std::isfinite(start[i])) best[i] = start[i];
  }
  for (std::size_t i = 0; i < best.size(); ++i)
    best[i] = std::clamp(best[i], problem.lower[i], problem.upper[i]);
  return best;
}

}  // namespace stowage
