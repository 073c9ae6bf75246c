# yaml-language-server: $schema=../docs/schemas/config.schema.json
# The production profile, with guard rails of one's own. docs/configuration.md describes each key.
profile: production

# In place of the profile's list, so that an emptyDir holds its pod unless `lift` names it.
allow: [start-first]

hold:
  - namespaces: [payments]
  - selector: app=search,tier in (index,primary)

lift:
  - volumes: [tmp, cache]
    allow: [empty-dir]

least_nodes:
  - {zone: "*", nodes: 2}

growth: 10%
waves: {moves: 5, moves_per_node: 2}
