#include "models/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "cluster/traits.hpp"

namespace stowage {
namespace {

constexpr std::string_view volumes_of = "volumes of ";

/// Leaves room in 32 bits for the search to overfill a node many times over.
constexpr double largest_in_units = 1 << 27;

Amount scaled(Amount amount, double factor) {
  if (factor == 1) return amount;
  // The nudge keeps 70% of 10,000 from falling to 6,999.
  const double product = std::floor(static_cast<double>(amount) * factor * (1 + 1e-15));
  return static_cast<Amount>(std::min(product, static_cast<double>(Sizes::unlimited)));
}

Resources demand_of(const Snapshot& snapshot, const Pod& pod) {
  Resources demand = pod.requests;
  for (const std::string& claim : pod.claims) {
    const auto volume = snapshot.volumes.find(claim);
    if (volume == snapshot.volumes.end() || volume->second.driver.empty()) continue;
    demand[std::string(volumes_of) + volume->second.driver] += 1000;
  }
  return demand;
}

Amount supply_of(const Node& node, const std::string& column) {
  if (!column.starts_with(volumes_of)) return amount_of(node.allocatable, column);
  const auto cap = node.volume_limits.find(column.substr(volumes_of.size()));
  return cap == node.volume_limits.end() ? Sizes::unlimited : Amount{cap->second} * 1000;
}

const std::vector<Amount>* background_of(const Snapshot& snapshot, const Node& node,
                                         const std::string& resource) {
  const auto curves = snapshot.forecast.nodes.find(is_absent(node) ? node.like : node.name);
  if (curves == snapshot.forecast.nodes.end()) return nullptr;
  const auto curve = curves->second.find(resource);
  return curve == curves->second.end() ? nullptr : &curve->second;
}

/// The smallest unit, of the common divisor times a power of two, in which every node's load fits.
Amount unit_for(const Snapshot& snapshot, const std::string& resource, double ceiling) {
  Amount divisor = 0;
  const auto peak_of = [&](const std::vector<Amount>* curve, Amount otherwise) {
    const std::span<const Amount> amounts =
        curve != nullptr ? std::span(*curve) : std::span<const Amount>(&otherwise, 1);
    for (const Amount amount : amounts) {
      if (divisor != 1 && (divisor == 0 || amount % divisor != 0)) divisor = std::gcd(divisor, amount);
    }
    return static_cast<double>(std::ranges::max(amounts));
  };
  double largest = 0;
  std::vector<double> on_node;
  for (const Node& node : snapshot.nodes) {
    on_node.push_back(peak_of(background_of(snapshot, node, resource), 0));
    largest = std::max(
        {largest, on_node.back(), static_cast<double>(amount_of(node.allocatable, resource)) * ceiling});
  }
  for (const Pod& pod : snapshot.pods) {
    const double peak = peak_of(snapshot.forecast.curve(pod, resource), amount_of(pod.requests, resource));
    const auto node = snapshot.find_node(pod.node);
    largest = std::max(largest, node ? on_node[*node] += peak : peak);
  }
  Amount unit = std::max<Amount>(divisor, 1);
  while (largest / static_cast<double>(unit) > largest_in_units) unit *= 2;
  return unit;
}

/// Writes a curve, or `flat` in every period when there is none, and returns its mean in units.
double write_curve(Block* blocks, int periods, Amount unit, const std::vector<Amount>* curve, Amount flat) {
  double sum = 0;
  for (int period = 0; period < periods; ++period) {
    const Amount units = ((curve != nullptr ? curve->at(period) : flat) + unit - 1) / unit;
    blocks[period / Block::width].periods[period % Block::width] = static_cast<std::int32_t>(units);
    sum += static_cast<double>(units);
  }
  return sum / periods;
}

/// The mean, over pods, of the values of their classes that are not zero.
template <typename Value>
double typical_of(std::span<const PodClass> classes, Value value_of) {
  double sum = 0;
  double pods = 0;
  for (ClassId kind = 0; kind < std::ssize(classes); ++kind) {
    const auto value = static_cast<double>(value_of(kind));
    sum += value * classes[kind].pods;
    pods += value > 0 ? classes[kind].pods : 0;
  }
  return pods > 0 ? sum / pods : 1;
}

}  // namespace

Sizes::Sizes(const Snapshot& snapshot, const Limits& limits, std::span<const PodClass> classes)
    : checks_unrequested_(!traits_of(snapshot).checks_only_requested),
      nothing_(static_cast<ClassId>(classes.size())) {
  choose_columns(snapshot, classes);
  fill_requests(snapshot, classes);
  fill_limits(snapshot, limits);
  load_.resize(offset(nothing_ + 1, 0));
  background_.resize(offset(static_cast<int>(snapshot.nodes.size()), 0));
  mean_background_.resize(allocatable_.size());
  ceiling_.resize(snapshot.nodes.size() * curve_count_);
  for (int curve = 0; curve < curve_count_; ++curve) fill_curve(snapshot, limits, classes, curve);
}

void Sizes::choose_columns(const Snapshot& snapshot, std::span<const PodClass> classes) {
  const Forecast& forecast = snapshot.forecast;
  std::set<std::string> forecast_for;
  for (const auto* owners : {&forecast.workloads, &forecast.pods, &forecast.nodes}) {
    for (const auto& [owner, curves] : *owners) {
      for (const auto& [resource, curve] : curves) forecast_for.insert(resource);
    }
  }
  std::set<std::string> names = forecast_for;
  for (const PodClass& kind : classes) {
    for (const auto& [resource, amount] : demand_of(snapshot, *kind.example)) {
      if (amount > 0) names.insert(resource);
    }
  }
  for (const std::string& name : names) {
    const auto boundless = [&](const Node& node) { return supply_of(node, name) == unlimited; };
    if (name.starts_with(volumes_of) && std::ranges::all_of(snapshot.nodes, boundless)) continue;
    const bool has_curve = forecast_for.contains(name);
    if (has_curve) curves_.push_back({width_});
    columns_.push_back({name, name.starts_with(volumes_of) ? ResourceKind::other : kind_of(name),
                        has_curve ? curve_count_++ : -1});
    ++width_;
  }
  periods_ = curves_.empty() ? 1 : forecast.periods;
  blocks_ = (periods_ + Block::width - 1) / Block::width;
}

void Sizes::fill_requests(const Snapshot& snapshot, std::span<const PodClass> classes) {
  std::vector<double> total(width_);
  for (const PodClass& kind : classes) {
    const std::size_t row = request_.size();
    request_.resize(row + width_);
    for (const auto& [resource, amount] : demand_of(snapshot, *kind.example)) {
      const auto column = std::ranges::lower_bound(columns_, resource, {}, &Column::name) - columns_.begin();
      if (column == width_ || columns_[column].name != resource) continue;
      request_[row + column] = amount;
      total[column] += static_cast<double>(amount) * kind.pods;
      if (total[column] >= static_cast<double>(unlimited) / 2) {
        throw InputError({"", kind.example->name, columns_[column].name},
                         "the pods' total is too large to count");
      }
    }
  }
  request_.resize(request_.size() + width_);
  mean_load_.assign(request_.begin(), request_.end());
  for (int column = 0; column < width_; ++column) {
    columns_[column].typical = typical_of(classes, [&](ClassId kind) { return request(kind)[column]; });
  }
}

void Sizes::fill_limits(const Snapshot& snapshot, const Limits& limits) {
  const bool may_overcommit = traits_of(snapshot).overcommits;
  for (const Node& node : snapshot.nodes) {
    for (const Column& column : columns_) {
      double factor = may_overcommit ? limits.overcommit.of(column.kind, 1) : 1;
      // Without a curve the load is the request, so the ceiling bears on requests.
      if (column.curve < 0) factor = std::min(factor, limits.ceiling.of(column.kind, 1));
      allocatable_.push_back(supply_of(node, column.name));
      limit_.push_back(scaled(allocatable_.back(), factor));
    }
  }
}

void Sizes::fill_curve(const Snapshot& snapshot, const Limits& limits, std::span<const PodClass> classes,
                       int curve) {
  const int column = curves_[curve].column;
  const std::string& resource = columns_[column].name;
  const double share = limits.ceiling.of(columns_[column].kind, 1);
  const Amount unit = curves_[curve].unit = unit_for(snapshot, resource, share);
  for (ClassId kind = 0; kind < nothing_; ++kind) {
    const auto* amounts = snapshot.forecast.curve(*classes[kind].example, resource);
    const double mean =
        write_curve(&load_[offset(kind, curve)], periods_, unit, amounts, request(kind)[column]);
    mean_load_[kind * width_ + column] = mean * static_cast<double>(unit);
  }
  curves_[curve].typical =
      typical_of(classes, [&](ClassId kind) { return mean_load(kind, column) / static_cast<double>(unit); });
  for (NodeId node = 0; node < std::ssize(snapshot.nodes); ++node) {
    const double mean = write_curve(&background_[offset(node, curve)], periods_, unit,
                                    background_of(snapshot, snapshot.nodes[node], resource), 0);
    mean_background_[node * width_ + column] = mean * static_cast<double>(unit);
    ceiling_[node * curve_count_ + curve] =
        static_cast<std::int32_t>(scaled(allocatable(node)[column], share) / unit);
  }
}

}  // namespace stowage
