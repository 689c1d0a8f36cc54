target_sources(coalescope_model PRIVATE
    course.cpp
    glossary.cpp
    lesson.cpp
    quantity.cpp)
