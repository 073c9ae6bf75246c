#include "base/unicode.hpp"

#include <gtest/gtest.h>

namespace stowage {
namespace {

TEST(Unicode, ComposesAndKeepsLetterCase) {
  EXPECT_EQ(composed("Cafe\u0301"), "Caf\u00e9");
  EXPECT_EQ(composed("\u1112\u1161\u11ab"), "\ud55c");
  EXPECT_EQ(composed("e\u0302\u0323"), composed("e\u0323\u0302"));
  EXPECT_EQ(composed("not\xff UTF-8"), "not\xff UTF-8");
}

TEST(Unicode, CaselessKeysAgreeForNamesThatLookAlike) {
  for (const char* name : {"CAFE\u0301", "Caf\u00c9", "\uff43af\u00e9", "ca\u200bf\u00e9"})
    EXPECT_EQ(caseless(name), "caf\u00e9") << name;
  EXPECT_EQ(caseless("CAFE"), "cafe");
}

TEST(Unicode, LeavesTextThatIsTooLongForAName) {
  const std::string text = std::string(longest_normalized_bytes, 'e') + "\u0301";
  EXPECT_EQ(composed(text), text);
}

}  // namespace
}  // namespace stowage
