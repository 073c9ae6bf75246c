#pragma once

#include "cluster/members.hpp"
#include "cluster/settings.hpp"

namespace stowage {

template <typename Value>
inline constexpr auto members_of<PerResource<Value>> =
    list_members(&PerResource<Value>::cpu, &PerResource<Value>::memory, &PerResource<Value>::storage,
                 &PerResource<Value>::gpu);

template <>
inline constexpr auto members_of<Objectives> = list_members(&Objectives::values);

template <>
inline constexpr auto members_of<Allowances> =
    list_members(&Allowances::holds, &Allowances::cleanup, &Allowances::start_first);

template <>
inline constexpr auto members_of<Limits> =
    list_members(&Limits::ceiling, &Limits::overcommit, &Limits::floor, &Limits::reserve,
                 &Limits::terminating_share, &Limits::slow_start_seconds, &Limits::stuck_after_seconds);

template <>
inline constexpr auto members_of<HotSpot> = list_members(&HotSpot::knee, &HotSpot::a, &HotSpot::b);

template <>
inline constexpr auto members_of<LossRates> = list_members(
    &LossRates::fixed, &LossRates::per_memory_gib, &LossRates::per_storage_gib,
    &LossRates::per_start_up_second, &LossRates::cross_zone_factor, &LossRates::start_first_factor);

template <>
inline constexpr auto members_of<HealthModel::Term> =
    list_members(&HealthModel::Term::signal, &HealthModel::Term::weight, &HealthModel::Term::log1p,
                 &HealthModel::Term::typical);

template <>
inline constexpr auto members_of<HealthModel> = list_members(&HealthModel::intercept, &HealthModel::terms);

template <>
inline constexpr auto members_of<HealthSettings> = list_members(
    &HealthSettings::model, &HealthSettings::warning_below, &HealthSettings::fatal_below,
    &HealthSettings::cluster_fatal_share, &HealthSettings::severities, &HealthSettings::ignored_alerts);

template <>
inline constexpr auto members_of<SearchSettings> =
    list_members(&SearchSettings::seed, &SearchSettings::evaluations, &SearchSettings::effort,
                 &SearchSettings::front_size, &SearchSettings::focus);

template <>
inline constexpr auto members_of<ForecastSettings> =
    list_members(&ForecastSettings::periods, &ForecastSettings::period_seconds, &ForecastSettings::quantile,
                 &ForecastSettings::from_usage);

template <>
inline constexpr auto members_of<PartitionSettings> = list_members(
    &PartitionSettings::node_label, &PartitionSettings::default_value, &PartitionSettings::non_exclusive);

template <>
inline constexpr auto members_of<QueueShare> = list_members(
    &QueueShare::capacity, &QueueShare::maximum, &QueueShare::fixed_capacity, &QueueShare::fixed_maximum);

template <>
inline constexpr auto members_of<Queue> =
    list_members(&Queue::name, &Queue::labels, &Queue::default_label, &Queue::stopped, &Queue::share,
                 &Queue::partitions, &Queue::queues);

template <>
inline constexpr auto members_of<Growth> = list_members(&Growth::share, &Growth::autoscalers);

template <>
inline constexpr auto members_of<PodScope> =
    list_members(&PodScope::namespaces, &PodScope::selector, &PodScope::pools, &PodScope::volumes);

template <>
inline constexpr auto members_of<Lift> = list_members(&Lift::pods, &Lift::holds, &Lift::start_first);

template <>
inline constexpr auto members_of<LeastNodes> =
    list_members(&LeastNodes::pool, &LeastNodes::zone, &LeastNodes::nodes);

template <>
inline constexpr auto members_of<WaveLimits> = list_members(&WaveLimits::moves, &WaveLimits::moves_per_node);

template <>
inline constexpr auto members_of<ChoiceLimit> = list_members(&ChoiceLimit::kind, &ChoiceLimit::amount);

template <>
inline constexpr auto members_of<ChoiceLimits> =
    list_members(&ChoiceLimits::objectives, &ChoiceLimits::moves);

template <>
inline constexpr auto members_of<SteadyRates> = list_members(
    &SteadyRates::move, &SteadyRates::loss, &SteadyRates::occupancy, &SteadyRates::health,
    &SteadyRates::quality, &SteadyRates::residual, &SteadyRates::utilization, &SteadyRates::margin);

template <>
inline constexpr auto members_of<ChoiceSettings> =
    list_members(&ChoiceSettings::strategy, &ChoiceSettings::limits, &ChoiceSettings::steady);

template <>
inline constexpr auto members_of<PoolLimits> =
    list_members(&PoolLimits::pool, &PoolLimits::types, &PoolLimits::exclude_types, &PoolLimits::zones,
                 &PoolLimits::architectures, &PoolLimits::max_nodes, &PoolLimits::max_new_nodes);

template <>
inline constexpr auto members_of<PaidNodes> = list_members(
    &PaidNodes::pool, &PaidNodes::instance_type, &PaidNodes::zone, &PaidNodes::selector, &PaidNodes::nodes);

template <>
inline constexpr auto members_of<ProvisionSettings> =
    list_members(&ProvisionSettings::pools, &ProvisionSettings::spot_share, &ProvisionSettings::spot_risk,
                 &ProvisionSettings::discount, &ProvisionSettings::paid,
                 &ProvisionSettings::node_start_seconds, &ProvisionSettings::wave_seconds);

template <>
inline constexpr auto members_of<AssumedSize> = list_members(&AssumedSize::workload, &AssumedSize::requests);

template <>
inline constexpr auto members_of<Settings> = list_members(
    &Settings::allow, &Settings::limits, &Settings::prices, &Settings::occupancy, &Settings::utilization,
    &Settings::loss, &Settings::health, &Settings::resolution, &Settings::strategies, &Settings::search,
    &Settings::price_per_node, &Settings::forecast, &Settings::partitions, &Settings::queues,
    &Settings::own_queue_label, &Settings::controllers, &Settings::schedulers, &Settings::survive,
    &Settings::growth, &Settings::hold, &Settings::lift, &Settings::least_nodes, &Settings::waves,
    &Settings::live_migration, &Settings::choose, &Settings::provision, &Settings::what_if);

}  // namespace stowage
