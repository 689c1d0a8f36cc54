coalescope_suites(model_tests
    notationtest.cpp
    relayouttest.cpp
    tiletest.cpp
    verifytest.cpp)
