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
