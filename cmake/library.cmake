# libstc as programs get it: one archive, its headers, a pkg-config file and a CMake package. The
# build tree has them in the same places as an installation.

# ---- The archive. It holds the libraries that it uses, and only the names of stc.h are global.

set(library_object ${STC_GENERATED_DIR}/libstc.o)
set(inner_layers stc_codegen stc_runtime stc_stdlib)
list(TRANSFORM inner_layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE inner_archives)
add_custom_command(
    OUTPUT ${library_object}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${library_object}
            --whole-archive $<TARGET_FILE:stc_compiler> --no-whole-archive
            ${inner_archives} ${STC_ZIP_ARCHIVE} ${STC_ARCHIVES}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=stc_* ${library_object}
    DEPENDS stc_compiler ${inner_layers}
    COMMENT "Hiding the private symbols of libstc" VERBATIM)

add_library(stc_library STATIC ${library_object})
set_target_properties(stc_library PROPERTIES OUTPUT_NAME stc LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY lib)
add_dependencies(stc_library stc_support)
install(TARGETS stc_library DESTINATION lib)

set(STC_LINK_FLAGS -lm -ldl -pthread ${STC_INSTRUMENTATION})
target_link_libraries(stc_library INTERFACE ${STC_LINK_FLAGS})

# ---- The headers

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(header compiler/api/stc.h runtime/functions/stc_function.h)
    cmake_path(GET header FILENAME name)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
target_include_directories(stc_library INTERFACE ${PROJECT_BINARY_DIR}/include)
install(FILES compiler/api/stc.h DESTINATION include)

# ---- The packages, which find the rest from where they are

include(CMakePackageConfigHelpers)
list(JOIN STC_LINK_FLAGS " " STC_LINK_LINE)
configure_file(cmake/stc.pc.in lib/pkgconfig/stc.pc @ONLY)
configure_file(cmake/stc-config.cmake.in lib/cmake/stc/stc-config.cmake @ONLY)
write_basic_package_version_file(lib/cmake/stc/stc-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/pkgconfig ${PROJECT_BINARY_DIR}/lib/cmake
        DESTINATION lib)

# ---- examples/library/NAME.c is built as examples/NAME, by the target NAME_example

stc_glob(example_sources examples/library/*.c)
foreach(source ${example_sources})
    cmake_path(GET source STEM name)
    add_executable(${name}_example ${source})
    target_link_libraries(${name}_example PRIVATE stc_library)
    set_target_properties(${name}_example PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY examples)
endforeach()

# ---- A benchmark, built on request

add_executable(pushed_rows EXCLUDE_FROM_ALL tests/bench/pushed_rows.c)
target_link_libraries(pushed_rows PRIVATE stc_library)
