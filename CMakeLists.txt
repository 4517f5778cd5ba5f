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

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
