#include "optimizer/ranks/follower.hpp"

#include <new>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "optimizer/ranks/task_pool.hpp"
#include "optimizer/ranks/transport.hpp"
#include "optimizer/workers.hpp"

namespace stowage {
namespace {

constexpr int leader = 0;

/// Returns the message that ends this planner's work.
Message do_orders(Transport& transport, const Planner& planner, bool is_first) {
  TaskPool task_pool(planner);
  // Orders for a later planner simply wait until it is made.
  if (is_first) transport.send(leader, Topic::ready, {});
  for (Naps naps;;) {
    if (const auto answer = task_pool.take()) {
      transport.send(leader, Topic::answer, pack(*answer));
    } else if (const auto message = transport.poll()) {
      if (message->subject == Topic::end || message->subject == Topic::begin) return *message;
      if (message->subject == Topic::stop) task_pool.stop();
      if (message->subject == Topic::order) task_pool.start(unpack<Order>(message->body));
    } else {
      naps.take();
      continue;
    }
    naps = {};
  }
}

/// Returns at the leader's `end`.
void serve(Transport& transport, const RankInput& input) {
  transport.send(leader, Topic::hello,
                 pack(Hello{transport.host(), fingerprint_of(input.snapshot), fingerprint_of(input.settings),
                            usable_threads(input.threads)}));
  const Model model(input.snapshot, input.settings, input.extensions);
  Message next = transport.wait();
  for (bool is_first = true; next.subject == Topic::begin; is_first = false) {
    const auto [start, shortlist] = unpack<Beginning>(next.body);
    if (shortlist.empty()) {
      next = do_orders(transport, Planner(model, start), is_first);
      continue;
    }
    const Snapshot wider = with_absent_nodes(input.snapshot, shortlist);
    const Model with_offers(wider, input.settings, input.extensions);
    next = do_orders(transport, Planner(with_offers, start), is_first);
  }
}

void give_up(Transport& transport, int rank, std::string_view reason) {
  transport.send(leader, Topic::failure, fmt::format("rank {} on {}: {}", rank, transport.host(), reason));
  while (transport.wait().subject != Topic::end) continue;
}

}  // namespace

void follow(const Launch& launch, const std::function<RankInput()>& read) {
  std::unique_ptr<Transport> transport;
  try {
    transport = open_transport(launch);
  } catch (const InputError&) {
    return;  // The leader meets the same error.
  }
  try {
    serve(*transport, read());
  } catch (const InputError& error) {
    give_up(*transport, launch.rank, error.what());
  } catch (const std::bad_alloc&) {
    give_up(*transport, launch.rank, "out of memory");
  } catch (const std::exception& error) {
    give_up(*transport, launch.rank, std::string("internal error: ") + error.what());
  }
  transport->send(leader, Topic::end, {});
}

}  // namespace stowage
