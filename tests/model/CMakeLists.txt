coalescope_test_program(model_tests main.cpp)
target_link_libraries(model_tests PRIVATE coalescope_model)

add_subdirectory(memory)
add_subdirectory(kernel)
add_subdirectory(lanes)
add_subdirectory(trace)
add_subdirectory(scenario)
add_subdirectory(analysis)
