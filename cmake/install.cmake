# What `cmake --install` copies, beside the library (library.cmake). docs/install.md has the tree.

install(TARGETS stc DESTINATION bin)
install(DIRECTORY ${STC_SUPPORT_DIR}/ DESTINATION ${STC_SUPPORT_PATH})

# ---- The man page and the completions, which are made from the command's own help

set(documenter ${PROJECT_SOURCE_DIR}/tools/document_command.py)
set(share ${PROJECT_BINARY_DIR}/share)
if(NOT STC_SANITIZE STREQUAL thread) # Such a command starts only without random addresses.
    add_custom_command(TARGET stc POST_BUILD
                       COMMAND ${STC_PYTHON} ${documenter} $<TARGET_FILE:stc> ${share} VERBATIM)
    set_property(TARGET stc APPEND PROPERTY LINK_DEPENDS ${documenter})
    install(DIRECTORY ${share}/ DESTINATION share)
endif()

# ---- The manual and the examples, which stay out of share/doc because small systems drop that

install(FILES README.md LICENSE NOTICE DESTINATION share/doc/stc)
install(DIRECTORY docs DESTINATION share/doc/stc)
install(DIRECTORY examples DESTINATION share/stc PATTERN output EXCLUDE)
file(MAKE_DIRECTORY ${share}/doc/stc)
file(CREATE_LINK ../../stc/examples ${share}/doc/stc/examples SYMBOLIC)

# ---- Debian's statement of copyright and licence, for each package that NOTICE names

file(STRINGS NOTICE rows REGEX "^    [^ ].* [a-z0-9+-]+-dev$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS NOTICE)
foreach(row ${rows})
    string(REGEX MATCH "[^ ]+$" package "${row}")
    file(REAL_PATH /usr/share/doc/${package}/copyright statement)
    install(FILES ${statement} DESTINATION share/stc/licenses RENAME ${package}.txt OPTIONAL)
endforeach()
file(GLOB texts /usr/share/common-licenses/LGPL-2.1 /usr/share/common-licenses/GPL-3)
install(FILES ${texts} DESTINATION share/stc/licenses)
install(FILES NOTICE DESTINATION share/doc/stc RENAME copyright)
