coalescope_suites(gui_tests
    accessibilitytest.cpp
    casestest.cpp
    commandlinetest.cpp
    compiledtest.cpp
    figurewindowtest.cpp
    filewindowtest.cpp
    guidetest.cpp
    homeworktest.cpp
    kernelwindowtest.cpp
    lecturetest.cpp
    manualtest.cpp
    monkeytest.cpp
    optionstest.cpp
    patternwindowtest.cpp
    profilewindowtest.cpp
    recoverytest.cpp
    releasetest.cpp
    reloadtest.cpp
    teachingwindowtest.cpp
    tracewindowtest.cpp
    tilewindowtest.cpp
    welcometest.cpp
    whatifwindowtest.cpp)
target_compile_definitions(gui_tests PRIVATE
    COALESCOPE_CMAKE="${CMAKE_COMMAND}" COALESCOPE_BUILD_DIR="${PROJECT_BINARY_DIR}")
# Each other system's download is tried by its own script.
if(NOT WIN32 AND NOT APPLE)
    coalescope_suites(gui_tests installtest.cpp)
endif()
