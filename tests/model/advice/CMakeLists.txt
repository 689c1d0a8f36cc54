coalescope_suites(model_tests
    advicetest.cpp
    layouttest.cpp
    measuredfixestest.cpp)
