# The host of `--target flink`: its Java classes, and their native methods. It is built only where
# there is a JDK, and a folder of Flink's jars to compile against.

set(STC_FLINK_JARS "$ENV{STC_FLINK_JARS}" CACHE PATH "A folder with the jars of Flink 2.2")
set(folder ${STC_SUPPORT_DIR}/flink)

# Sets `variable` to the folder of a JDK 11 or later. It is not cached, as a JDK may come or go.
function(stc_find_jdk variable)
    find_program(javac javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin NO_CACHE)
    if(javac)
        file(REAL_PATH ${javac} javac)
        cmake_path(SET home NORMALIZE ${javac}/../..)
    endif()
    if(javac AND EXISTS ${home}/include/jni.h AND EXISTS ${home}/release)
        file(STRINGS ${home}/release is_recent REGEX "^JAVA_VERSION=.(1[1-9]|[2-9][0-9])")
    endif()
    if(is_recent)
        set(${variable} ${home} PARENT_SCOPE)
    endif()
endfunction()

stc_find_jdk(jdk)
if(STC_FLINK_JARS)
    file(GLOB jars ${STC_FLINK_JARS}/*.jar)
    file(GLOB kafka_connector ${STC_FLINK_JARS}/flink-sql-connector-kafka-*.jar)
endif()
if(STC_INSTRUMENTATION) # A JVM cannot load such code.
    return()
elseif(NOT jdk OR NOT kafka_connector)
    if(jdk)
        set(lack "Flink's jars in STC_FLINK_JARS, which `./dev build` fetches")
    else()
        set(lack "a JDK, version 11 or later")
    endif()
    message(STATUS "Leaving out the host of --target flink: it needs ${lack}")
    file(REMOVE_RECURSE ${folder})
    return()
endif()

stc_glob(sources runtime/flink/jni/*.c)
add_library(stc_flink_jni STATIC ${sources})
target_include_directories(stc_flink_jni SYSTEM PRIVATE ${jdk}/include ${jdk}/include/linux)
target_compile_options(stc_flink_jni PRIVATE -Wno-unused-parameter)
set_target_properties(stc_flink_jni PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${folder})
configure_file(runtime/flink/jni/exports.map ${folder}/exports.map COPYONLY)
configure_file(${kafka_connector} ${folder}/kafka.jar COPYONLY)

stc_glob(sources runtime/flink/java/*.java)
set(classes ${STC_GENERATED_DIR}/classes)
if(STC_WERROR)
    set(strictness -Werror)
endif()
# Joining strings in line spares each JVM the start of a bootstrap method.
add_custom_command(
    OUTPUT ${folder}/host.jar
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${jdk}/bin/javac --release 11 -encoding UTF-8 -proc:none -XDstringConcat=inline
            -Xlint:all,-path,-serial,-try,-classfile ${strictness} -cp "${STC_FLINK_JARS}/*"
            -d ${classes} ${sources}
    COMMAND ${jdk}/bin/jar --create --file ${folder}/host.jar --main-class stc.flink.Main
            -C ${classes} .
    DEPENDS ${sources} ${jars}
    COMMENT "Building the Java host" VERBATIM)
add_custom_target(stc_flink_host DEPENDS ${folder}/host.jar)
add_dependencies(stc_support stc_flink_jni stc_flink_host)
