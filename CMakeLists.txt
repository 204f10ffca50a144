cmake_minimum_required(VERSION 3.25)
project(GPUReady VERSION 0.1.0 LANGUAGES CXX)

option(GPUREADY_STRICT "Treat warnings, and any back end or GPU target that can't be built, as errors" OFF)
option(GPUREADY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GPUREADY_TESTS "Build the tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    # Paths relative to the checkout let a second checkout reuse the cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
        ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND NOT CMAKE_CROSSCOMPILING)
    add_link_options(-fuse-ld=mold)
endif()

# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${GPUREADY_STRICT}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It warns falsely wherever a std::optional of a Qt type is moved.
    add_compile_options(-Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Below this many kilobytes the compiler does not stop to collect its garbage, which saves a sixth of its time.
    add_compile_options(--param=ggc-min-heapsize=800000)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # libstdc++ 12 calls a function that it has itself deprecated, and clang objects.
    add_compile_options(-Wno-deprecated-declarations)
endif()
if(GPUREADY_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
    # We declare the vendors' types ourselves, so clang takes each call into their libraries for one of the wrong type.
    add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(Qt6 6.4 REQUIRED COMPONENTS Core)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# What installer/toolchains.sh and tests/kernels/drivers.sh have fetched.
set(toolchains "$ENV{XDG_CACHE_HOME}")
if(NOT toolchains)
    set(toolchains "$ENV{HOME}/.cache")
endif()
string(APPEND toolchains /gpuready)

include(cmake/libraries.cmake)
if(WIN32)
    include(cmake/windows.cmake)
else()
    include(cmake/linux.cmake)
endif()

add_subdirectory(probes)
add_subdirectory(db)
add_subdirectory(kernels)
add_subdirectory(app)
add_subdirectory(ui)
if(WIN32)
    add_subdirectory(installer/windows)
else()
    add_subdirectory(installer)
endif()

if(GPUREADY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
