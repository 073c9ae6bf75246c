find_package(CLI11 REQUIRED)

stowage_library(json SOURCES text/json.cpp USES formats)
stowage_library(wording SOURCES text/money.cpp text/wording.cpp USES json)
add_subdirectory(page)

add_executable(stowage
  cli/arguments.cpp
  cli/command_line.cpp
  cli/interruption.cpp
  cli/output_guard.cpp
  commands/agent.cpp
  commands/apply.cpp
  commands/backtest.cpp
  commands/choose.cpp
  commands/clusters.cpp
  commands/dispatch.cpp
  commands/drain.cpp
  commands/explain.cpp
  commands/fit_health.cpp
  commands/forecast.cpp
  commands/inspect.cpp
  commands/operate.cpp
  commands/optimize.cpp
  commands/place.cpp
  commands/plans.cpp
  commands/queues.cpp
  commands/rebalance.cpp
  commands/recover.cpp
  commands/report.cpp
  commands/rightsize.cpp
  commands/serve.cpp
  commands/snapshot.cpp
  commands/status.cpp
  commands/submit.cpp
  commands/verify.cpp
  main.cpp
  options/apply_options.cpp
  options/choice_options.cpp
  options/cluster_options.cpp
  options/fleet_options.cpp
  options/inputs.cpp
  options/loop_options.cpp
  options/measuring_options.cpp
  options/node_files.cpp
  options/pacing_options.cpp
  options/search_options.cpp
  options/server_options.cpp
  options/service_options.cpp
  options/sizing_options.cpp
  reports/apply_report.cpp
  reports/availability.cpp
  reports/bill_report.cpp
  reports/blockers.cpp
  reports/choice_report.cpp
  reports/dispatch_report.cpp
  reports/drain_report.cpp
  reports/explanation.cpp
  reports/fleet_report.cpp
  reports/forecast_report.cpp
  reports/health_fit.cpp
  reports/inspection_json.cpp
  reports/inspection_text.cpp
  reports/plan_lines.cpp
  reports/purchase.cpp
  reports/round_report.cpp
  reports/run_json.cpp
  reports/run_report.cpp
  reports/service_report.cpp
  reports/sizing_report.cpp
  reports/sizing_rows.cpp
  reports/stuck_pod.cpp
  shell/completion.cpp
  shell/man_page.cpp
  text/console.cpp
  text/markdown.cpp
  text/page.cpp
  text/progress.cpp
  text/shell_line.cpp
  workflows/chosen_plan.cpp
  workflows/dispatch_batch.cpp
  workflows/follow_job.cpp
  workflows/profile_advice.cpp
  workflows/run_input.cpp
  workflows/run_summary.cpp
  workflows/scheduling_run.cpp
  workflows/served_runs.cpp)
target_link_libraries(stowage PRIVATE stowage::agent stowage::console stowage::formats stowage::json stowage::live
                      stowage::operate stowage::optimizer stowage::page stowage::ranks stowage::scheduler
                      stowage::service stowage::sizing stowage::wording CLI11::CLI11 fmt::fmt)
set_target_properties(stowage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
stowage_compile_options(stowage)
add_custom_command(TARGET stowage POST_BUILD COMMAND stowage __manual > ${PROJECT_BINARY_DIR}/stowage.1
                   BYPRODUCTS ${PROJECT_BINARY_DIR}/stowage.1)

set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS STOWAGE_VERSION="${PROJECT_VERSION}")
# It runs once, and takes three times as long to compile with optimization.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
