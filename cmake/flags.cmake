# Compiler and linker flags for every target.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()

# NDEBUG is left out: only the code that rows pass through drops its assertions (jobs.cmake).
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(${PROJECT_SOURCE_DIR} ${STC_GENERATED_DIR})

# Flags that change what code means, which the bitcode of hot helpers shares. A fused multiply-add
# rounds once where Java rounds twice.
set(STC_LANGUAGE_FLAGS -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fno-semantic-interposition)

add_compile_options(
    ${STC_LANGUAGE_FLAGS} -ffunction-sections -fdata-sections
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla
    -Wno-missing-field-initializers
    -Werror=switch -Werror=implicit-function-declaration -Werror=incompatible-pointer-types
    -Werror=int-conversion -Werror=return-type)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(STC_WERROR)
    add_compile_options(-Werror)
endif()

# STC_INSTRUMENTATION is the flag that all that links with an instrumented build needs.
set(STC_INSTRUMENTATION "")
if(STC_SANITIZE)
    set(STC_INSTRUMENTATION -fsanitize=${STC_SANITIZE})
    add_compile_options(-fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    # The checks' descriptors need half a million relocations, a third of a short run's time.
    string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
elseif(STC_COVERAGE)
    set(STC_INSTRUMENTATION --coverage)
    add_compile_options(-fprofile-update=atomic)
endif()
add_compile_options(${STC_INSTRUMENTATION})
add_link_options(${STC_INSTRUMENTATION})

if(STC_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link -DSTC_FUZZING -O1 -gline-tables-only)
endif()

# With relative paths, several checkouts share one cache.
find_program(STC_CCACHE ccache)
if(STC_CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${STC_CCACHE})
    add_compile_options(-fdebug-prefix-map=${PROJECT_BINARY_DIR}=.)
elseif(NOT CMAKE_C_COMPILER_LAUNCHER) # Assertions then name no folder of this machine either.
    add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
                        -ffile-prefix-map=${PROJECT_BINARY_DIR}/=)
endif()
