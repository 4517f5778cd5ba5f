loopwright_library(lessons . lw_live)

find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
target_link_libraries(lw_lessons PRIVATE ICU::uc nlohmann_json::nlohmann_json PkgConfig::toml)

# The built-in course is a source file of its own, so that an edit to a lesson compiles nothing else.
set(course ${PROJECT_SOURCE_DIR}/resources/lessons)
file(GLOB course_files CONFIGURE_DEPENDS ${course}/*/lesson.md ${course}/*/task.toml ${course}/*/start.cpp
     ${course}/*/solution.cpp)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/built_in_files.cpp)
add_custom_command(OUTPUT ${embedded}
                   COMMAND ${CMAKE_COMMAND} -D course=${course} -D "files=${course_files}" -D output=${embedded}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
                   DEPENDS embed.cmake ${course_files}
                   COMMENT "Embedding the lessons"
                   VERBATIM)
target_sources(lw_lessons PRIVATE ${embedded})
