#include "planner/bounds/whole_nodes.hpp"

#include <algorithm>
#include <map>

namespace stowage {
namespace {

/// A gap of this share is not worth closing.
constexpr double close_enough = 0.001;

constexpr std::size_t most_solves = 400;
constexpr std::size_t most_entries_solved = 600'000;

/// How many nodes of each kind a branch of the search may keep.
struct Branch {
  std::vector<int> least;
  std::vector<int> most;
};

/// Branch and bound on how many nodes of each group and price are kept. It always splits the cheapest open
/// branch, whose price is therefore a bound whenever it stops.
class Brancher {
 public:
  Brancher(const Relaxation& relaxation, const Relaxation::Program& program, const Effort& limit)
      : relaxation_(relaxation),
        simplex_(program.lines, for_simplex(limit)),
        first_row_(program.first_kind_row),
        solves_left_(std::min(most_solves, most_entries_solved / (program.lines.entry_count() + 1))) {}

  double raise(double bound, Branch all, double known) {
    open_.emplace(bound, std::move(all));
    for (; !open_.empty() && solves_left_ > 0; --solves_left_) {
      auto [price, branch] = std::pair<double, Branch>(*open_.begin());
      if (price >= known * (1 - close_enough)) break;
      const Simplex::Result result = solve(branch);
      if (result == Simplex::Result::cut_short) break;
      open_.erase(open_.begin());
      if (result == Simplex::Result::infeasible) continue;
      price = std::max(price, simplex_.cost());
      const int kind = relaxation_.most_fractional(simplex_, first_row_);
      if (kind < 0) {
        known = std::min(known, price);
        continue;
      }
      const auto below = static_cast<int>(simplex_.row(first_row_ + kind));
      open_.emplace(price, branch)->second.most[kind] = below;
      open_.emplace(price, std::move(branch))->second.least[kind] = below + 1;
    }
    return open_.empty() ? known : std::min(known, open_.begin()->first);
  }

 private:
  Simplex::Result solve(const Branch& branch) {
    for (int kind = 0; kind < std::ssize(branch.most); ++kind)
      simplex_.set_row(first_row_ + kind, branch.least[kind], branch.most[kind]);
    return simplex_.solve();
  }

  const Relaxation& relaxation_;
  Simplex simplex_;
  int first_row_;
  std::size_t solves_left_;
  std::multimap<double, Branch> open_;  ///< By a bound on their price.
};

}  // namespace

double whole_node_bound(const Relaxation& relaxation, double known, const Effort& limit) {
  if (relaxation.price_bound() >= known * (1 - close_enough)) return relaxation.price_bound();
  Relaxation::Terms terms = relaxation.at_prices();
  terms.counts_kinds = true;
  Branch all{std::vector<int>(relaxation.kinds().size())};
  for (const Relaxation::Kind& kind : relaxation.kinds()) all.most.push_back(kind.most);
  return Brancher(relaxation, relaxation.program_for(terms), limit)
      .raise(relaxation.price_bound(), std::move(all), known);
}

}  // namespace stowage
