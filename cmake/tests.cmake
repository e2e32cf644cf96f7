# Each NAME_test.c under tests/unit is a cmocka program, built as tests/NAME_test and run by ctest.

find_library(STC_CMOCKA cmocka REQUIRED)

stc_glob(support_sources tests/unit/support/*.c)
add_library(stc_test_support STATIC ${support_sources})
target_link_libraries(stc_test_support PUBLIC stc_compiler ${STC_CMOCKA})

stc_glob(test_sources tests/unit/*_test.c)
foreach(source ${test_sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE stc_test_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    add_dependencies(${name} stc_support)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# test_library.py builds this against an installation. Its target only gives the linter its flags.
add_executable(outside_program EXCLUDE_FROM_ALL tests/integration/project/outside/program.c)
target_link_libraries(outside_program PRIVATE stc_library)

# The conformance suites, which spread themselves over the cores.
if(STC_INSTRUMENTATION)
    set(gate_flags --light)
endif()
add_test(NAME conformance
         COMMAND ${STC_PYTHON} tests/conformance/gate.py --stc $<TARGET_FILE:stc> ${gate_flags}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(conformance PROPERTIES RUN_SERIAL TRUE)

set(generated_count 800)
if(STC_SANITIZE)
    set(generated_count 120)
endif()
add_test(NAME generated
         COMMAND ${STC_PYTHON} tests/generated/search.py --stc $<TARGET_FILE:stc>
                 --count ${generated_count} --shrink 1
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
