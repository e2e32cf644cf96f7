# The parts of codegen/ that are not plain sources.

# Everything in STC_SUPPORT_DIR.
add_custom_target(stc_support ALL)

# ---- The table of helpers

stc_glob(helper_headers stdlib/*.h runtime/*.h)
set(helper_table ${STC_GENERATED_DIR}/codegen/ir/helpers)
add_custom_command(
    OUTPUT ${helper_table}.h ${helper_table}.c
    COMMAND ${STC_PYTHON} ${PROJECT_SOURCE_DIR}/tools/generate_helpers.py
            --root ${PROJECT_SOURCE_DIR} --output ${helper_table} ${helper_headers}
    DEPENDS tools/generate_helpers.py ${helper_headers}
    COMMENT "Collecting helpers" VERBATIM)
target_sources(stc_codegen PRIVATE ${helper_table}.h ${helper_table}.c)

# A sanitizer would register every entry, and so keep the linker from dropping unused helpers.
set_source_files_properties(${helper_table}.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

# ---- libtcc, whose archive exports names such as `load` and `next`. See also codegen/tcc/guard.h.

set(tcc_object ${STC_GENERATED_DIR}/libtcc.o)
add_custom_command(
    OUTPUT ${tcc_object}
    COMMAND ${CMAKE_LINKER} -r --whole-archive ${STC_TCC_ARCHIVE} -o ${tcc_object}
    # In a call of its own, as GNU's and LLVM's objcopy disagree on whether renaming comes first.
    COMMAND ${CMAKE_OBJCOPY} --globalize-symbol=in_sizeof --globalize-symbol=in_generic
            ${tcc_object}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym global_expr=tcc_global_expr
            --redefine-sym cur_switch=tcc_cur_switch --redefine-sym in_sizeof=tcc_in_sizeof
            --redefine-sym in_generic=tcc_in_generic ${tcc_object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tcc_*
            --redefine-sym exit=libtcc_exit --redefine-sym __fprintf_chk=libtcc_print
            --redefine-sym open=libtcc_open ${tcc_object}
    DEPENDS ${STC_TCC_ARCHIVE}
    COMMENT "Hiding the private symbols of libtcc" VERBATIM)
target_sources(stc_codegen PRIVATE ${tcc_object})

# ---- The bitcode of hot helpers

stc_glob(hot_sources stdlib/*_hot.c runtime/*_hot.c)
set(hot_bitcode)
foreach(source ${hot_sources})
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER ${name} stem)
    set(bitcode ${STC_GENERATED_DIR}/${stem}.bc)
    add_custom_command(
        OUTPUT ${bitcode}
        COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${STC_CLANG} -std=gnu17 -O2 -fPIC -DNDEBUG
                ${STC_LANGUAGE_FLAGS} -I${PROJECT_SOURCE_DIR} -MD -MF ${bitcode}.d
                -emit-llvm -c ${source} -o ${bitcode}
        DEPENDS ${source}
        DEPFILE ${bitcode}.d
        COMMENT "Building bitcode of ${name}" VERBATIM)
    list(APPEND hot_bitcode ${bitcode})
endforeach()

set(hot_imports ${STC_GENERATED_DIR}/hot_imports.c)
add_custom_command(
    OUTPUT ${STC_SUPPORT_DIR}/hot.bc ${hot_imports}
    COMMAND ${STC_PYTHON} ${PROJECT_SOURCE_DIR}/tools/build_bitcode.py --llvm ${STC_LLVM_PREFIX}/bin
            --library ${STC_SUPPORT_DIR}/hot.bc --imports ${hot_imports} ${hot_bitcode}
    DEPENDS tools/build_bitcode.py ${hot_bitcode}
    COMMENT "Joining the bitcode of hot helpers" VERBATIM)
target_sources(stc_codegen PRIVATE ${hot_imports})

# ---- The LLVM plug-in

stc_glob(plugin_sources codegen/llvm/plugin/*.c)
add_library(stc_llvm MODULE ${plugin_sources})
target_include_directories(stc_llvm SYSTEM PRIVATE ${STC_LLVM_PREFIX}/include)
target_link_libraries(stc_llvm PRIVATE stc_stdlib ${STC_LLVM_LIBRARY})
target_link_options(stc_llvm PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(stc_llvm PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${STC_SUPPORT_DIR})
add_dependencies(stc_support stc_llvm)

# ---- The processors that LLVM knows, each with its features

# Given a name that it does not know, clang lists those that it does. It then writes the features of
# each beside a function that is compiled for it.
if(NOT STC_CPUS)
    execute_process(COMMAND ${STC_CLANG} -march=list -fsyntax-only -x c /dev/null
                    ERROR_VARIABLE message)
    string(REGEX REPLACE ".*values are: ([^\n]*).*" "\\1" cpus "${message}")
    string(REPLACE ", " ";" cpus "${cpus}")
    set(probe "")
    foreach(cpu ${cpus})
        string(MAKE_C_IDENTIFIER ${cpu} name)
        string(APPEND probe "__attribute__((target(\"arch=${cpu}\"))) void for_${name}(void) {}\n")
    endforeach()
    file(WRITE ${STC_GENERATED_DIR}/cpus.c "${probe}")
    execute_process(COMMAND ${STC_CLANG} -S -emit-llvm -o - ${STC_GENERATED_DIR}/cpus.c
                    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
    set(pattern [["target-cpu"=("[^"]*") "target-features"="([^"]*)"]])
    string(REGEX MATCHALL ${pattern} rows "${listing}")
    list(TRANSFORM rows REPLACE ${pattern} [[{\1, "\2,"}]])
    list(JOIN rows ", " rows)
    set(STC_CPUS "${rows}" CACHE INTERNAL "")
endif()
