target_sources(coalescope_model PRIVATE
    addresslist.cpp
    barelist.cpp
    labelledlist.cpp
    listnumbers.cpp
    table.cpp
    tablelist.cpp)
