coalescope_suites(model_tests
    documentlimitstest.cpp
    headerstest.cpp
    savedformstest.cpp
    scenariofiletest.cpp
    storedpathstest.cpp)
