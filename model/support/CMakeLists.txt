target_sources(coalescope_model PRIVATE
    error.cpp
    jsonfield.cpp
    textfile.cpp
    wording.cpp)
