#include "formats/input/address.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

TEST(Address, HasAHostAndPerhapsAPort) {
  struct Case {
    const char* text;
    const char* host;
    std::optional<int> port;
  };
  for (const auto& [text, host, port] :
       {Case{"web", "web", std::nullopt}, Case{"web:0", "web", 0}, Case{"[::1]", "::1", std::nullopt},
        Case{"[::1]:65535", "::1", 65535}}) {
    const Address address = parse_address(text).value_or(Address{});
    EXPECT_EQ(address.host, host) << text;
    EXPECT_EQ(address.port, port) << text;
  }
}

TEST(Address, IsRefusedWithoutAHostOrWithAMalformedPort) {
  for (const char* text : {"", ":80", "[]:80", "web:", "web:-1", "web:65536", "web:80x"})
    EXPECT_FALSE(parse_address(text)) << text;
}

TEST(Address, GainsBracketsInAUrlOnlyAsIpv6) {
  EXPECT_EQ(host_in_url("::1"), "[::1]");
  EXPECT_EQ(host_in_url("web"), "web");
}

}  // namespace
}  // namespace stowage
