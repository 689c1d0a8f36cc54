target_sources(coalescope_model PRIVATE
    architecture.cpp
    architecturefile.cpp
    catalog.cpp
    countcache.cpp
    elementtype.cpp
    request.cpp
    rules.cpp)
