coalescope_suites(model_tests
    diagnosistest.cpp
    shapestest.cpp
    whatiftest.cpp
    workerstacktest.cpp)
