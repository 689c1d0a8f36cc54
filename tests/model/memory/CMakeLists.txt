coalescope_suites(model_tests
    catalogtest.cpp
    hardwaretest.cpp
    rulepropertiestest.cpp
    rulevectorstest.cpp)
