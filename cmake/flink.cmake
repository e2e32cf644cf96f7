# The host of `--target flink`: its Java classes, and their native methods. It is built only where
# there is a JDK, and a folder of Flink's jars to compile against.

set(STC_FLINK_JARS "$ENV{STC_FLINK_JARS}" CACHE PATH "A folder with the jars of Flink 2.2")
find_package(Java 11 QUIET COMPONENTS Development)
if(NOT Java_FOUND OR NOT STC_FLINK_JARS)
    return()
endif()

set(folder ${STC_SUPPORT_DIR}/flink)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} compiler)
cmake_path(GET compiler PARENT_PATH programs)

stc_glob(sources runtime/flink/jni/*.c)
add_library(stc_flink_jni STATIC ${sources})
target_include_directories(stc_flink_jni SYSTEM PRIVATE ${programs}/../include
                           ${programs}/../include/linux)
target_compile_options(stc_flink_jni PRIVATE -Wno-unused-parameter)
set_target_properties(stc_flink_jni PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${folder})
configure_file(runtime/flink/jni/exports.map ${folder}/exports.map COPYONLY)

stc_glob(sources runtime/flink/java/*.java)
set(classes ${STC_GENERATED_DIR}/classes)
if(STC_WERROR)
    set(strictness -Werror)
endif()
# Joining strings in line spares each JVM the start of a bootstrap method.
add_custom_command(
    OUTPUT ${folder}/host.jar
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 11 -encoding UTF-8 -proc:none -XDstringConcat=inline
            -Xlint:all,-path,-serial,-try,-classfile ${strictness} -cp "${STC_FLINK_JARS}/*"
            -d ${classes} ${sources}
    COMMAND ${Java_JAR_EXECUTABLE} --create --file ${folder}/host.jar --main-class stc.flink.Main
            -C ${classes} .
    DEPENDS ${sources}
    COMMENT "Building the Java host" VERBATIM)
add_custom_target(stc_flink_host DEPENDS ${folder}/host.jar)
add_dependencies(stc_support stc_flink_jni stc_flink_host)
