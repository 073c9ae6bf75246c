#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace stowage {

/// SplitMix64. The standard distributions differ between libraries, and runs must repeat everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// A seed for the `index`th of many independent streams.
  static std::uint64_t stream(std::uint64_t seed, std::uint64_t index) {
    return Random(Random(seed).next() ^ index).next();
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// In [0, count), for a count under 2^31.
  int below(std::size_t count) { return static_cast<int>(((next() >> 32) * count) >> 32); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool one_in(int count) { return below(count) == 0; }

  /// The range must not be empty.
  template <typename Range>
  auto pick(const Range& range) {
    return range[below(std::size(range))];
  }

  template <typename Range>
  void shuffle(Range& range) {
    for (std::size_t rest = std::size(range); rest > 1; --rest)
      std::swap(range[rest - 1], range[below(rest)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace stowage
