target_sources(stowage_live
  PRIVATE
    cluster_api.cpp
    commands.cpp
    karpenter.cpp
    machine_deployment.cpp
    newcomers.cpp
    provider.cpp)
