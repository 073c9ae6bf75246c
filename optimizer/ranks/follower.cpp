#include "optimizer/ranks/follower.hpp"

#include <new>

#include <fmt/format.h>

#include "cluster/fingerprint.hpp"
#include "cluster/input_error.hpp"
#include "models/parallel.hpp"
#include "optimizer/ranks/crew.hpp"
#include "optimizer/ranks/post.hpp"
#include "optimizer/workers.hpp"

namespace stowage {
namespace {

constexpr int leader = 0;

void do_orders(Post& post, const Planner& planner) {
  Crew crew(planner);
  post.send(leader, Topic::ready, {});
  for (Naps naps;;) {
    if (const auto answer = crew.take()) {
      post.send(leader, Topic::answer, pack(*answer));
    } else if (const auto letter = post.poll()) {
      if (letter->subject == Topic::end) return;
      if (letter->subject == Topic::stop) crew.stop();
      if (letter->subject == Topic::order) crew.start(unpack<Order>(letter->body));
    } else {
      naps.take();
      continue;
    }
    naps = {};
  }
}

/// Returns at the leader's `end`.
void serve(Post& post, const RankInput& input) {
  post.send(leader, Topic::hello,
            pack(Hello{post.host(), fingerprint_of(input.snapshot), fingerprint_of(input.settings),
                       usable_threads(input.threads)}));
  const Model model(input.snapshot, input.settings, input.extensions);
  const Letter first = post.wait();
  if (first.subject == Topic::begin) do_orders(post, Planner(model, unpack<PlanSteps>(first.body)));
}

void give_up(Post& post, int rank, std::string_view reason) {
  post.send(leader, Topic::failure, fmt::format("rank {} on {}: {}", rank, post.host(), reason));
  while (post.wait().subject != Topic::end) continue;
}

}  // namespace

void follow(const Launch& launch, const std::function<RankInput()>& read) {
  std::unique_ptr<Post> post;
  try {
    post = open_post(launch);
  } catch (const InputError&) {
    return;  // The leader meets the same error.
  }
  try {
    serve(*post, read());
  } catch (const InputError& error) {
    give_up(*post, launch.rank, error.what());
  } catch (const std::bad_alloc&) {
    give_up(*post, launch.rank, "out of memory");
  } catch (const std::exception& error) {
    give_up(*post, launch.rank, std::string("internal error: ") + error.what());
  }
  post->send(leader, Topic::end, {});
}

}  // namespace stowage
