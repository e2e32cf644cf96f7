# Finds the libraries and programs that the build needs.

find_package(Threads REQUIRED)
find_program(STC_PYTHON python3 REQUIRED)

# Static archives keep start-up short, and let a compiled job hold only what it calls.
set(STC_ARCHIVES)
foreach(name xxhash pcre2-8 utf8proc z zstd bz2 lzma md jansson event)
    find_library(STC_ARCHIVE_${name} lib${name}.a REQUIRED)
    list(APPEND STC_ARCHIVES ${STC_ARCHIVE_${name}})
endforeach()

# The shell's line editor, and what that needs.
set(STC_EDITOR_ARCHIVES)
foreach(name edit tinfo bsd)
    find_library(STC_ARCHIVE_${name} lib${name}.a REQUIRED)
    list(APPEND STC_EDITOR_ARCHIVES ${STC_ARCHIVE_${name}})
endforeach()

find_library(STC_TCC_ARCHIVE libtcc.a REQUIRED)
find_library(STC_ZIP_ARCHIVE libminizip.a REQUIRED)

find_program(STC_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${STC_LLVM_CONFIG} --prefix OUTPUT_VARIABLE STC_LLVM_PREFIX
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_library(STC_LLVM_LIBRARY LLVM PATHS ${STC_LLVM_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)
find_program(STC_CLANG clang PATHS ${STC_LLVM_PREFIX}/bin NO_DEFAULT_PATH REQUIRED)
