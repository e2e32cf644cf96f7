# The page of --http, which the runtime holds as text.

set(page_folder ${PROJECT_SOURCE_DIR}/runtime/monitor/http/page)
set(page_source ${STC_GENERATED_DIR}/page.c)
stc_glob(page_files ${page_folder}/*)
add_custom_command(
    OUTPUT ${page_source}
    COMMAND ${STC_PYTHON} ${PROJECT_SOURCE_DIR}/tools/embed_page.py --output ${page_source}
            ${page_folder}/page.html
    DEPENDS tools/embed_page.py ${page_files}
    COMMENT "Embedding the page" VERBATIM)
target_sources(stc_runtime PRIVATE ${page_source})
