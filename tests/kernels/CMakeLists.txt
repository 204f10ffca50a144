set(doubles ${CMAKE_CURRENT_BINARY_DIR}/doubles)

function(leave_out what)
    if(GPUREADY_STRICT)
        message(SEND_ERROR "Not tested: ${what}")
    else()
        message(STATUS "Not tested: ${what}")
    endif()
endfunction()

function(add_double name folder file)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${doubles}/${folder} OUTPUT_NAME ${file} PREFIX "" SUFFIX "")
    add_dependencies(kernels_tests ${name})
endfunction()

# A file that only has to compile, for the system that is built for.
function(add_declarations_test test name headers)
    # The target only tells editors and linters the flags.
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
    target_include_directories(${name} SYSTEM PRIVATE ${headers})
    target_compile_options(${name} PRIVATE ${ARGN})
    if(CMAKE_CXX_COMPILER_TARGET)
        # The headers may lie among those of this machine's C library.
        set(flags --target=${CMAKE_CXX_COMPILER_TARGET} -idirafter ${headers})
    else()
        set(flags -I${headers})
    endif()
    add_test(NAME ${test} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only ${flags} ${ARGN} -I${PROJECT_SOURCE_DIR}
        ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp)
endfunction()

glob_sources(sources *_test.cpp)
add_executable(kernels_tests ${sources} worker_run.cpp)
compile_by_folder(kernels_tests tests/kernels)
target_link_libraries(kernels_tests PRIVATE test_main gpuready_runner nlohmann_json::nlohmann_json)
add_dependencies(kernels_tests workers gpuready-nvml)
if(WIN32)
    # One entry, since each start of Wine takes time. The variables are for Linux's OpenCL loader, behind Wine's.
    add_test(NAME Kernels COMMAND kernels_tests)
    set_tests_properties(Kernels PROPERTIES ENVIRONMENT "OCL_ICD_VENDORS=pocl.icd;POCL_CACHE_DIR=${doubles}/pocl-cache")
else()
    gtest_discover_tests(kernels_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endif()
get_property(built GLOBAL PROPERTY GPUREADY_BUILT_BACKENDS)
list(JOIN built " " built_words)
set_source_files_properties(worker_run.cpp PROPERTIES COMPILE_DEFINITIONS BUILT_BACKENDS="${built_words}")

if(GPUREADY_STATIC_LIBSTDCXX AND NOT GPUREADY_SANITIZE)
    add_test(NAME Hip.LeavesTheChoiceOfLibstdcxxToTheRuntime COMMAND ${CMAKE_READELF} --dynamic $<TARGET_FILE:gpuready-hip>)
    set_tests_properties(Hip.LeavesTheChoiceOfLibstdcxxToTheRuntime PROPERTIES FAIL_REGULAR_EXPRESSION "libstdc|libgcc")
endif()

glob_sources(mischief doubles/mischief_*.cpp)
add_library(simulated_gpu OBJECT doubles/host_kernels.cpp doubles/simulated_gpu.cpp ${mischief})
# The kernels run here, and would take minutes unoptimised or instrumented.
set_source_files_properties(doubles/host_kernels.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all;-fno-strict-aliasing;-ffp-contract=off;-Wno-unused-parameter")
if(WIN32)
    add_double(simulated_nvml "nvml/NVIDIA Corporation/NVSMI" nvml.dll doubles/nvml.cpp)
else()
    add_double(simulated_nvml nvml libnvidia-ml.so.1 doubles/nvml.cpp)
endif()

if(cuda IN_LIST built)
    get_target_property(cuda_headers gpuready-cuda CUDA_HEADERS)
    add_declarations_test(Cuda.DeclarationsMatchNvidiasHeaders cuda_declarations ${cuda_headers})
    add_double(simulated_cuda_driver cuda $<IF:$<BOOL:${WIN32}>,nvcuda.dll,libcuda.so.1> doubles/cuda_driver.cpp)
    target_include_directories(simulated_cuda_driver SYSTEM PRIVATE ${cuda_headers})
    target_link_libraries(simulated_cuda_driver PRIVATE simulated_gpu)
endif()

function(add_hip_double major file library)
    add_double(simulated_hip${major} hip${major} ${file} doubles/hip_runtime.cpp)
    target_compile_definitions(simulated_hip${major} PRIVATE HIP_MAJOR=${major})
    target_link_libraries(simulated_hip${major} PRIVATE ${library})
endfunction()

if(hip IN_LIST built AND WIN32)
    add_hip_double(5 amdhip64.dll simulated_gpu)
    add_hip_double(6 amdhip64_6.dll simulated_gpu)
    # As in AMD's wheels, this one needs a DLL beside it.
    add_library(rocm_kpack SHARED $<TARGET_OBJECTS:simulated_gpu>)
    set_target_properties(rocm_kpack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${doubles}/hip7 PREFIX "")
    add_hip_double(7 amdhip64_7.dll rocm_kpack)
elseif(hip IN_LIST built)
    add_hip_double(5 libamdhip64.so.5 simulated_gpu)
    add_hip_double(6 libamdhip64.so.6 simulated_gpu)
endif()

# Set GPUREADY_HIP_HEADERS to check against another version's.
find_path(GPUREADY_HIP_HEADERS hip/hip_runtime_api.h PATHS /usr/include /opt/rocm/include NO_CMAKE_FIND_ROOT_PATH)
if(GPUREADY_HIP_HEADERS)
    add_declarations_test(Hip.DeclarationsMatchAmdsHeaders hip_declarations ${GPUREADY_HIP_HEADERS} -D__HIP_PLATFORM_AMD__)
else()
    leave_out("the HIP declarations, for want of AMD's headers (libamdhip64-dev)")
endif()

if(opencl IN_LIST built AND NOT EXISTS /etc/OpenCL/vendors/pocl.icd)
    leave_out("the OpenCL worker, for want of PoCL")
endif()

# The rest is Linux's own, or checks kernels that are the same on every system.
if(WIN32)
    return()
endif()

add_executable(absent-worker ${PROJECT_SOURCE_DIR}/kernels/runner/not_built.cpp)
target_link_libraries(absent-worker PRIVATE gpuready_worker_main)
target_compile_definitions(absent-worker PRIVATE GPUREADY_BACKEND="cuda" GPUREADY_TITLE="CUDA" GPUREADY_REASON="no nvcc")
add_test(NAME Worker.SaysWhyItWasNotBuilt COMMAND absent-worker --list)
set_tests_properties(Worker.SaysWhyItWasNotBuilt PROPERTIES PASS_REGULAR_EXPRESSION "not-built.*its CUDA tests: no nvcc")

if(cuda IN_LIST built)
    add_executable(simulated-cuda doubles/cuda_runtime.cpp)
    target_link_libraries(simulated-cuda PRIVATE gpuready_worker_main gpuready_cuda_runtime_adapter simulated_gpu)
    set_target_properties(simulated-cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${doubles})
    add_dependencies(kernels_tests simulated-cuda)

    get_target_property(cuda_bin gpuready-cuda CUDA_BIN)
    if(EXISTS ${cuda_bin}/cuobjdump AND EXISTS ${cuda_bin}/nvdisasm)
        add_test(NAME Disassembly.Nvidia COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_disassembly.py Nvidia)
        set_tests_properties(Disassembly.Nvidia PROPERTIES
            ENVIRONMENT "KERNELS_BUILD=${PROJECT_BINARY_DIR}/kernels;CUOBJDUMP=${cuda_bin}/cuobjdump;NVDISASM_PATH=${cuda_bin}")
    else()
        leave_out("the CUDA kernels' disassembly, for want of cuobjdump and nvdisasm")
    endif()
endif()

if(hip IN_LIST built)
    file(REAL_PATH ${GPUREADY_HIP_COMPILER} clang)
    cmake_path(GET clang PARENT_PATH llvm_bin)
    if(EXISTS ${llvm_bin}/llvm-objdump AND EXISTS ${llvm_bin}/llvm-readelf)
        list(JOIN GPUREADY_HIP_TARGETS " " targets)
        add_test(NAME Disassembly.Amd COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_disassembly.py Amd)
        set_tests_properties(Disassembly.Amd PROPERTIES
            ENVIRONMENT "KERNELS_BUILD=${PROJECT_BINARY_DIR}/kernels;LLVM_OBJDUMP=${llvm_bin}/llvm-objdump;HIP_TARGETS=${targets}")
    else()
        leave_out("the HIP kernels' disassembly, for want of llvm-objdump in ${llvm_bin}")
    endif()

    # PoCL may lack FP16, and runs at most two of the widths.
    foreach(width 4 8 16)
        add_test(NAME OpenCl.CompilesWithEveryTypeAtWidth${width}
            COMMAND ${GPUREADY_HIP_COMPILER} -x cl -cl-std=CL1.2 --target=spir64 -fsyntax-only -Werror -DWIDTH=${width} -DHAS_FP16=1 -DHAS_FP64=1
                    -include opencl/dialect.cl -include source/pattern.inc source/kernels.inc
            WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/kernels)
    endforeach()
endif()

set_source_files_properties(linux/vulkan_test.cpp PROPERTIES COMPILE_DEFINITIONS TOOLCHAINS="${toolchains}")
find_library(GPUREADY_VULKAN_LOADER libvulkan.so.1)
if(vulkan IN_LIST built)
    add_double(vulkan_loader vulkan libvulkan.so.1 doubles/vulkan_loader.cpp ${mischief})
    target_include_directories(vulkan_loader SYSTEM PRIVATE ${GPUREADY_VULKAN_HEADERS})
    target_compile_definitions(vulkan_loader PRIVATE REAL_LOADER="${GPUREADY_VULKAN_LOADER}")
    target_link_libraries(vulkan_loader PRIVATE gpuready_library)
endif()

if(opencl IN_LIST built)
    add_double(radeon_layer . libradeon_layer.so doubles/radeon_layer.cpp)
    target_include_directories(radeon_layer SYSTEM PRIVATE ${GPUREADY_OPENCL_HEADERS})
endif()

if(hip IN_LIST built)
    add_subdirectory(real_hip)
endif()
