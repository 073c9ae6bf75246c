#pragma once

#include <atomic>

namespace stowage {

/// From now on SIGINT, SIGTERM and SIGHUP set the returned flag instead of ending the process. Another, a
/// second or more after the first, ends it at once.
const std::atomic<bool>& catch_interruptions();

}  // namespace stowage
