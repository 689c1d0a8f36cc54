# A Windows program either has a console or has none, so there are two. coalescope.exe is for a double click. A shell
# that is given "coalescope" prefers coalescope.com, waits for it, and gets its output and its exit status.
add_executable(coalescope_console main.cpp)
target_link_libraries(coalescope_console PRIVATE coalescope_app)
set_target_properties(coalescope_console PROPERTIES OUTPUT_NAME coalescope SUFFIX .com PDB_NAME coalescope_console)
set(COALESCOPE_COMMAND_TARGET coalescope_console PARENT_SCOPE)

set_target_properties(coalescope PROPERTIES WIN32_EXECUTABLE ON qt_no_entrypoint ON)
target_compile_definitions(coalescope PRIVATE COALESCOPE_WITHOUT_CONSOLE)

configure_file(${CMAKE_CURRENT_LIST_DIR}/program.rc.in program.rc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/program.rc PROPERTIES OBJECT_DEPENDS
    "${CMAKE_CURRENT_LIST_DIR}/program.manifest;${PROJECT_SOURCE_DIR}/resources/icons/coalescope.ico")
foreach(program coalescope coalescope_console)
    target_sources(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/program.rc)
    if(MSVC)
        target_link_options(${program} PRIVATE /ENTRY:wmainCRTStartup /MANIFEST:NO wsetargv.obj)
    else()
        target_link_options(${program} PRIVATE -municode)
    endif()
endforeach()

# The macros of windows.h must not reach the rest of its folder.
set_source_files_properties(cli/terminal.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
