#pragma once

#include <random>

#include "benchmarks/simulated_week/world.hpp"

namespace stowage::week {

/// What a company does to its cluster, from midnight on a Monday. A seed gives the same changes whoever tends
/// the cluster, but for which node is lost. docs/benchmarks.md gives the rates.
class Churn {
 public:
  /// The world must outlive it. Its Deployments are taken to be at their daily peak.
  Churn(World& world, unsigned seed);

  /// Makes this minute's changes.
  void step();

 private:
  struct Deployment {
    Pod model;
    int peak = 0;
    double trough = 1;  ///< As a share of the peak. 1 for one with no daily cycle.
    double peak_hour = 0;
    int wanted = 0;
  };

  double between(double least, double most);
  bool happens(double times_a_day);
  void follow_the_day(Deployment& deployment);
  void roll_out(Deployment& deployment);
  void reconcile(const std::string& family, const Deployment& deployment);
  void start_job();
  void lose_a_node();

  World& world_;
  std::mt19937 dice_;
  std::map<std::string, Deployment> deployments_;
  std::map<std::string, int> job_ends_;  ///< By workload.
  Amount one_pod_ = 0;
};

}  // namespace stowage::week
