#include "optimizer/ranks/messages.hpp"

#include <sstream>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>

#include "optimizer/serialization.hpp"

namespace stowage {

template <>
inline constexpr auto members_of<TypeMix> = list_members(&TypeMix::renewal, &TypeMix::size, &TypeMix::memory);

template <>
inline constexpr auto members_of<Beginning> = list_members(&Beginning::start, &Beginning::shortlist);

template <>
inline constexpr auto members_of<Aim> =
    list_members(&Aim::weights, &Aim::move_price, &Aim::budget, &Aim::overspend, &Aim::margin,
                 &Aim::pool_bias, &Aim::spare, &Aim::mix);

template <>
inline constexpr auto members_of<Task> =
    list_members(&Task::kind, &Task::aim, &Task::parent, &Task::resolution, &Task::seed, &Task::work,
                 &Task::seconds, &Task::threshold, &Task::order, &Task::sweep, &Task::front);

template <>
inline constexpr auto members_of<TaskResult::Reading> =
    list_members(&TaskResult::Reading::budget, &TaskResult::Reading::scores, &TaskResult::Reading::undone,
                 &TaskResult::Reading::failed);

template <>
inline constexpr auto members_of<TaskResult> =
    list_members(&TaskResult::started, &TaskResult::plans, &TaskResult::rejected,
                 &TaskResult::wrap_up_seconds, &TaskResult::readings);

template <>
inline constexpr auto members_of<Hello> =
    list_members(&Hello::host, &Hello::snapshot, &Hello::settings, &Hello::threads);

template <>
inline constexpr auto members_of<Order> =
    list_members(&Order::index, &Order::task, &Order::has_deadline, &Order::ticks_left);

template <>
inline constexpr auto members_of<Answer> = list_members(&Answer::index, &Answer::result);

template <typename Body>
std::string pack(const Body& body) {
  std::ostringstream bytes;
  boost::archive::binary_oarchive(bytes) << body;
  return std::move(bytes).str();
}

template <typename Body>
Body unpack(const std::string& bytes) {
  std::istringstream stream(bytes);
  Body body;
  boost::archive::binary_iarchive(stream) >> body;
  return body;
}

template std::string pack(const Hello&);
template std::string pack(const Beginning&);
template std::string pack(const Order&);
template std::string pack(const Answer&);
template Hello unpack(const std::string&);
template Beginning unpack(const std::string&);
template Order unpack(const std::string&);
template Answer unpack(const std::string&);

}  // namespace stowage
