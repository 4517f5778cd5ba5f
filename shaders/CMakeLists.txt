# Each shader becomes the words of its SPIR-V, to be included as "shaders/NAME.inc" in an array's initialiser.
find_program(LOOPWRIGHT_GLSLC glslc REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS *.vert *.frag)
foreach(shader IN LISTS shaders)
    cmake_path(GET shader FILENAME name)
    add_custom_command(OUTPUT ${name}.inc DEPENDS ${shader}
                       COMMAND ${LOOPWRIGHT_GLSLC} -O -Werror -mfmt=num ${shader} -o ${name}.inc)
    list(APPEND compiled ${name}.inc)
endforeach()
add_custom_target(compiled_shaders DEPENDS ${compiled})
add_dependencies(generated_headers compiled_shaders)

add_library(lw_shaders INTERFACE)
target_include_directories(lw_shaders INTERFACE ${PROJECT_BINARY_DIR})
add_dependencies(lw_shaders compiled_shaders)
