target_sources(coalescope_model PRIVATE
    advice.cpp
    alignment.cpp
    axes.cpp
    candidates.cpp
    code.cpp
    edits.cpp
    layout.cpp
    patterns.cpp
    sample.cpp
    shape.cpp
    structsize.cpp
    structsplit.cpp
    subject.cpp
    tile.cpp
    tilepadding.cpp
    uses.cpp
    widen.cpp)
