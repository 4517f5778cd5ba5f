cmake_minimum_required(VERSION 3.25)
project(Loopwright VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Targets.cmake)
include(cmake/Batches.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(engine)

option(LOOPWRIGHT_WINDOW "Build the IDE as well as the commands" ON)
if(LOOPWRIGHT_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
    # With the compiler's macros, moc 6.4 reads the C++20 parts of the standard library, which it cannot parse.
    set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
    add_subdirectory(shaders)
    add_subdirectory(views)
endif()

add_subdirectory(app)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
