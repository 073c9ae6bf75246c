#include "formats/run/archive.hpp"

#include <map>
#include <sstream>
#include <type_traits>

#include <boost/archive/binary_oarchive_impl.hpp>
#include <boost/archive/impl/basic_binary_oarchive.ipp>
#include <boost/archive/impl/basic_binary_oprimitive.ipp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "cluster/input_error.hpp"
#include "cluster/members.hpp"
#include "cluster/packed_waves.hpp"
#include "formats/run/bounded_loader.hpp"
#include "formats/run/envelope.hpp"

namespace stowage {

template <>
inline constexpr auto members_of<Roster::Entry> =
    list_members(&Roster::Entry::name, &Roster::Entry::uid, &Roster::Entry::workload, &Roster::Entry::node,
                 &Roster::Entry::terminating, &Roster::Entry::family);

template <>
inline constexpr auto members_of<Roster> = list_members(&Roster::nodes, &Roster::pods, &Roster::new_nodes);

template <>
inline constexpr auto members_of<PlanSteps> = list_members(
    &PlanSteps::cleanup, &PlanSteps::waves, &PlanSteps::release, &PlanSteps::left_pending,
    &PlanSteps::left_on_fatal_nodes, &PlanSteps::under_floor, &PlanSteps::outages, &PlanSteps::provision);

/// Writes what a binary_oarchive would. It is a type of its own because messages between ranks lay out the
/// same structs differently, and the linker keeps one serializer for each pair of archive and struct.
class RunSaver : public boost::archive::binary_oarchive_impl<RunSaver, char, std::char_traits<char>> {
 public:
  explicit RunSaver(std::ostream& out) : binary_oarchive_impl(out, boost::archive::no_codecvt) { init(0); }
};

}  // namespace stowage

BOOST_SERIALIZATION_USE_ARRAY_OPTIMIZATION(stowage::RunSaver)

// A wave is stored as one block of bytes. A step that gains a member needs a new version of the envelope.
static_assert(sizeof(stowage::PackedStep) == 8);
BOOST_IS_BITWISE_SERIALIZABLE(stowage::PackedStep)

/// A type's version is its count of members, so a release reads what older ones wrote and refuses newer.
template <stowage::HasMembers Type>
struct boost::serialization::version<Type> : boost::mpl::int_<stowage::member_count<Type>> {};

namespace stowage {
namespace {

using Saver = RunSaver;
using Loader = BoundedLoader;

/// The replicas of a workload have these in common. Each distinct value is stored once, and then by number.
template <typename Type>
concept Repeated = std::is_same_v<Type, Constraints> || std::is_same_v<Type, Labels>;

/// A table that lasts as long as the archive.
template <typename Table, typename Archive>
Table& table_of(Archive& archive) {
  static char id = 0;
  return archive.template get_helper<Table>(&id);
}

template <typename Archive, typename Type>
void transfer(Archive& archive, Type& value) {
  archive & value;
}

template <typename Archive, typename Type>
void transfer(Archive& archive, std::optional<Type>& value) {
  bool present = value.has_value();
  archive & present;
  if (present) archive&(value ? *value : value.emplace());
}

template <typename Archive>
void transfer(Archive& archive, std::vector<std::vector<PlanSteps::Step>>& waves) {
  PackedWaves stored = packed(waves);
  archive & stored;
  if (Archive::is_loading::value) waves = unpacked(stored);
}

template <Repeated Type>
void transfer(Saver& archive, Type& value) {
  auto& numbers =
      table_of<std::map<std::reference_wrapper<const Type>, std::uint32_t, std::less<Type>>>(archive);
  const auto [entry, fresh] = numbers.try_emplace(value, numbers.size());
  archive << entry->second;
  if (fresh) archive << value;
}

template <Repeated Type>
void transfer(Loader& archive, Type& value) {
  auto& values = table_of<std::vector<Type>>(archive);
  std::uint32_t number = 0;
  archive >> number;
  if (number == values.size()) archive >> values.emplace_back();
  value = values.at(number);
}

}  // namespace

template <typename Archive, HasMembers Type>
void serialize(Archive& archive, Type& value, unsigned members_stored) {
  if (members_stored > member_count<Type>) {
    throw boost::archive::archive_exception(boost::archive::archive_exception::unsupported_class_version);
  }
  for_each_member<Type>([&](unsigned position, auto member) {
    if (position < members_stored) transfer(archive, value.*member);
  });
}

template <typename Stored>
std::string archived(const Stored& value) {
  std::ostringstream out;
  Saver archive(out);
  archive << value;
  return std::move(out).str();
}

template <typename Stored>
Stored restored(std::string bytes, const std::filesystem::path& file) {
  using Failure = boost::archive::archive_exception;
  const std::size_t size = bytes.size();
  std::istringstream in(std::move(bytes));
  Stored value;
  try {
    Loader(in, size) >> value;
  } catch (const Failure& failure) {
    if (failure.code == Failure::unsupported_version || failure.code == Failure::unsupported_class_version) {
      throw InputError({file.string()}, "was written by a newer release; upgrade Stowage");
    }
    fail_as_damaged(file, "is damaged, or was written on another kind of machine");
  } catch (const std::logic_error&) {
    fail_as_damaged(file, "is damaged");
  }
  return value;
}

template std::string archived(const Snapshot&);
template std::string archived(const Roster&);
template std::string archived(const PlanSteps&);
template Snapshot restored(std::string, const std::filesystem::path&);
template Roster restored(std::string, const std::filesystem::path&);
template PlanSteps restored(std::string, const std::filesystem::path&);

}  // namespace stowage
