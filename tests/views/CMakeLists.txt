coalescope_suites(gui_tests
    exporttest.cpp
    launchviewtest.cpp
    scenelayouttest.cpp
    themetest.cpp)
