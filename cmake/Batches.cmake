# Compiles each folder as one file. Most of a file's time goes on headers, so this is what keeps a clean build and
# clang-tidy short. It needs file-local names to be unique within a folder.
option(LOOPWRIGHT_BATCHES "Compile each folder as one file" OFF)

# What must exist before clang-tidy can read the sources. Targets that generate a header add themselves.
add_custom_target(generated_headers)

function(loopwright_batch_target target)
    get_target_property(sources ${target} SOURCES)
    get_target_property(base ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} batch)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${batch})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # g++ takes an included .cpp for a header, and then objects to its anonymous namespaces.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
endfunction()

function(loopwright_batch_directory directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(type MATCHES "^(STATIC_LIBRARY|OBJECT_LIBRARY|EXECUTABLE)$")
            loopwright_batch_target(${target})
        endif()
    endforeach()
    get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        loopwright_batch_directory(${child})
    endforeach()
endfunction()

if(LOOPWRIGHT_BATCHES)
    cmake_language(DEFER CALL loopwright_batch_directory ${PROJECT_SOURCE_DIR})
endif()
