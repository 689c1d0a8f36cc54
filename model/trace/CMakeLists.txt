find_package(LibLZMA REQUIRED)
find_package(ZLIB REQUIRED)
# Not every distribution ships zstd's CMake package.
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY NAMES zstd libzstd REQUIRED)
target_include_directories(coalescope_model SYSTEM PRIVATE ${LIBLZMA_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS} ${ZSTD_INCLUDE_DIR})
target_link_libraries(coalescope_model PRIVATE ${LIBLZMA_LIBRARIES} ${ZLIB_LIBRARIES} ${ZSTD_LIBRARY})

target_sources(coalescope_model PRIVATE
    accelsim.cpp
    accelsimline.cpp
    bytesource.cpp
    chartbuilder.cpp
    chunkreader.cpp
    csvtrace.cpp
    cutracer.cpp
    decompress.cpp
    formats.cpp
    input.cpp
    nvbit.cpp
    pipeline.cpp
    reader.cpp
    recordcounter.cpp
    requestfile.cpp
    requestselector.cpp
    rowassembler.cpp
    sass.cpp
    summary.cpp
    summarybuilder.cpp
    trace.cpp
    tracefiles.cpp)
