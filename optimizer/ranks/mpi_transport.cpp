// The one file that calls MPI.
#include <deque>
#include <limits>
#include <stdexcept>
#include <utility>

#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "optimizer/ranks/transport.hpp"

namespace stowage {
namespace {

namespace mpi = boost::mpi;

class MpiTransport final : public Transport {
 public:
  int size() const { return world_.size(); }

  void send(int rank, Topic subject, std::string_view body) override {
    if (std::cmp_greater(body.size(), std::numeric_limits<int>::max()))
      throw std::length_error("a message between ranks is over 2 GiB");
    mpi::request sending =
        world_.isend(rank, static_cast<int>(subject), body.data(), static_cast<int>(body.size()));
    for (Naps naps; !sending.test(); naps.take()) collect();
  }

  std::optional<Message> poll() override {
    collect();
    if (inbox_.empty()) return std::nullopt;
    Message message = std::move(inbox_.front());
    inbox_.pop_front();
    return message;
  }

  std::string host() const override { return mpi::environment::processor_name(); }

 private:
  void collect() {
    // Open MPI looks at the network only after a probe has missed, so a second one may hit.
    auto found = world_.iprobe();
    if (!found) found = world_.iprobe();
    if (!found) return;
    const int length = *found->count<char>();
    Message message{found->source(), static_cast<Topic>(found->tag()), std::string(length, '\0')};
    mpi::request receiving = world_.irecv(found->source(), found->tag(), message.body.data(), length);
    for (Naps naps; !receiving.test();) naps.take();
    inbox_.push_back(std::move(message));
  }

  // An exception must not abort the job: the ranks part in order, and rank 0 then prints it.
  mpi::environment environment_{mpi::threading::funneled, /*abort_on_exception=*/false};
  mpi::communicator world_;
  std::deque<Message> inbox_;
};

InputError unconnected(const Launch& launch) {
  return InputError(
      fmt::format("started as {} tasks that MPI cannot connect; use `srun --mpi=pmix` or mpirun, or unset "
                  "SLURM_STEP_NUM_TASKS to run each alone",
                  launch.size));
}

}  // namespace

std::unique_ptr<Transport> open_transport(const Launch& launch) {
  if (!launch.can_connect) throw unconnected(launch);
  auto transport = std::make_unique<MpiTransport>();
  // With a launcher that it does not understand, MPI makes each process a world of its own.
  if (transport->size() != launch.size) throw unconnected(launch);
  return transport;
}

}  // namespace stowage
