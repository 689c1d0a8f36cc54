coalescope_suites(model_tests
    coursetest.cpp)
