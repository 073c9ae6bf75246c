%YAML 1.1
---
base: &base {a: 1, b: [true, ~, -2.5e3, .inf, 0x1f, "x\u00e9"]}
copy:
  <<: [*base, {c: !!str 010}]
  text: |
    two
    lines
  ? key
  : &name >-
    folded
  *name : 'quoted'
...
---
- last
