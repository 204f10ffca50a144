include(GNUInstallDirs)

set(commands gpuready gpuready-gui)
get_property(workers GLOBAL PROPERTY GPUREADY_WORKERS)

# The programs find each other side by side, and the links are relative, so the installed tree can be moved.
set_target_properties(${commands} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${commands} ${workers} gpuready-nvml gpuready-dxcore DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/gpuready)
foreach(command IN LISTS commands)
    file(RELATIVE_PATH target ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/gpuready/${command})
    file(CREATE_LINK ${target} ${CMAKE_CURRENT_BINARY_DIR}/${command} SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${command} TYPE BIN)
endforeach()

set(resources ${PROJECT_SOURCE_DIR}/resources)
install(FILES ${resources}/desktop/gpuready.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${resources}/desktop/local.gpuready.gpuready.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ${resources}/icons/gpuready.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
# The manual pages and the shells' completions.
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ TYPE DATA OPTIONAL)

set(documents ${CMAKE_INSTALL_DATADIR}/doc/gpuready)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE LICENSE.cuda-exception
    DESTINATION ${documents})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${documents})

# gpuready-cuda contains NVIDIA's CUDA runtime.
get_target_property(cuda_bin gpuready-cuda CUDA_BIN)
if(cuda_bin)
    find_file(cuda_licence NAMES EULA.txt LICENSE PATHS ${cuda_bin}/.. NO_DEFAULT_PATH NO_CACHE)
    if(cuda_licence)
        install(FILES ${cuda_licence} DESTINATION ${documents}/licences RENAME nvidia-cuda.txt)
    endif()
endif()

# The head of the portable file. It is no PIE, which older file managers take for a library and refuse to start.
find_library(ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS launcher/*.cpp)
add_executable(launcher ${sources})
compile_by_folder(launcher)
set_target_properties(launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    EXCLUDE_FROM_ALL $<NOT:$<BOOL:${GPUREADY_TESTS}>>)
target_link_libraries(launcher PRIVATE ${ZSTD_LIBRARY})
target_link_options(launcher PRIVATE -no-pie)

if(GPUREADY_STATIC_LIBSTDCXX AND NOT GPUREADY_SANITIZE)
    target_link_options(launcher PRIVATE -static-libstdc++ -static-libgcc)
    add_library(old_glibc STATIC old_glibc.cpp)
    foreach(target launcher ${workers})
        target_link_libraries(${target} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,old_glibc>)
    endforeach()
endif()
