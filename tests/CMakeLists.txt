option(COALESCOPE_FUZZ "Build the libFuzzer program; needs Clang" OFF)

find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

# Each layer has one test program. CTest runs each suite of it on its own.
function(coalescope_test_program target)
    add_executable(${target} ${PROJECT_SOURCE_DIR}/tests/support/suites.cpp ${ARGN})
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_link_libraries(${target} PRIVATE Qt6::Test)
    target_compile_definitions(${target} PRIVATE COALESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Tests gain nothing from optimisation, and take twice as long to compile with it.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    coalescope_precompile(${target} <QTest>)
endfunction()

# A suite is a file `nametest.cpp` that holds the class `NameTest`.
function(coalescope_suites target)
    foreach(source IN LISTS ARGN)
        get_filename_component(suite ${source} NAME_WE)
        target_sources(${target} PRIVATE ${source})
        add_test(NAME ${suite} COMMAND ${target} ${suite})
        set_tests_properties(${suite} PROPERTIES TIMEOUT 600)
    endforeach()
endfunction()

add_subdirectory(model)
add_subdirectory(fuzz)

if(NOT COALESCOPE_MODEL_ONLY)
    # One test checks our SVG against Qt's reader of it, and is skipped where there is none.
    find_package(Qt6 6.4 QUIET OPTIONAL_COMPONENTS Svg)
    coalescope_test_program(gui_tests support/guimain.cpp support/windowdriver.cpp)
    target_link_libraries(gui_tests PRIVATE coalescope_app $<TARGET_NAME_IF_EXISTS:Qt6::Svg>)
    target_compile_definitions(gui_tests PRIVATE COALESCOPE_PROGRAM="$<TARGET_FILE:${COALESCOPE_COMMAND_TARGET}>")
    coalescope_precompile(gui_tests <QtWidgets>)
    # A static Qt links only the plugins that are named, and its Gui package defines their names.
    if(NOT QT6_IS_SHARED_LIBS_BUILD)
        find_package(Qt6 6.4 REQUIRED COMPONENTS Gui)
        qt_import_plugins(gui_tests INCLUDE Qt6::QOffscreenIntegrationPlugin)
    endif()
    add_subdirectory(session)
    add_subdirectory(views)
    add_subdirectory(app)

    add_executable(frame_benchmark benchmarks/frame.cpp)
    target_link_libraries(frame_benchmark PRIVATE coalescope_app Qt6::Test)
endif()
