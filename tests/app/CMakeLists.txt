coalescope_suites(gui_tests
    commandlinetest.cpp
    filewindowtest.cpp
    kernelwindowtest.cpp
    patternwindowtest.cpp
    teachingwindowtest.cpp
    tracewindowtest.cpp
    whatifwindowtest.cpp)
