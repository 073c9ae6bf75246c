#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "service/records.hpp"

namespace stowage::service {

/// Weekly maintenance windows, by the clock of one time zone. With none, it is always open.
class Windows {
 public:
  /// From when until when it is open. Windows that meet or overlap are one.
  struct Opening {
    Time from{};
    std::optional<Time> until;  ///< None when it never closes.
  };

  Windows() = default;

  /// Each text has days, hours or both, as "Mon-Fri 22:00-06:00". Hours that pass midnight belong to the day
  /// on which they begin. Throws InputError.
  Windows(const std::vector<std::string>& texts, std::string zone);

  /// The one that holds at this time, or else the next.
  Opening at_or_after(Time now) const;

  /// "Sat 22:00 Europe/Berlin"
  std::string on_the_clock(Time time) const;

 private:
  struct Weekly {
    std::bitset<7> days;  ///< From Monday.
    int from = 0;         ///< Minutes since the day began.
    int until = 24 * 60;
  };

  static Weekly parse(const std::string& text);

  std::vector<Weekly> windows_;
  std::string zone_ = "UTC";
};

}  // namespace stowage::service
