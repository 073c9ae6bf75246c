#include "models/curves.hpp"

#include <algorithm>

// Clones are chosen by the loader, before a sanitizer's run-time is ready.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WIDEST_VECTORS
#endif

// The loops over a block's lanes are written for the compiler to turn into whole-vector operations.

namespace stowage {
namespace {

template <typename Value>
using Lanes = std::array<Value, Block::width>;

[[gnu::always_inline]] inline std::int32_t at(const TrialCurve& curve, int block, int lane) {
  return curve.load[block].periods[lane] + curve.in[block].periods[lane] - curve.out[block].periods[lane];
}

[[gnu::always_inline]] inline float total(const Lanes<float>& lanes) {
  std::array<float, 4> quarter{};
  for (int i = 0; i < 4; ++i) quarter[i] = (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]);
  return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

}  // namespace

WIDEST_VECTORS void add_curve(Block* __restrict load, const Block* __restrict pod, int blocks) {
  for (int block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < Block::width; ++lane) load[block].periods[lane] += pod[block].periods[lane];
  }
}

WIDEST_VECTORS void subtract_curve(Block* __restrict load, const Block* __restrict pod, int blocks) {
  for (int block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < Block::width; ++lane) load[block].periods[lane] -= pod[block].periods[lane];
  }
}

WIDEST_VECTORS std::int32_t peak_of(const TrialCurve& curve) {
  Lanes<std::int32_t> peaks{};
  for (int block = 0; block < curve.blocks; ++block) {
    for (int lane = 0; lane < Block::width; ++lane) {
      const std::int32_t load = at(curve, block, lane);
      peaks[lane] = load > peaks[lane] ? load : peaks[lane];
    }
  }
  std::int32_t peak = 0;
  for (const std::int32_t each : peaks) peak = each > peak ? each : peak;
  return peak;
}

WIDEST_VECTORS float excess_of(const TrialCurve& curve, std::int32_t ceiling) {
  Lanes<float> sums{};
  for (int block = 0; block < curve.blocks; ++block) {
    for (int lane = 0; lane < Block::width; ++lane) {
      const std::int32_t over = at(curve, block, lane) - ceiling;
      sums[lane] += static_cast<float>(over > 0 ? over : 0);
    }
  }
  return total(sums);
}

WIDEST_VECTORS float heat_of(const TrialCurve& curve, float per_capacity, float knee, float a, float b) {
  Lanes<float> sums{};
  for (int block = 0; block < curve.blocks; ++block) {
    for (int lane = 0; lane < Block::width; ++lane) {
      const float over = static_cast<float>(at(curve, block, lane)) * per_capacity - knee;
      const float x = over > 0 ? over : 0;
      sums[lane] += x * (a + b * x);
    }
  }
  return total(sums);
}

}  // namespace stowage
