#include "optimizer/checkpoint.hpp"

#include <sstream>

#include <boost/archive/impl/basic_text_iarchive.ipp>
#include <boost/archive/impl/text_iarchive_impl.ipp>
#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>
#include <fmt/format.h>
#include <xxhash.h>

#include "cluster/input_error.hpp"
#include "optimizer/serialization.hpp"

BOOST_CLASS_VERSION(stowage::Checkpoint, 1)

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

template <typename Archive>
void serialize(Archive& archive, Checkpoint& known, unsigned version) {
  archive & known.fingerprint & known.settings & known.start & known.baselines & known.front & known.samples &
      known.history & known.accuracy & known.evaluations & known.local_rounds;
  if (version > 0) archive & known.shortlist & known.evaluations_before;
}

namespace {

constexpr std::string_view family = "stowage.checkpoint/";
constexpr std::string_view format = "stowage.checkpoint/1 ";

/// Boost's own reader allocates whatever a length says, and a checksum can be right for a wrong length.
class CheckpointLoader : public boost::archive::text_iarchive_impl<CheckpointLoader> {
 public:
  CheckpointLoader(std::istream& in, std::size_t size)
      : text_iarchive_impl(in, boost::archive::no_header), spare_(size) {}

  template <typename Value>
  void load_override(Value& value) {
    text_iarchive_impl::load_override(value);
  }

  void load_override(boost::serialization::collection_size_type& count) {
    count = boost::serialization::collection_size_type(load_length());
  }

  void load_override(std::string& text) {
    text.resize(load_length());
    if (!is.ignore().read(text.data(), std::ssize(text))) throw std::length_error("it is cut short");
  }

 private:
  /// Each item takes at least a character, so the lengths add up to less than the archive's size.
  std::size_t load_length() {
    std::size_t length = 0;
    load(length);
    if (length > spare_) throw std::length_error("it holds a length beyond its own");
    spare_ -= length;
    return length;
  }

  std::size_t spare_;
};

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
    CheckpointLoader(text, archive.size()) >> checkpoint;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("the checkpoint is damaged: {}", error.what()));
  }
  return checkpoint;
}

}  // namespace stowage
