# The two kinds of target that the project is made of, and files that are compiled into one. Each target takes every
# source file under its folder.

add_library(loopwright_options INTERFACE)
target_include_directories(loopwright_options INTERFACE ${PROJECT_SOURCE_DIR})
# Designated initialisers that leave fields at their defaults are the house style for plain data.
target_compile_options(loopwright_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# loopwright_library(NAME FOLDER [LIBRARY...]) makes lw_NAME, which may use the libraries named and no others.
function(loopwright_library name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(lw_${name} STATIC ${sources})
    set_target_properties(lw_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(lw_${name} PUBLIC loopwright_options ${ARGN})
endfunction()

# loopwright_test(NAME FOLDER [LIBRARY...]) makes the GoogleTest program NAME_tests.
function(loopwright_test name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE loopwright_options GTest::gmock GTest::gtest_main ${ARGN})
    target_compile_definitions(${name}_tests PRIVATE LOOPWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Optimising test bodies triples their build time and gains nothing.
    target_compile_options(${name}_tests PRIVATE -O0)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

# loopwright_embed(TARGET NAME FOLDER FILE...) lets TARGET include NAME.inc, whose rows Embed.cmake describes.
function(loopwright_embed target name folder)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
    add_custom_command(OUTPUT ${generated}/${name}.inc DEPENDS ${script} ${ARGN} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -D FOLDER=${folder} -D "FILES=${ARGN}"
                               -D OUTPUT=${generated}/${name}.inc -P ${script})
    add_custom_target(${name} DEPENDS ${generated}/${name}.inc)
    add_dependencies(generated_headers ${name})
    add_dependencies(${target} ${name})
    target_include_directories(${target} PRIVATE ${generated})
endfunction()
