find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
loopwright_library(files files lw_live PNG::PNG JPEG::JPEG)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
loopwright_library(commands commands lw_export lw_lessons lw_files CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(lw_commands PRIVATE LOOPWRIGHT_VERSION="${PROJECT_VERSION}")

add_executable(loopwright main.cpp)
set_target_properties(loopwright PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(loopwright PRIVATE lw_commands)

if(LOOPWRIGHT_WINDOW)
    loopwright_library(slides slides lw_export lw_view_playback)
    target_link_libraries(lw_commands PRIVATE lw_slides)
    target_compile_definitions(lw_commands PRIVATE LOOPWRIGHT_WINDOW)

    add_subdirectory(window)
    target_link_libraries(lw_window PUBLIC lw_slides PRIVATE Qt6::GuiPrivate)
    target_link_libraries(loopwright PRIVATE lw_window)
    target_compile_definitions(loopwright PRIVATE LOOPWRIGHT_WINDOW)
endif()
