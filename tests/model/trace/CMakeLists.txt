coalescope_suites(model_tests
    pipelinetest.cpp
    requestfiletest.cpp)
