#include "tests/formats/usage/reading.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using UsageTable = UsageReading;

TEST_F(UsageTable, ReadsAColumnASeriesAndLeavesGapsOpen) {
  EXPECT_EQ(listed(read("usage-cpu.csv", "time,a,b\n1700000060,,0\n1700000000,0.5,250m\n1700000120,n/a,2\n")),
            "a cpu 500@0\nb cpu 250@0 0@60 2000@120\n");
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(UsageTable, GivesTheSameFromEachLongForm) {
  for (const char* text :
       {"time,namespace,pod,cpu,memory_mib\n1700000000,shop,a,0.5,1\n",
        "Timestamp;Pod Name;CPU usage (millicores);Memory used (MiB)\n2023-11-14 22:13:20;shop/a;500;1,0\n",
        "date,time,name,resource,value\n14/11/2023,22:13:20,shop/a,cpu,500m\n14/11/2023,22:13:20,shop/"
        "a,memory,1Mi\n",
        "time,pod,metric,value,unit\n1700000000000,shop/a,cpu,500,m\n1700000000000,shop/a,memory,1024,KiB\n",
        "time,pod,node,container,cpu_milli,memory_kib\n1700000000,shop/a,n,x,200,24\n1700000000,shop/"
        "a,n,y,300,1000\n"}) {
    EXPECT_EQ(listed(read("history.csv", text)), "shop/a cpu 500@0\nshop/a memory 1048576@0\n") << text;
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(UsageTable, TakesTheResourceFromTheOptionBeforeTheName) {
  const char* text = "time,a\n1700000000,2\n";
  EXPECT_EQ(listed(read("usage-cpu.csv", text, "memory_kib")), "a memory 2048@0\n");
  EXPECT_EQ(listed(read("usage-licences.csv", text)), "a licences 2000@0\n");
  EXPECT_EQ(listed(read("export.csv", text, "nvidia.com/gpu")), "a nvidia.com/gpu 2000@0\n");
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(listed(read("march-cpu.csv", text)), "a cpu 2000@0\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("read as cpu usage in cores, going by the file's name")));
}

TEST_F(UsageTable, ReadsSeriesNamedAsGrafanaExportsThem) {
  EXPECT_EQ(listed(read("usage-cpu.csv", R"(Time,"{namespace=""shop"", pod=""a""}")"
                                         "\n1700000000000,1\n")),
            "shop/a cpu 1000@0\n");
}

TEST_F(UsageTable, LetsALaterRowSettleTheOrderOfDayAndMonth) {
  const Usage usage = read("usage-cpu.csv", "time,a\n11/12/2023 22:13:20,1\n11/14/2023 22:13:20,2\n");
  EXPECT_EQ(listed(usage), "a cpu 1000@-172800 2000@0\n");
}

TEST_F(UsageTable, SaysWhatItLeavesOutOrSettles) {
  EXPECT_EQ(listed(read("x.csv", "time,pod,cpu,cpu_request\n1700000000,a,1,4\n1700000000,a,2,4\n")),
            "a cpu 2000@0\n");
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("not usage: \"cpu_request\""), HasSubstr("two for one time: \"a\"")));
}

TEST_F(UsageTable, PassesOverAColumnOfNotes) {
  EXPECT_EQ(listed(read("usage-cpu.csv", "time,a,Remarks\n1700000000,1,\n1700000060,2,checked\n")),
            "a cpu 1000@0 2000@60\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("without a number: \"Remarks\"")));
}

TEST_F(UsageTable, RefusesWithTheCause) {
  struct Case {
    const char* file;
    const char* text;
    const char* cause;
  };
  for (const auto& [file, text, cause] : std::initializer_list<Case>{
           {"export.csv", "time,a\n1700000000,1\n", "does not say which resource"},
           {"usage-memory.csv", "time,a\n1700000000,1\n", "has no unit"},
           {"usage-cpu_percent.csv", "time,a\n1700000000,1\n", "\"percent\" in its name"},
           {"usage-cpu.csv", "time,a\n1700000000,-1\n", "line 2: a: \"-1\" is negative"},
           {"usage-cpu.csv", "time,a\n1700000000,#DIV/0!\n1700000060,1\n", "is not a number"},
           {"usage-cpu.csv", "when,a\n1700000000,1\n", "no column is named \"time\""},
           {"usage-cpu.csv", "time,a\nsoon,1\n", "\"soon\" is not a time"},
           {"usage-cpu.csv", "time,a\n05/08/2013,1\n06/08/2013,1\n", "may have the day or the month first"},
           {"usage-cpu.csv", "time,a\n13/08/2013,1\n08/14/2013,1\n", "the other way round"},
           {"x.csv", "time,pod,cpu %\n1700000000,a,1\n", "has no column of usage"},
           {"x.csv", "time,pod,resource,value\n1700000000,a,cpu_limit,1\n", "is not an amount used"},
           {"x.csv", "time,pod,cpu\n1700000000,,1\n", "line 2: names no pod"}}) {
    EXPECT_THAT(refusal(file, text), HasSubstr(cause)) << text;
  }
}

TEST_F(UsageTable, FindsASnapshotsOwnFilesOnceAndJoinsThem) {
  scratch.write("nodes.csv", "node,cpu\nn,1\n");
  scratch.write("Usage-cpu-1.csv", "time,a\n1700000000,1\n");
  const auto second = scratch.write("usage-cpu-2.csv", "time,a\n1700000060,7\n");
  const std::vector given = {UsageFile::named("cpu_milli=" + second.string())};
  EXPECT_EQ(listed(read_usage(find_usage_files({&scratch.path(), 1}, given), warnings)),
            "a cpu 1000@0 7@60\n");
}

TEST_F(UsageTable, IgnoresRowsOfTotals) {
  for (const char* text :
       {"time,pod,cpu\n1700000000,a,1\nTotal,,1\n", "time,pod,cpu\n,Grand Total,1\n1700000000,a,1\n",
        "pod,time,cpu\na,1700000000,1\na Total,,1\nAverage,,1\n", "time,a\n1700000000,1\nMax,1\n",
        "date,time,a\nTotal,,1\n14/11/2023,22:13:20,1\nSum,,1\n"}) {
    warnings.clear();
    EXPECT_EQ(listed(read("usage-cpu.csv", text)), "a cpu 1000@0\n") << text;
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("of totals"))) << text;
  }
  EXPECT_EQ(listed(read("x.csv", "time,pod,cpu\n1700000000,total,1\n1700000000,unknown,2\n")),
            "total cpu 1000@0\nunknown cpu 2000@0\n");
  EXPECT_THAT(refusal("x.csv", "time,pod,cpu\nnoon,a,1\n"), HasSubstr("is not a time"));
}

TEST_F(UsageTable, TakesAnExportersWordForAGap) {
  EXPECT_EQ(listed(read("usage-cpu.csv", "time,a\n1700000000,NaN\n1700000060,1\n1700000120,No data\n")),
            "a cpu 1000@60\n");
}

}  // namespace
}  // namespace stowage::testing
