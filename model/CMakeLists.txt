find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# The model has no Qt, so its data files are compiled in as byte arrays.
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/architectures/*.json
    ${PROJECT_SOURCE_DIR}/resources/lessons/*)
set(embedded ${PROJECT_BINARY_DIR}/generated/embeddeddata.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/resources "-DFILES=${data_files}" -DOUTPUT=${embedded}
        -P ${PROJECT_SOURCE_DIR}/resources/embed.cmake
    DEPENDS ${data_files} ${PROJECT_SOURCE_DIR}/resources/embed.cmake
    VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(coalescope_model STATIC ${embedded})
target_link_libraries(coalescope_model
    PUBLIC coalescope_options fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE Threads::Threads)
coalescope_precompile(coalescope_model)

add_subdirectory(support)
add_subdirectory(memory)
add_subdirectory(kernel)
add_subdirectory(lanes)
add_subdirectory(trace)
add_subdirectory(scenario)
add_subdirectory(analysis)
add_subdirectory(lessons)
add_subdirectory(advice)
