#include "base/pipeline.hpp"

#include <oneapi/tbb/parallel_pipeline.h>

#include "base/parallel.hpp"

namespace stowage {

void run_pipeline(const Pipeline& pipeline) {
#ifdef STOWAGE_THREAD_SANITIZER
  // As in for_each_in_parallel, plain threads stand in.
  for (bool more = true; more;) {
    std::size_t filled = 0;
    while (more && filled < pipeline.slots) more = pipeline.produce(filled++);
    for_each_in_parallel(filled, pipeline.transform);
    for (std::size_t slot = 0; slot < filled; ++slot) pipeline.consume(slot);
  }
#else
  std::size_t made = 0;
  bool more = true;
  // Pieces end in order, and no more than `slots` are under way, so the next slot in turn is free.
  const auto produce = [&](tbb::flow_control& flow) {
    const std::size_t slot = made++ % pipeline.slots;
    if (more) {
      more = pipeline.produce(slot);
    } else {
      flow.stop();
    }
    return slot;
  };
  const auto transform = [&](std::size_t slot) {
    pipeline.transform(slot);
    return slot;
  };
  tbb::parallel_pipeline(
      pipeline.slots,
      tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, produce) &
          tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, transform) &
          tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, pipeline.consume));
#endif
}

}  // namespace stowage
