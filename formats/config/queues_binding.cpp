#include "formats/config/queues_binding.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/config/queue_tree.hpp"
#include "formats/document/resources_binding.hpp"

namespace stowage {
namespace {

using Kind = JsonValue::Kind;

Binding bind_fraction(double& value) { return bind::number(value, bind::zero_to_one); }

/// In the form that the names in tables and jobs are read in.
Binding bind_composed(Binding (*plain)(std::string&), std::string& name) {
  const Binding binding = plain(name);
  return {[binding, &name](const JsonField& field) {
            binding.read(field);
            name = composed(name);
          },
          binding.write, binding.schema};
}

/// A list, or comma-separated text.
Binding bind_labels(std::vector<std::string>& labels) {
  const Binding list = bind::list(labels, bind::name);
  return {[&labels](const JsonField& field) {
            std::string text;
            for (const JsonField& item : field.is(Kind::list) ? field.items() : std::vector{field})
              text += composed(item.text()) + ",";
            labels = label_list(text);
          },
          list.write, schema::either(list.schema, schema::literal(R"({"type": "string"})"))};
}

/// Reads a map of resources into `fixed`, and anything else by `fraction`.
Binding fraction_or_resources(const Binding& fraction, Resources& fixed) {
  return {[fraction, &fixed](const JsonField& field) {
            if (field.is(Kind::null)) return;
            (field.is(Kind::object) ? bind_resources(fixed) : fraction).read(field);
          },
          fraction.write,
          schema::named("portion", schema::either(bind::schema_of<double>(bind_fraction),
                                                  bind_resources(fixed).schema))};
}

void refuse_repeats(const JsonField& field) {
  const auto is_map = [&field](std::string_view key) {
    const auto member = field.find(key);
    return member && member->is(Kind::object);
  };
  if (field.find("maximum") && field.find("maximum_capacity"))
    field.fail_key("has both maximum and maximum_capacity, which are one setting");
  if (field.find("fixed_capacity") && is_map("capacity"))
    field.fail_key("has resources under both capacity and fixed_capacity");
  if (field.find("fixed_maximum") && (is_map("maximum") || is_map("maximum_capacity")))
    field.fail_key("has resources under both maximum and fixed_maximum");
}

/// An object of the share's keys and `more`. What is null or empty is not written, but for a list of labels.
Binding object_with_share(QueueShare& share, std::vector<bind::Member> more) {
  const Binding maximum = fraction_or_resources(bind_fraction(share.maximum), share.fixed_maximum);
  more.insert(more.begin() + (more.empty() ? 0 : 1),
              {{"capacity",
                fraction_or_resources(bind::optional(share.capacity, bind_fraction), share.fixed_capacity),
                "Its guarantee: a share of its parent's, or resources. Without one, an equal part of what "
                "its siblings leave."},
               {"maximum", maximum, "The most it may use: a share of its parent's maximum, or resources."},
               {"maximum_capacity",
                {maximum.read, [] { return JsonValue{}; }, maximum.schema},
                "Another name for maximum."},
               {"fixed_capacity", bind_resources(share.fixed_capacity),
                "Its guarantee as resources, such as {cpu: 500m, memory: 16Gi}."},
               {"fixed_maximum", bind_resources(share.fixed_maximum),
                "Its maximum as resources, which may stand beside a share."}});
  const Binding object = bind::object(std::move(more));
  return {[object](const JsonField& field) {
            object.read(field);
            refuse_repeats(field);
          },
          [object] {
            JsonValue result = object.write();
            std::erase_if(result.items, [](const JsonValue& item) {
              return item.kind == Kind::null ||
                     (item.kind >= Kind::list && item.items.empty() && item.key != "labels");
            });
            return result;
          },
          schema::with(object.schema,
                       R"({"dependentSchemas": {"maximum": {"properties": {"maximum_capacity": false}}}})")};
}

Binding bind_shares(std::map<std::string, QueueShare>& shares) {
  return {[&shares](const JsonField& field) {
            for (const JsonField& member : field.members()) {
              const auto [share, added] = shares.try_emplace(composed(trimmed(member.key())));
              if (!added) member.fail_key("is given twice");
              if (share->first.empty())
                field.fail_key("has an empty label; the queue's own capacity is of the default partition");
              object_with_share(share->second, {}).read(member);
            }
          },
          [&shares] {
            JsonValue map{Kind::object};
            for (auto& [label, share] : shares)
              map.items.emplace_back(object_with_share(share, {}).write()).key = label;
            return map;
          },
          schema::map_of(
              bind::schema_of<QueueShare>([](QueueShare& share) { return object_with_share(share, {}); }))};
}

Binding bind_siblings(std::vector<Queue>& queues);

Schema queue_name_schema() { return schema::matching("^[^.]+$"); }

Binding queue_object(Queue& queue, bind::Need need) {
  Binding name = bind_composed(bind::name, queue.name);
  name.schema = queue_name_schema();
  return object_with_share(
      queue.share,
      {{"name", name, need, "Has no period, and differs from its siblings'."},
       {"labels", bind::optional(queue.labels, bind_labels),
        "The partitions that it may use beside the default one. \"*\" is all. Without this, its parent's."},
       {"default_label", bind_composed(bind::text, queue.default_label),
        "The partition of work that names none."},
       {"stopped", bind::flag(queue.stopped), "It takes no new job."},
       {"partitions", bind_shares(queue.partitions),
        "Its capacity and maximum by label. \"*\" stands for the labels not listed."},
       {"queues", bind_siblings(queue.queues), "Its children. Only a queue without any takes work."}});
}

Binding bind_queue(Queue& queue) {
  return queue_object(queue, queue.name.empty() ? bind::Need::required : bind::Need::optional);
}

Schema siblings_schema() {
  const Schema queue = schema::named(
      "queue", bind::schema_of<Queue>([](Queue& each) { return queue_object(each, bind::Need::optional); }));
  return schema::named(
      "queues",
      schema::either(schema::list_of(schema::with(queue, R"({"type": "object", "required": ["name"]})")),
                     schema::with(schema::map_of(queue), "propertyNames", queue_name_schema())));
}

/// A list, or a map by name.
Binding bind_siblings(std::vector<Queue>& queues) {
  const Binding list = bind::list(queues, bind_queue);
  return {[&queues, list](const JsonField& field) {
            if (!field.is(Kind::object)) return list.read(field);
            queues.clear();
            for (const JsonField& member : field.members()) {
              const std::string name = composed(trimmed(member.key()));
              bind_queue(queues.emplace_back(Queue{name})).read(member);
              if (queues.back().name != name) member.fail_key("has a name that differs from its key");
            }
          },
          list.write, siblings_schema()};
}

bool starts_at_root(const std::vector<Queue>& queues) {
  return queues.size() == 1 && queues[0].name == "root" && !queues[0].queues.empty();
}

bool is_whole(const QueueShare& share) { return share == QueueShare{} || share == QueueShare{1.0}; }

/// The root's queues, with what they inherit from it.
std::vector<Queue> under_root(Queue root, const JsonField& field) {
  const auto whole = [](const auto& entry) { return is_whole(entry.second); };
  if (!is_whole(root.share) || !std::ranges::all_of(root.partitions, whole))
    field.fail_key("queue root has all of each partition, so its capacity and maximum are 100%");
  const std::vector<std::string> labels = root.labels.value_or(std::vector<std::string>{"*"});
  if (!root.default_label.empty() && !grants_label(labels, root.default_label))
    field.fail_key("queue root has a default label which is not among its labels");
  for (Queue& queue : root.queues) {
    const std::vector<std::string> own = queue.labels.value_or(labels);
    for (const std::string& label : own) {
      if (grants_label(labels, label)) continue;
      field.fail_key(
          fmt::format("queue root.{} has the label \"{:.80}\", which its parent lacks", queue.name, label));
    }
    if (!queue.labels) queue.labels = root.labels;
    if (queue.default_label.empty() && grants_label(own, root.default_label))
      queue.default_label = root.default_label;
    queue.stopped = queue.stopped || root.stopped;
  }
  return std::move(root.queues);
}

}  // namespace

Binding bind_partitions(PartitionSettings& partitions) {
  const Binding labels = bind_labels(partitions.non_exclusive);
  const auto read_labels = [&partitions, labels](const JsonField& field) {
    if (!field.is(Kind::null)) labels.read(field);
    if (grants_label(partitions.non_exclusive, "*")) field.fail_key("takes no \"*\"; name each partition");
  };
  return bind::object({{"node_label", bind_composed(bind::text, partitions.node_label),
                        "The node label whose value is the node's partition."},
                       {"default", bind_composed(bind::text, partitions.default_value),
                        "A value of that label which means the default partition."},
                       {"non_exclusive",
                        {read_labels, labels.write, labels.schema},
                        "The partitions that lend idle room to unlabelled work."}});
}

Binding bind_queues(std::vector<Queue>& queues) {
  return {[&queues](const JsonField& field) {
            bind_siblings(queues).read(field);
            if (starts_at_root(queues)) queues = under_root(std::move(queues[0]), field);
            if (const std::string problem = queue_tree_problem(queues); !problem.empty())
              field.fail_key(problem);
          },
          [&queues] {
            if (!starts_at_root(queues)) return bind_siblings(queues).write();
            // On its own, root.root would be read back as the root.
            std::vector<Queue> root{{.name = "root", .queues = queues}};
            return bind_siblings(root).write();
          },
          siblings_schema()};
}

}  // namespace stowage
