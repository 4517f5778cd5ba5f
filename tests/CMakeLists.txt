find_package(GTest REQUIRED)
include(GoogleTest)

if(LOOPWRIGHT_WINDOW)
    loopwright_test(panes unit/panes lw_view_listing lw_view_loops lw_view_profile)
    loopwright_test(image unit/image lw_view_image lw_view_inputs)
endif()
loopwright_test(base unit/base lw_base)
loopwright_test(ir unit/ir lw_ir)
loopwright_test(front unit/front lw_front)
target_compile_definitions(front_tests PRIVATE LOOPWRIGHT_HOST_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/host")
loopwright_test(assist unit/assist lw_front)

# For tests that start the program, as a command or as a worker.
loopwright_library(test_support support lw_files)
target_compile_definitions(lw_test_support PUBLIC LOOPWRIGHT_PROGRAM="$<TARGET_FILE:loopwright>"
                           PRIVATE LOOPWRIGHT_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/bench/workloads")
loopwright_test(files unit/files lw_test_support)
loopwright_test(live unit/live lw_test_support)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_package(nlohmann_json REQUIRED)
loopwright_test(commands commands lw_test_support PkgConfig::zip nlohmann_json::nlohmann_json)
loopwright_test(device unit/device lw_test_support)
add_dependencies(live_tests loopwright)
add_dependencies(device_tests loopwright)
add_dependencies(commands_tests loopwright)

if(LOOPWRIGHT_WINDOW)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    loopwright_test(gui gui lw_window lw_test_support Qt6::Test)
    add_dependencies(gui_tests loopwright)
endif()
loopwright_test(lower unit/lower lw_front lw_llvm)
loopwright_test(analysis unit/analysis lw_analysis lw_front)
loopwright_test(backend unit/backend lw_llvm lw_front)

# Not a GoogleTest program: it is optimised, and has options for long runs.
file(GLOB_RECURSE property_sources CONFIGURE_DEPENDS property/*.cpp property/*.h)
add_executable(random_schedules ${property_sources})
target_link_libraries(random_schedules PRIVATE loopwright_options lw_live)
add_test(NAME RandomSchedules.KeepTheResult
         COMMAND random_schedules --seeds 0:1000 --processes 2 --machine-code 4 --least 1 --shrink 1)
set_tests_properties(RandomSchedules.KeepTheResult PROPERTIES PROCESSORS 2 TIMEOUT 300)
add_test(NAME RandomGpuSchedules.KeepTheResult
         COMMAND random_schedules --schedules gpu --seeds 0:600 --processes 2 --machine-code 4 --least 1 --shrink 1)
set_tests_properties(RandomGpuSchedules.KeepTheResult PROPERTIES PROCESSORS 2 TIMEOUT 300
                                                                 ENVIRONMENT LOOPWRIGHT_VALIDATE=1)
file(GLOB shrunk_cases CONFIGURE_DEPENDS property/found/*.sketch)
foreach(case IN LISTS shrunk_cases)
    cmake_path(GET case STEM name)
    add_test(NAME ShrunkCase.${name} COMMAND random_schedules --replay ${case})
    set_tests_properties(ShrunkCase.${name} PROPERTIES PASS_REGULAR_EXPRESSION "^accepted")
endforeach()
