# Each layer uses only those above it.
loopwright_library(base base fmt::fmt)
find_package(tsl-robin-map REQUIRED)
loopwright_library(ir ir lw_base tsl::robin_map)
find_package(nlohmann_json REQUIRED)
loopwright_library(target target lw_base)
target_link_libraries(lw_target PRIVATE nlohmann_json::nlohmann_json)
loopwright_library(pipeline pipeline lw_ir)
loopwright_library(front front lw_pipeline lw_target)
loopwright_library(lower lower lw_pipeline)

find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(vulkan REQUIRED IMPORTED_TARGET vulkan)
loopwright_library(runtime runtime lw_lower lw_target PkgConfig::vulkan)
target_link_libraries(lw_runtime PRIVATE TBB::tbb)

find_package(LLVM 19.1 REQUIRED CONFIG)
loopwright_library(llvm backend/llvm lw_runtime lw_target)
target_include_directories(lw_llvm SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lw_llvm PRIVATE LLVM xxhash)

loopwright_library(source backend/source lw_runtime)

find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_package(glslang REQUIRED)
loopwright_library(vulkan backend/vulkan lw_source lw_target)
target_link_libraries(lw_vulkan PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
                      SPIRV-Tools-static xxhash)

loopwright_library(analysis analysis lw_runtime)
pkg_check_modules(graphviz REQUIRED IMPORTED_TARGET libgvc)
find_library(LOOPWRIGHT_DOT_LAYOUT gvplugin_dot_layout PATHS ${graphviz_LIBDIR}/graphviz REQUIRED)
target_link_libraries(lw_analysis PRIVATE PkgConfig::graphviz ${LOOPWRIGHT_DOT_LAYOUT})

find_package(cereal REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
loopwright_library(live live lw_front lw_lower lw_runtime lw_llvm lw_vulkan lw_analysis cereal::cereal PkgConfig::xxhash Threads::Threads)
# Lowering and LLVM make many small objects, and take a quarter less time with this allocator than with glibc's.
pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
target_link_libraries(lw_live PRIVATE TBB::tbb nlohmann_json::nlohmann_json PkgConfig::jemalloc)

find_package(GIF REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
loopwright_library(export export lw_live GIF::GIF)
target_link_libraries(lw_export PRIVATE ICU::uc nlohmann_json::nlohmann_json)
foreach(kind css js)
    set(asset ${PROJECT_SOURCE_DIR}/resources/report/report.${kind})
    file(READ ${asset} report_${kind})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
endforeach()
configure_file(export/report/report_assets.h.in generated/report_assets.h @ONLY)
target_include_directories(lw_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# What exported code comes with is compiled in.
set(export_folder ${PROJECT_SOURCE_DIR}/resources/export)
file(GLOB_RECURSE export_files CONFIGURE_DEPENDS ${export_folder}/*)
loopwright_embed(lw_export export_assets ${export_folder} ${export_files})
include(${PROJECT_SOURCE_DIR}/cmake/ObjectRuntime.cmake)
loopwright_embed_object_runtime(lw_export ${export_folder} ${export_files})

add_subdirectory(lessons)
