set(CMAKE_AUTOMOC ON)

loopwright_library(window . lw_files lw_live lw_view_editor lw_view_image lw_view_inputs lw_view_listing lw_view_loops
                   lw_view_palette lw_view_problems lw_view_profile lw_view_cost)
target_link_libraries(lw_window PUBLIC lw_view_advice lw_view_output)
target_link_libraries(lw_window PUBLIC lw_view_compare lw_view_history lw_view_sweep)
target_link_libraries(lw_window PUBLIC lw_export lw_view_flame lw_view_stages lw_view_threads)
target_link_libraries(lw_window PUBLIC lw_view_lesson lw_view_playback lw_view_steps lw_view_welcome)
target_compile_definitions(lw_window PRIVATE LOOPWRIGHT_WINDOW_VERSION="${PROJECT_VERSION}")
file(GLOB window_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/* ${PROJECT_SOURCE_DIR}/resources/icons/*)
qt_add_resources(lw_window window PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${window_files})
