# Sources are found by pattern, so adding a file or a unit test needs no edit here.
cmake_minimum_required(VERSION 3.22)
project(stc VERSION 0.1.0 LANGUAGES C)

option(STC_WERROR "Treat warnings as errors" OFF)
option(STC_TESTS "Build the unit tests" ON)
option(STC_FUZZ "Build for libFuzzer, with clang" OFF)
option(STC_COVERAGE "Count the lines that run, for gcov" OFF)
set(STC_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

# What stc loads or links at run time. codegen/installation.h says where it looks.
set(STC_SUPPORT_PATH lib/stc)
set(STC_SUPPORT_DIR ${PROJECT_BINARY_DIR}/${STC_SUPPORT_PATH})
set(STC_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${STC_SUPPORT_DIR} ${STC_GENERATED_DIR})

include(cmake/flags.cmake)
include(cmake/dependencies.cmake)

# Sets `variable` to the files that match the patterns, at any depth.
function(stc_glob variable)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${files} PARENT_SCOPE)
endfunction()

# A layer is a static library of a directory's sources, less those that match EXCLUDE.
function(stc_layer directory)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "EXCLUDE" "USES")
    stc_glob(sources ${directory}/*.c)
    if(layer_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX "/${directory}/${layer_EXCLUDE}$")
    endif()
    add_library(stc_${directory} STATIC ${sources})
    target_link_libraries(stc_${directory} PUBLIC ${layer_USES})
endfunction()

stc_layer(stdlib USES ${STC_ARCHIVES} m Threads::Threads ${CMAKE_DL_LIBS})
stc_layer(runtime EXCLUDE "(job/main\\.c|plugins/.*|flink/jni/.*)" USES stc_stdlib)
stc_layer(codegen EXCLUDE "llvm/plugin/[^/]*" USES ${STC_ZIP_ARCHIVE} stc_runtime)
stc_layer(compiler EXCLUDE "cli/.*" USES stc_codegen)

include(cmake/codegen.cmake)
include(cmake/functions.cmake)
include(cmake/page.cmake)
include(cmake/plugins.cmake)
include(cmake/jobs.cmake)
include(cmake/flink.cmake)
include(cmake/library.cmake)

stc_glob(cli_sources compiler/cli/*.c)
add_executable(stc ${cli_sources})
target_link_libraries(stc PRIVATE stc_library ${STC_EDITOR_ARCHIVES} stc_stdlib)
target_compile_definitions(stc PRIVATE STC_VERSION="${PROJECT_VERSION}")

include(cmake/install.cmake)
include(cmake/package.cmake)

if(STC_TESTS)
    enable_testing()
    include(cmake/tests.cmake)
    include(cmake/fuzz.cmake)
endif()
