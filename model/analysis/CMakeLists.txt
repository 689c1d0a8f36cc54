target_sources(coalescope_model PRIVATE
    bankdiagnosis.cpp
    cachemodel.cpp
    comparison.cpp
    diagnosis.cpp
    differences.cpp
    kernelworkload.cpp
    lanesworkload.cpp
    report.cpp
    reportjson.cpp
    reporttext.cpp
    reuse.cpp
    steps.cpp
    sweep.cpp
    sweeptext.cpp
    traceworkload.cpp
    transferdiagnosis.cpp
    workload.cpp)
