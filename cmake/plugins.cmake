# The connectors' plug-ins: a module that stc loads, and an archive that a compiled job links.

function(stc_static_client name client)
    set(object ${STC_SUPPORT_DIR}/${name}_client.o)
    list(TRANSFORM ARGN PREPEND -l:)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--strip-debug -o ${object}
                -Wl,--whole-archive -l:${client} -Wl,--no-whole-archive ${ARGN}
        COMMENT "Gathering the ${name} client for static jobs" VERBATIM)
    add_custom_target(stc_${name}_client DEPENDS ${object})
    add_dependencies(stc_support stc_${name}_client)
endfunction()

# Builds runtime/plugins/NAME. A job links the client by its soname, and so needs no -dev package.
# With STATIC, a static job links the first of those archives instead, and what it uses of the rest.
function(stc_plugin name soname package)
    cmake_parse_arguments(PARSE_ARGV 3 plugin "" "INCLUDE" "STATIC")
    set(can_be_static false)
    if(plugin_STATIC)
        set(can_be_static true)
        stc_static_client(${name} ${plugin_STATIC})
    endif()
    set(row "{\"${name}\", \"${soname}\", \"${package}\", ${can_be_static}}")
    set(STC_PLUGINS "${STC_PLUGINS}${row}, " PARENT_SCOPE)
    set(STC_CLIENT_PACKAGES ${STC_CLIENT_PACKAGES} ${package} PARENT_SCOPE)

    stc_glob(sources runtime/plugins/${name}/*.c)
    add_library(stc_${name} STATIC ${sources})
    target_include_directories(stc_${name} SYSTEM PRIVATE ${plugin_INCLUDE})
    add_library(stc_${name}_module MODULE $<TARGET_OBJECTS:stc_${name}>)
    target_link_libraries(stc_${name}_module PRIVATE stc_runtime -l:${soname})
    target_link_options(stc_${name}_module PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
    set_target_properties(stc_${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${STC_SUPPORT_DIR})
    set_target_properties(stc_${name}_module PROPERTIES PREFIX "" OUTPUT_NAME stc_${name}
                          LIBRARY_OUTPUT_DIRECTORY ${STC_SUPPORT_DIR})
    add_dependencies(stc_support stc_${name} stc_${name}_module)
endfunction()

stc_plugin(kafka librdkafka.so.1 librdkafka1)
stc_plugin(mysql libmariadb.so.3 libmariadb3 INCLUDE /usr/include/mariadb)
stc_plugin(postgresql libpq.so.5 libpq5 INCLUDE /usr/include/postgresql)
stc_plugin(sqlite libsqlite3.so.0 libsqlite3-0 STATIC libsqlite3.a)
stc_plugin(http libcurl.so.4 libcurl4)
stc_plugin(snappy libsnappy.so.1 libsnappy1v5 STATIC libsnappy.a libstdc++.a)
