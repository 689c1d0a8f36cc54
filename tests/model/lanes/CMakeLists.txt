coalescope_suites(model_tests
    addresslisttest.cpp
    textfiletest.cpp)
