target_sources(coalescope_model PRIVATE
    bankdiagnosis.cpp
    comparison.cpp
    diagnosis.cpp
    kernelworkload.cpp
    lanesworkload.cpp
    report.cpp
    reportjson.cpp
    reporttext.cpp
    steps.cpp
    traceworkload.cpp
    transferdiagnosis.cpp
    workload.cpp)
