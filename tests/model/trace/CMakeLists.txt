coalescope_suites(model_tests
    csvtracetest.cpp
    pipelinetest.cpp
    requestfiletest.cpp
    tracefilestest.cpp
    traceformatstest.cpp)

# The tests pack their own samples.
find_package(LibLZMA REQUIRED)
find_package(ZLIB REQUIRED)
target_include_directories(model_tests SYSTEM PRIVATE ${LIBLZMA_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS} ${ZSTD_INCLUDE_DIR})
