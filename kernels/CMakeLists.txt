# The workers. Nothing else depends on them, and they are optimised in every preset, since they measure speed.
add_compile_options(-O2)
find_package(Threads REQUIRED)

glob_sources(sources runner/*.cpp sensors/*.cpp)
list(FILTER sources EXCLUDE REGEX "/not_built\\.cpp$")
add_library(gpuready_runner STATIC ${sources})
compile_by_folder(gpuready_runner kernels)
target_link_libraries(gpuready_runner PUBLIC Threads::Threads gpuready_library PRIVATE nlohmann_json::nlohmann_json)
add_library(gpuready_worker_main OBJECT runner/main.cpp)
target_link_libraries(gpuready_worker_main PUBLIC gpuready_runner)

# A vendor's library from a conda environment needs that environment's newer libstdc++, which can't load once the
# system's has. AddressSanitizer needs the shared one.
if(NOT WIN32)
    include(CheckLinkerFlag)
    check_linker_flag(CXX "-static-libstdc++;-static-libgcc" GPUREADY_STATIC_LIBSTDCXX)
endif()
if(GPUREADY_STATIC_LIBSTDCXX AND NOT GPUREADY_SANITIZE)
    add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

file(GLOB shared_source CONFIGURE_DEPENDS source/*)
# Compiled from the top folder, the kernels are the same to ccache in every build folder, and for every system.
set(compile_kernels ${CMAKE_COMMAND} -E chdir ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER_LAUNCHER})

function(add_worker backend)
    add_executable(gpuready-${backend} ${ARGN})
    compile_by_folder(gpuready-${backend})
    target_link_libraries(gpuready-${backend} PRIVATE gpuready_worker_main)
    set_property(GLOBAL APPEND PROPERTY GPUREADY_WORKERS gpuready-${backend})
    if(NOT "runner/not_built.cpp" IN_LIST ARGN)
        set_property(GLOBAL APPEND PROPERTY GPUREADY_BUILT_BACKENDS ${backend})
    endif()
endfunction()

# Adds the definition of embeddedFiles() to a worker.
function(embed_files backend)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${backend}_files.cpp)
    add_custom_command(OUTPUT ${output} DEPENDS cmake/embed.py ${ARGN} VERBATIM
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cmake/embed.py ${output} ${ARGN})
    target_sources(gpuready-${backend} PRIVATE ${output})
endfunction()

# The build's summary: printed now, and kept in backends.txt.
set(summary ${PROJECT_BINARY_DIR}/backends.txt)
file(WRITE ${summary} "")
function(summarise complete)
    string(JOIN "" line ${ARGN})
    file(APPEND ${summary} "${line}\n")
    if(complete OR NOT GPUREADY_STRICT)
        message(STATUS "${line}")
    else()
        message(SEND_ERROR "${line}")
    endif()
endfunction()

function(summarise_targets title compiler targets missing)
    list(JOIN targets " " targets)
    summarise(TRUE "${title} tests: built with ${compiler} for ${targets}")
    if(missing)
        list(JOIN missing " " missing)
        summarise(FALSE "${title} tests: NOT BUILT for ${missing}, which ${compiler} can't compile")
    endif()
endfunction()

function(add_absent_worker backend title reason)
    add_worker(${backend} runner/not_built.cpp)
    target_compile_definitions(gpuready-${backend} PRIVATE
        GPUREADY_BACKEND="${backend}" GPUREADY_TITLE="${title}" GPUREADY_REASON="${reason}")
    summarise(FALSE "${title} tests: NOT BUILT, since ${reason}")
endfunction()

include(cmake/cuda.cmake)
include(cmake/hip.cmake)
include(cmake/vulkan.cmake)

find_path(GPUREADY_OPENCL_HEADERS CL/cl.h)
if(GPUREADY_OPENCL_HEADERS)
    add_worker(opencl opencl/opencl_api.cpp opencl/opencl_backend.cpp opencl/opencl_device.cpp)
    target_include_directories(gpuready-opencl SYSTEM PRIVATE ${GPUREADY_OPENCL_HEADERS})
    if(WIN32)
        # They include mingw-w64's intrin.h, and that a header which clang has retired.
        target_compile_options(gpuready-opencl PRIVATE -Wno-cpp)
    endif()
    set(opencl_source opencl/dialect.cl source/pattern.inc source/kernels.inc)
    list(TRANSFORM opencl_source PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    embed_files(opencl ${opencl_source})
    summarise(TRUE "OpenCL tests: built")
else()
    add_absent_worker(opencl OpenCL "the OpenCL headers were not found")
endif()

glob_sources(readings_sources readings/*.cpp)
add_executable(gpuready-readings readings/main.cpp ${readings_sources})
compile_by_folder(gpuready-readings)
target_link_libraries(gpuready-readings PRIVATE gpuready_runner)
set_property(GLOBAL APPEND PROPERTY GPUREADY_WORKERS gpuready-readings)

get_property(workers GLOBAL PROPERTY GPUREADY_WORKERS)
add_custom_target(workers DEPENDS ${workers})
