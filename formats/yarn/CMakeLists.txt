target_sources(stowage_formats
  PRIVATE
    capacity.cpp
    document.cpp
    nodes_reply.cpp
    properties.cpp
    queue_properties.cpp
    resources.cpp
    scheduler_reply.cpp
    unmodelled.cpp
    xml.cpp
    yarn_config.cpp
    yarn_inputs.cpp)
target_link_libraries(stowage_formats PRIVATE pugixml::pugixml)
