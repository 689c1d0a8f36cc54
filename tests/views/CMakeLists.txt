coalescope_suites(gui_tests
    exporttest.cpp
    figuretest.cpp
    launchviewtest.cpp
    scenelayouttest.cpp
    themetest.cpp)
