#pragma once
#include <cstdlib>
#include <string>
#define TUNE(name, value)                      \
  ([] {                                        \
    static const double v = [] {               \
      const char* t = std::getenv("T_" name);  \
      return t ? std::atof(t) : double(value); \
    }();                                       \
    return v;                                  \
  }())
