#pragma once

#include <map>
#include <set>

#include "cluster/grade.hpp"
#include "service/loop/loop_policy.hpp"

namespace stowage::service {

/// What the apply of a round's plan did.
struct Effects {
  int moves = 0;
  std::vector<std::string> workloads;    ///< Of the pods that it moved, or tried to.
  std::vector<std::string> nodes;        ///< Those that got pods, and those that it could not empty.
  std::vector<std::string> released;     ///< Empty and cordoned, and still there.
  std::vector<std::string> unremovable;  ///< By its provider.
  std::vector<std::string> scarce;       ///< The instance types of which the cloud had none.
};

/// What a loop has done to its cluster, and has been told, as far as that bears on the next round.
struct Ledger {
  bool paused = false;     ///< By a command.
  std::string annotation;  ///< The text of one that pauses it. Empty when there is none.
  std::string resumed;     ///< That of the last annotation that resumed it.
  Time resumed_at{};

  std::string stopped;  ///< Why it has stopped itself until it is resumed. Empty when it has not.
  bool stops_duties = false;

  std::string applying;  ///< The id of the plan that has been begun, and has not ended.
  Time ended{};          ///< When the last one did.
  Grade grade_before = Grade::healthy;

  std::map<Time, int> moves;              ///< Of the last day, by the time of their round.
  std::map<std::string, Time> workloads;  ///< Until when each stays where it is.
  std::map<std::string, Time> nodes;      ///< Until when each is not released.
  std::map<std::string, Time> types;      ///< Until when each instance type is not bought.
  std::set<std::string> released;         ///< Emptied and cordoned by the loop, and still there.

  std::vector<std::string> rivals;  ///< A warning for each other tool that consolidates.

  Id last_plan = 0;  ///< A successor numbers its plans from here, so that a late approval meets no other.

  bool is_paused() const { return paused || !annotation.empty(); }
  int moves_in_a_day(Time now) const;

  /// All the moves that it may make count from the start, as a crash may leave unknown how many were made.
  void begin(const RoundRecord& round, std::string plan_id, Time now);
  void end(const RoundRecord& round, const std::optional<Effects>& effects, const LoopPolicy& policy,
           Time now);

  void rest(const std::vector<std::string>& names, Time until);
  void resume(Time now);
  void forget_the_past(Time now);

  bool operator==(const Ledger&) const = default;
};

}  // namespace stowage::service
