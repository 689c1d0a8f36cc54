coalescope_suites(model_tests
    scenariofiletest.cpp)
