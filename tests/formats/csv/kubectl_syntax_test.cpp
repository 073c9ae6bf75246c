#include "formats/csv/kubectl_syntax.hpp"

#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;

TEST(KubectlSyntax, ReadsEveryOperatorOfASelector) {
  using Operator = Requirement::Operator;
  const Selector expected{{{"a", Operator::in, {"1"}},
                           {"b", Operator::in, {"2"}},
                           {"c", Operator::not_in, {"3"}},
                           {"x.io/d", Operator::in, {"4", "5"}},
                           {"e", Operator::not_in, {"6"}},
                           {"f", Operator::exists, {}},
                           {"g", Operator::does_not_exist, {}},
                           {"h", Operator::greater, {"7"}},
                           {"i", Operator::less, {"8"}}}};
  EXPECT_EQ(parse_selector("a=1,b==2,c!=3,x.io/d in (4,5),e notin (6),f,!g,h>7,i<8", {}), expected);
  EXPECT_EQ(parse_selector("a = 1 b==2; c != 3, x.io/d IN( 4 , 5 ) e notin(6) f !g h > 7,i<8,", {}),
            expected);
}

TEST(KubectlSyntax, ReadsLabelsTaintsAndTolerations) {
  EXPECT_EQ(parse_labels("disk=ssd, role=;rack=7", {}),
            (Labels{{"disk", "ssd"}, {"role", ""}, {"rack", "7"}}));
  EXPECT_EQ(
      parse_taints("team=ml:NoSchedule,old:noexecute", {}),
      (std::vector<Taint>{{"team", "ml", TaintEffect::no_schedule}, {"old", "", TaintEffect::no_execute}}));
  EXPECT_EQ(parse_tolerations("team=ml,old:PreferNoSchedule,*", {}),
            (std::vector<Toleration>{{"team", "ml", {}}, {"old", {}, TaintEffect::prefer_no_schedule}, {}}));
}

TEST(KubectlSyntax, RefusesWhatItWouldHaveToGuess) {
  for (const char* text :
       {"zone in (a", "zone in a", "zone not in (a)", "a or b", "disk: ssd", "=a", "a=b=c", "a>b"}) {
    EXPECT_THAT(refusal_of([&] { parse_selector(text, {"pods.csv"}); }), HasSubstr("pods.csv")) << text;
  }
  EXPECT_THAT(refusal_of([] { parse_labels("ssd", {}); }), HasSubstr("write it like disk=ssd"));
  EXPECT_THAT(refusal_of([] { parse_labels("a=1,a=2", {}); }), HasSubstr("gives a two values"));
  EXPECT_THAT(refusal_of([] { parse_taints("a=1", {}); }), HasSubstr("no effect"));
  EXPECT_THAT(refusal_of([] { parse_taints("a:NoShedule", {}); }), HasSubstr("did you mean \"NoSchedule\""));
}

}  // namespace
}  // namespace stowage
