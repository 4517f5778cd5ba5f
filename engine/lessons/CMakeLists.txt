loopwright_library(lessons . lw_live)

find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
target_link_libraries(lw_lessons PRIVATE ICU::uc nlohmann_json::nlohmann_json PkgConfig::toml)

set(course ${PROJECT_SOURCE_DIR}/resources/lessons)
file(GLOB course_files CONFIGURE_DEPENDS ${course}/*/lesson.md ${course}/*/task.toml ${course}/*/start.cpp
     ${course}/*/solution.cpp)
loopwright_embed(lw_lessons built_in_files ${course} ${course_files})
