# The libraries that each system finds in its own way.
find_package(ZLIB REQUIRED)
find_package(re2 REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(YAML_LIBRARY yaml-cpp REQUIRED)
set(probe_libraries ${ZIP_LIBRARY} ${ZSTD_LIBRARY} ${YAML_LIBRARY} ZLIB::ZLIB cfgmgr32 powrprof setupapi userenv wevtapi)
set(pattern_libraries re2::re2)

include_directories(SYSTEM $ENV{GPUREADY_WINDOWS_LIBRARIES}/include)
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED) # its headers are in that folder
add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN ZIP_STATIC YAML_CPP_STATIC_DEFINE)
