find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
# Optimising test code only slows the build.
add_compile_options(-O0)

set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# Rules and plans are the same code on every system, so only what touches Windows is tested there.
if(WIN32)
    add_library(test_main OBJECT support/main.cpp support/paths.cpp)
    target_link_libraries(test_main PUBLIC gpuready_app GTest::gmock GTest::gtest)
    add_subdirectory(kernels)
    add_subdirectory(windows)
    return()
endif()

find_package(SQLiteCpp REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX "/main\\.cpp$")
add_library(test_support STATIC ${support})
compile_by_folder(test_support)
target_link_libraries(test_support PUBLIC gpuready_app GTest::gmock GTest::gtest ${RAPIDCHECK})
file(GLOB tables CONFIGURE_DEPENDS ../db/data/*.csv ../db/schema/*.sql)
file(GLOB frozen CONFIGURE_DEPENDS db/frozen/*.csv)
add_custom_command(OUTPUT frozen.sqlite
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/db/tools/compile_catalog.py ${PROJECT_SOURCE_DIR}/db frozen.sqlite ${frozen}
    DEPENDS ${tables} ${frozen})
target_sources(test_support PRIVATE frozen.sqlite)

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC test_support)

# One program, FOLDER_tests, from every *_test.cpp below FOLDER.
function(add_folder_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    add_executable(${folder}_tests ${sources})
    compile_by_folder(${folder}_tests "tests/app/(fit|planner|rules)" "tests/app/(cli|setup)" "tests/app/(assistant|live)")
    target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${folder})
endfunction()

add_folder_tests(probes gpuready_probes)
add_folder_tests(db gpuready_db SQLiteCpp)
add_folder_tests(app gpuready_cli)
add_dependencies(app_tests gpuready gpuready-opencl)
add_test(NAME Lint.Layers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_layers.py)
add_test(NAME Tools.Behind COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_behind.py)
add_test(NAME Tools.WindowsLibraries COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_windows_libraries.py)

# Folders with needs of their own: fixtures to compile, test doubles, a display.
file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    if(folder AND NOT folder MATCHES "^(windows$|kernels/)")
        add_subdirectory(${folder})
    endif()
endforeach()
