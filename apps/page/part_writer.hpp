#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace stowage {

/// Packs one part of a report, which the page unpacks when it needs it. Nothing is tagged, so
/// web/data/part.js must read the same things in the same order.
class PartWriter {
 public:
  using Values = std::span<const std::int32_t>;

  /// Seven bits a byte, the lowest first. The top bit says that more follow.
  void number(std::size_t value);

  /// Its length, then itself.
  void bytes(std::string_view bytes);

  /// Values of 0 or more, coded as by `number`, but with all first bytes together, then all second bytes, and
  /// so on to the fifth. That gives deflate like with like.
  void column(Values values);

  /// A column of each value's difference from the one before.
  void series(Values values);

  /// A column of each value's difference from its like in `base`, or from 0 when that is empty.
  void changes(Values values, Values base = {});

  /// All that was written, deflated, in base64.
  std::string packed() const;

  /// 0, -1, 1, -2 as 0, 1, 2, 3.
  static std::int32_t unsigned_code(std::int32_t value) { return value < 0 ? -2 * value - 1 : 2 * value; }

 private:
  std::string bytes_;
};

}  // namespace stowage
