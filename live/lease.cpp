#include "live/lease.hpp"
