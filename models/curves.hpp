#pragma once

#include <array>
#include <cstdint>

namespace stowage {

/// Sixteen periods of a load curve. A curve is a run of blocks, padded with zeros.
struct alignas(64) Block {
  static constexpr int width = 16;
  std::array<std::int32_t, width> periods{};
};

/// A node's curve as it would be with one pod come and another gone.
struct TrialCurve {
  const Block* load;
  const Block* in;
  const Block* out;
  int blocks;
};

/// The kernels below use the widest vectors that the processor has, chosen at run time. Each lane is summed
/// in the same order at every width, so results are the same everywhere.

void add_curve(Block* load, const Block* pod, int blocks);
void subtract_curve(Block* load, const Block* pod, int blocks);

std::int32_t peak_of(const TrialCurve& curve);

/// The sum over periods of what lies above `ceiling`.
float excess_of(const TrialCurve& curve, std::int32_t ceiling);

/// The sum over periods of a·x + b·x², where x = max(0, load · per_capacity - knee) and knee is not negative.
float heat_of(const TrialCurve& curve, float per_capacity, float knee, float a, float b);

}  // namespace stowage
