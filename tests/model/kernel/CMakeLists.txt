coalescope_suites(model_tests
    foldtest.cpp
    hostcodetest.cpp
    kernelhardwaretest.cpp
    kernelinputtest.cpp
    kernellimitstest.cpp
    kernelmemorytest.cpp
    languagetest.cpp
    launchtest.cpp
    lookuptest.cpp
    mergetest.cpp
    patterntest.cpp
    randomkerneltest.cpp
    realcodetest.cpp
    unknownvaluetest.cpp)

add_executable(kernel_benchmark EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/benchmarks/kernel.cpp)
target_link_libraries(kernel_benchmark PRIVATE coalescope_model)
target_compile_definitions(kernel_benchmark PRIVATE COALESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
