coalescope_test_program(session_tests main.cpp)
target_link_libraries(session_tests PRIVATE coalescope_session)

coalescope_suites(session_tests
    filesessiontest.cpp
    teachingsessiontest.cpp
    whatifsessiontest.cpp)
