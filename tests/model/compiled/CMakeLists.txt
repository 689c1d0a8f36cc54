coalescope_suites(model_tests
    asynchronoustest.cpp
    ordertest.cpp
    ptxtest.cpp
    tritonfilestest.cpp)
