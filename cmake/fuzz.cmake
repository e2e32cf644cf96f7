# The fuzz targets: with STC_FUZZ as the program `fuzzer`, and otherwise as a test that replays
# tests/fuzz/inputs.

stc_glob(fuzz_sources tests/fuzz/support/*.c tests/fuzz/targets/*.c)
if(STC_FUZZ)
    set(fuzz_program fuzzer)
    add_executable(fuzzer ${fuzz_sources} tests/fuzz/fuzzer.c)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    set(fuzz_program fuzz_replay)
    add_executable(fuzz_replay ${fuzz_sources} tests/fuzz/replay.c)
    add_test(NAME fuzz_replay COMMAND fuzz_replay ${PROJECT_SOURCE_DIR}/tests/fuzz/inputs)
    add_library(fuzzer OBJECT EXCLUDE_FROM_ALL tests/fuzz/fuzzer.c) # Gives the linter its flags.
endif()

# They link copies of the layers, in which these calls go to tests/fuzz/support/confinement.c.
set(confined_calls access dlopen fopen getaddrinfo iconv_open lstat mkdir open opendir posix_spawnp
                   realpath rename scandir socket stat unlink)
set(confined_in_compiler tcc_unit_load)
foreach(layer compiler codegen runtime stdlib)
    set(renamings ${confined_calls} ${confined_in_${layer}})
    list(TRANSFORM renamings REPLACE ".+" "--redefine-sym=\\0=confined_\\0")
    set(archive ${STC_GENERATED_DIR}/libconfined_${layer}.a)
    add_custom_command(
        OUTPUT ${archive}
        COMMAND ${CMAKE_OBJCOPY} ${renamings} $<TARGET_FILE:stc_${layer}> ${archive}
        DEPENDS stc_${layer}
        COMMENT "Confining stc_${layer}" VERBATIM)
    target_sources(${fuzz_program} PRIVATE ${archive})
    target_link_libraries(${fuzz_program} PRIVATE ${archive})
endforeach()
target_link_libraries(${fuzz_program} PRIVATE stc_snappy -l:libsnappy.so.1 ${STC_ZIP_ARCHIVE}
                      ${STC_ARCHIVES} m Threads::Threads)
target_compile_definitions(${fuzz_program} PRIVATE FUZZ_TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
