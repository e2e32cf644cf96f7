# The Debian package, which `cpack` makes from what `cmake --install` copies.

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The stc maintainers")
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "streaming SQL compiler")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "stc turns an Apache Flink SQL script into a small native executable that gives
the same changelog, with no JVM and no cluster.")

# gcc links jobs, and clang compiles functions in C for LLVM. A client library is loaded only by a
# job that uses it.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc_version)
string(REGEX MATCH "[0-9.]+" libc_version "${libc_version}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libc6 (>= ${libc_version}), libc6-dev, gcc, binutils, libllvm19, clang-19, tzdata")
list(JOIN STC_CLIENT_PACKAGES ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

include(CPack)
