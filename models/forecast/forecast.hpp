#pragma once

// The path by which programs include it.
#include "statistics/forecast/forecast.hpp"
