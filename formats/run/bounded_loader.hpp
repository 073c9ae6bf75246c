#pragma once

#include <istream>
#include <stdexcept>
#include <string>

#include <boost/archive/binary_iarchive_impl.hpp>
#include <boost/archive/detail/register_archive.hpp>
#include <boost/archive/impl/basic_binary_iarchive.ipp>
#include <boost/archive/impl/basic_binary_iprimitive.ipp>
#include <boost/serialization/array_optimization.hpp>

namespace stowage {

/// Reads what a binary_oarchive wrote. Boost's own reader allocates whatever a length says, and takes any
/// byte for a bool. This one throws std::logic_error instead.
class BoundedLoader
    : public boost::archive::binary_iarchive_impl<BoundedLoader, char, std::char_traits<char>> {
 public:
  /// `size` is the archive's, in bytes.
  BoundedLoader(std::istream& in, std::size_t size)
      : binary_iarchive_impl(in, boost::archive::no_codecvt), unclaimed_(size) {
    init(0);
  }

  template <typename Value>
  void load_override(Value& value) {
    binary_iarchive_impl::load_override(value);
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): Boost dispatches statically.
  void load_override(boost::serialization::collection_size_type& count) {
    binary_iarchive_impl::load_override(count);
    claim(count);
  }

  void load_override(std::string& text) {
    std::size_t length = 0;
    load_binary(&length, sizeof length);
    claim(length);
    text.resize(length);
    load_binary(text.data(), length);
  }

  void load_override(bool& flag) {
    unsigned char byte = 0;
    load_binary(&byte, 1);
    if (byte > 1) throw std::domain_error("not a bool");
    flag = byte == 1;
  }

 private:
  /// Every item and character has a byte of its own, so all the lengths together cannot pass the size.
  void claim(std::size_t count) {
    if (count > unclaimed_) throw std::length_error("longer than the archive");
    unclaimed_ -= count;
  }

  std::size_t unclaimed_;
};

}  // namespace stowage

BOOST_SERIALIZATION_USE_ARRAY_OPTIMIZATION(stowage::BoundedLoader)
