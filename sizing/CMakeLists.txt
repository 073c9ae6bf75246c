stowage_library(sizing
  SOURCES
    advice.cpp
    bill.cpp
    container_rules.cpp
    evidence.cpp
    node_room.cpp
    patches.cpp
    pod_rules.cpp
    savings.cpp
  USES models formats)
