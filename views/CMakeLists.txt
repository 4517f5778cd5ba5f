# A view uses `view_common`, `view_verdict` and the results that it shows, never another view.
set(CMAKE_AUTOMOC ON)

find_path(LOOPWRIGHT_ICON_DIR folder2-open.svg PATH_SUFFIXES share/bootstrap-icons/svg REQUIRED
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH})
loopwright_library(view_common common lw_base Qt6::Widgets Qt6::Svg)
target_compile_definitions(lw_view_common PRIVATE LOOPWRIGHT_ICON_DIR="${LOOPWRIGHT_ICON_DIR}")
file(GLOB style_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/style/*)
qt_add_resources(lw_view_common style PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${style_files})
loopwright_library(view_verdict verdict lw_view_common lw_live)

loopwright_library(view_loops loops lw_view_verdict)
loopwright_library(view_profile profile lw_view_verdict)
loopwright_library(view_cost cost lw_view_common lw_analysis)
loopwright_library(view_editor editor lw_view_common lw_front)
loopwright_library(view_palette palette lw_view_common)
loopwright_library(view_advice advice lw_view_common lw_analysis)
loopwright_library(view_problems problems lw_view_common)
loopwright_library(view_output output lw_view_common)
loopwright_library(view_listing listing lw_view_common lw_analysis)

find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
loopwright_library(view_canvas canvas lw_shaders lw_runtime Qt6::Widgets PkgConfig::imgui Threads::Threads)
loopwright_library(view_image image lw_view_common lw_view_canvas lw_live)
loopwright_library(view_threads threads lw_view_common lw_view_canvas lw_analysis)
loopwright_library(view_flame flame lw_view_common lw_analysis)
loopwright_library(view_stages stages lw_view_common lw_analysis)
loopwright_library(view_inputs inputs lw_view_common lw_live)

loopwright_library(view_history history lw_view_common lw_live)
loopwright_library(view_compare compare lw_view_verdict)
loopwright_library(view_sweep sweep lw_view_verdict)

loopwright_library(view_playback playback lw_view_common lw_view_canvas lw_live)
loopwright_library(view_steps steps lw_view_common lw_view_canvas lw_live)
loopwright_library(view_lesson lesson lw_view_common lw_lessons)
loopwright_library(view_welcome welcome lw_view_common)
