#include "optimizer/checkpoint.hpp"

#include <sstream>

#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>
#include <fmt/format.h>
#include <xxhash.h>

#include "cluster/input_error.hpp"
#include "optimizer/serialization.hpp"

namespace stowage {

template <>
inline constexpr auto members_of<Sample> = list_members(&Sample::x, &Sample::f, &Sample::usable);

template <>
inline constexpr auto members_of<Accuracy> = list_members(&Accuracy::correlation, &Accuracy::rmse);

template <>
inline constexpr auto members_of<Baseline> = list_members(&Baseline::name, &Baseline::result);

template <>
inline constexpr auto members_of<RunSummary::Progress> =
    list_members(&RunSummary::Progress::evaluations, &RunSummary::Progress::hypervolume);

template <>
inline constexpr auto members_of<Checkpoint> =
    list_members(&Checkpoint::fingerprint, &Checkpoint::settings, &Checkpoint::start, &Checkpoint::baselines,
                 &Checkpoint::front, &Checkpoint::samples, &Checkpoint::history, &Checkpoint::accuracy,
                 &Checkpoint::evaluations, &Checkpoint::local_rounds);

namespace {

constexpr std::string_view family = "stowage.checkpoint/";
constexpr std::string_view format = "stowage.checkpoint/1 ";

std::string heading_for(std::string_view archive) {
  return fmt::format("{}{} {:016x}\n", format, archive.size(), XXH3_64bits(archive.data(), archive.size()));
}

}  // namespace

std::string encode(const Checkpoint& checkpoint) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  boost::archive::text_oarchive(text, boost::archive::no_header) << checkpoint;
  return heading_for(text.view()).append(text.view());
}

Checkpoint decode_checkpoint(std::string_view bytes) {
  if (bytes.starts_with(family) && !bytes.starts_with(format) && bytes.size() > format.size()) {
    throw InputError("the checkpoint was written by a newer release of Stowage");
  }
  const std::size_t line_end = bytes.find('\n') + 1;
  const std::string_view archive = bytes.substr(line_end);
  if (bytes.substr(0, line_end) != heading_for(archive)) {
    throw InputError("the checkpoint is damaged: its length or its checksum is wrong");
  }
  Checkpoint checkpoint;
  try {
    std::istringstream text{std::string(archive)};
    text.imbue(std::locale::classic());
    boost::archive::text_iarchive(text, boost::archive::no_header) >> checkpoint;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("the checkpoint is damaged: {}", error.what()));
  }
  return checkpoint;
}

}  // namespace stowage
