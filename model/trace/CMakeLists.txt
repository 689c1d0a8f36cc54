target_sources(coalescope_model PRIVATE
    bytesource.cpp
    chartbuilder.cpp
    chunkreader.cpp
    formats.cpp
    input.cpp
    pipeline.cpp
    reader.cpp
    recordcounter.cpp
    requestfile.cpp
    requestselector.cpp
    summary.cpp
    summarybuilder.cpp
    trace.cpp
    tracefiles.cpp)
