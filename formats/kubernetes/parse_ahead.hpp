#pragma once

#include "formats/input/source.hpp"
#include "formats/kubernetes/inventory.hpp"
#include "formats/kubernetes/json_splitter.hpp"

namespace stowage {

/// A piece of a dump that is one sound object of a kind that is read.
struct PlainObject {
  ParsedObject parsed;
  bool states_kind = false;  ///< Otherwise the kind is the one that its fields give away.
  bool is_item = false;      ///< Otherwise it is a whole document.
};

class ObjectHandler : public JsonSplitter::Handler {
 public:
  /// Offers a piece that has been parsed already. If that is declined, the piece follows as text.
  virtual bool take(PlainObject& object) = 0;
};

/// Splits all of a JSON source, and parses its plain objects on all threads. The handler gets the pieces one
/// at a time and in order. One that is faulty or unusual comes as text, so the first error and its position
/// are the same on any number of threads.
void parse_ahead(Source& source, ObjectHandler& handler, Depth depth = Depth::pods);

}  // namespace stowage
