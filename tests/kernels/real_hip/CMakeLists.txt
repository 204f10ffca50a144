# The HIP worker on AMD's real runtime, over a made-up amdgpu driver.
if(GPUREADY_SANITIZE)
    # The sanitizers must be the first library, and they intercept the same calls.
    return()
endif()
set(runtime ${toolchains}/hip-6.3)
if(NOT EXISTS ${runtime}/complete)
    leave_out("the HIP worker on AMD's real runtime, for want of that (tests/kernels/drivers.sh fetches it)")
    return()
endif()

glob_sources(driver_sources *.cpp)
add_double(made_up_amdgpu . libmade_up_amdgpu.so ${driver_sources})
compile_by_folder(made_up_amdgpu)
target_link_libraries(made_up_amdgpu PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# linux/kfd_ioctl.h includes drm/drm.h, which Debian leaves out of the kernel's headers.
file(CREATE_LINK ${runtime}/include/libdrm ${CMAKE_CURRENT_BINARY_DIR}/drm SYMBOLIC)
target_include_directories(made_up_amdgpu SYSTEM PRIVATE ${runtime}/include ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME Hip.RunsOnAmdsRealRuntime COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_real_hip.py)
set_tests_properties(Hip.RunsOnAmdsRealRuntime PROPERTIES ENVIRONMENT
    "HIP_WORKER=$<TARGET_FILE:gpuready-hip>;HIP_RUNTIME=${runtime}/lib;MADE_UP_AMDGPU=$<TARGET_FILE:made_up_amdgpu>")
