# Gathers the archives that `stc compile` links a job with, so that it needs only `cc` to do so.

add_library(stc_job_main STATIC runtime/job/main.c)
target_compile_definitions(stc_job_main PRIVATE STC_VERSION="${PROJECT_VERSION}")
set(job_layers stc_job_main stc_runtime stc_stdlib)

set_target_properties(${job_layers} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${STC_SUPPORT_DIR})
add_dependencies(stc_support ${job_layers})
file(COPY ${STC_ARCHIVES} DESTINATION ${STC_SUPPORT_DIR})

set(job_archives)
foreach(layer ${job_layers})
    list(APPEND job_archives lib${layer}.a)
    if(NOT STC_SANITIZE)
        target_compile_definitions(${layer} PRIVATE $<$<NOT:$<CONFIG:Debug>>:NDEBUG>)
    endif()
endforeach()
foreach(archive ${STC_ARCHIVES})
    cmake_path(GET archive FILENAME name)
    list(APPEND job_archives ${name})
endforeach()

list(JOIN job_archives "\", \"" STC_JOB_ARCHIVES)
configure_file(cmake/build_config.h.in ${STC_GENERATED_DIR}/codegen/build_config.h)
