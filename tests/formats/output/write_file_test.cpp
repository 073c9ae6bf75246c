#include "formats/output/write_file.hpp"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "formats/output/descriptor.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;
using testing::contents_of;
using ::testing::HasSubstr;
using testing::refusal_of;

TEST(WriteFile, ReplacesAFileAndKeepsItsPermissionsAndLinks) {
  const testing::Scratch scratch;
  const fs::path file = scratch.write("plan.json", "old and longer");
  fs::permissions(file, fs::perms(0640));
  fs::create_symlink("plan.json", scratch.path() / "latest");
  write_file(scratch.path() / "latest", "new");
  EXPECT_EQ(contents_of(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms(0640));
  EXPECT_TRUE(fs::is_symlink(scratch.path() / "latest"));
}

TEST(WriteFile, LeavesTheOldFileWhenItFailsHalfWay) {
  const testing::Scratch scratch;
  const fs::path file = scratch.write("plan.json", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = refusal_of([&] { write_file(file, std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("plan.json: cannot be written"));
  EXPECT_EQ(contents_of(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST(WriteFile, SaysWhyItCannotWrite) {
  const testing::Scratch scratch;
  EXPECT_THAT(refusal_of([&] { write_file(scratch.path() / "no/x", ""); }),
              HasSubstr("its folder does not exist"));
  EXPECT_THAT(refusal_of([&] { write_file(scratch.path(), ""); }), HasSubstr("it is a folder"));
  if (!fs::is_character_file("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  EXPECT_EQ(refusal_of([] { write_file("/dev/full", "x"); }),
            "/dev/full: cannot be written: the disk is full");
}

TEST(WriteFile, WritesIntoStreamsAndDoesNotReplaceThem) {
  ::testing::internal::CaptureStdout();
  write_file("-", "a");
  write_file("/dev/stdout", "b");
  write_file("/dev/fd/1", "c");
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "abc");

  const testing::Scratch scratch;
  const fs::path pipe = scratch.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Descriptor reader(open(pipe.c_str(), O_RDONLY | O_NONBLOCK));
  write_file(pipe, "plan");
  std::array<char, 8> received{};
  EXPECT_EQ(read(reader.number(), received.data(), received.size()), 4);
  EXPECT_TRUE(fs::is_fifo(pipe));
}

}  // namespace
}  // namespace stowage
