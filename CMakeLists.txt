cmake_minimum_required(VERSION 3.22)
project(Coalescope VERSION 2.0.0 LANGUAGES CXX
    DESCRIPTION "Shows what a GPU does with a memory access")

option(COALESCOPE_MODEL_ONLY "Build the model and its tests, without the window" OFF)
option(COALESCOPE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(COALESCOPE_PRECOMPILE "Precompile the library headers" ON)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
set(COALESCOPE_QCUSTOMPLOT_DIR "" CACHE PATH
    "The folder of qcustomplot.h and qcustomplot.cpp, where QCustomPlot has no package for Qt 6")
include(CTest)
if(WIN32)
    enable_language(RC)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# An installed program must still find a Qt that is not the system's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# There are no modules, and newer CMakes would scan every source for them.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Qt 6.4's moc can trip over GCC's <concepts>, and has no need to read it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
# moc reads only sources, so it need not wait for the libraries to be built.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

add_library(coalescope_options INTERFACE)
target_include_directories(coalescope_options INTERFACE ${PROJECT_SOURCE_DIR})
if(MSVC)
    target_compile_options(coalescope_options INTERFACE /W4 /utf-8 $<$<BOOL:${COALESCOPE_WARNINGS_AS_ERRORS}>:/WX>)
else()
    target_compile_options(coalescope_options INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
        -Wfloat-conversion -Wno-missing-field-initializers
        $<$<BOOL:${COALESCOPE_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
# The parsers recurse, and expect the 8 MiB of stack that other systems give. Windows gives this size to each thread.
if(MSVC)
    target_link_options(coalescope_options INTERFACE /STACK:8388608)
elseif(MINGW)
    target_link_options(coalescope_options INTERFACE LINKER:--stack,8388608)
    # GCC 12 puts an inline array of deduced type in another section from file to file, which looks like two arrays.
    target_link_options(coalescope_options INTERFACE LINKER:--allow-multiple-definition)
    # A folder compiled as one unit has more sections than a plain object file can hold.
    target_compile_options(coalescope_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
endif()
# GCC 12 sees these in its own std::string and std::optional once they are inlined.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(coalescope_options INTERFACE
        -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-maybe-uninitialized)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Later ones take a node that a short-lived view hands out for a part of the view, and an empty mask for lane 64.
    target_compile_options(coalescope_options INTERFACE -Wno-dangling-reference -Wno-array-bounds)
endif()

# Clang blames us for a deprecated call inside GCC 12's std::stable_sort.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(coalescope_options INTERFACE -Wno-deprecated-declarations)
endif()

function(coalescope_precompile target)
    if(COALESCOPE_PRECOMPILE)
        target_precompile_headers(${target} PRIVATE
            <algorithm> <array> <functional> <map> <memory> <optional> <string> <vector> <fmt/format.h> ${ARGN})
    endif()
endfunction()

# Adds the sources of one folder. The calls stand in the order of dependence: a folder may include only from those
# before it, which .ci/structure checks. A folder is compiled as one unit, so what its files share is compiled once.
function(coalescope_folder target folder)
    list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
    string(MAKE_C_IDENTIFIER ${folder} group)
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(model)
if(NOT COALESCOPE_MODEL_ONLY)
    add_subdirectory(views)
    add_subdirectory(app)
    add_subdirectory(resources)
endif()
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
