#include "service/client/job_body.hpp"

#include <gmock/gmock.h>

#include "cluster/input_error.hpp"
#include "formats/jobs/job_reader.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

std::vector<Job> jobs_in(const std::string& name, std::string_view text) {
  const Scratch folder;
  std::vector<std::string> warnings;
  return read_jobs(folder.write(name, text), warnings);
}

TEST(JobBody, ReadsBackAsTheSameJob) {
  std::vector<Job> jobs = jobs_in("jobs.yaml", R"(
- {name: plain, image: app}
- name: full
  namespace: shop
  replicas: 3
  resources: {cpu: 1500m, memory: 1000001B, nvidia.com/gpu: 1, "'example.com/FPGA'": 2}
  queue: research
  label: arm
  one_per_node: true
  priority: -4
  selector: "disk=ssd,zone in (a,b),tier!=db,pool notin (x,y),gpu,!spot,age>3,age<9,blank="
  tolerations: ["dedicated=ml:NoSchedule", "*", "a:NoExecute", "b=:PreferNoSchedule"]
  image: app:1.10
  command: [echo, "$HOME \"é\"", ""]
  merge: true
  artifacts: [a b, c]
  outputs: d
  clusters: east, west
  regions: [eu]
  cluster_selector: {tier: gold}
  weights: east=0.1,west=2
  group: all
  spread_by: zone
  max_skew: 2
- {name: gang, image: app, gang: true, replicas: 0}
)");
  jobs.push_back(jobs_in("jobs.csv", "name,cpu,memory_gib,image,command\nrow,0.5,2,app,sleep 1\n").at(0));
  jobs.push_back(jobs_in("pod.yaml",
                         "{apiVersion: v1, kind: Pod, metadata: {name: p}, "
                         "spec: {containers: [{name: c, image: app}]}}")
                     .at(0));
  for (const Job& job : jobs) {
    std::vector<std::string> warnings;
    EXPECT_TRUE(parse_jobs(job_body(job, "jobs"), "body", warnings) == std::vector{job}) << job.name;
  }
  EXPECT_EQ(job_body(jobs[0], "jobs"), R"({"image":"app","name":"plain"})");
  EXPECT_EQ(job_identity(jobs[1]), "listed/shop/full");
  EXPECT_EQ(job_identity(jobs.back()), "Pod/default/p");
}

TEST(JobBody, RefusesWhatWouldBeMisread) {
  const Job job = jobs_in("jobs.yaml", R"({name: odd, image: app, selector: {disk: "ssd,fast"}})").at(0);
  EXPECT_THROW(job_body(job, "jobs"), InputError);
}

}  // namespace
}  // namespace stowage::testing
