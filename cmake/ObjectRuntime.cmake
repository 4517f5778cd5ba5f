# The runtime of `export --to object`, as LLVM bitcode that an export retargets. It is left unoptimised, so all that it
# keeps of the machine it was compiled for is the layout of its structs and which system it calls.

find_program(LOOPWRIGHT_CLANG NAMES clang-${LLVM_VERSION_MAJOR} clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# loopwright_embed_object_runtime(TARGET FOLDER FILE...) lets TARGET include object_runtimes.inc. FOLDER is
# resources/export, and the files are those under it.
function(loopwright_embed_object_runtime target folder)
    # The names are those of `runtime_variant`. RISC-V marks each `int` as extended, which some machines need and none minds.
    set(variants posix64 posix32 posix32_packed windows64 windows32)
    set(triples riscv64-linux-gnu riscv32-linux-gnu i686-linux-gnu x86_64-windows-msvc i686-windows-msvc)
    set(compiled ${CMAKE_CURRENT_BINARY_DIR}/generated/bitcode)
    file(MAKE_DIRECTORY ${compiled})
    foreach(variant triple IN ZIP_LISTS variants triples)
        add_custom_command(OUTPUT ${compiled}/${variant} DEPENDS ${ARGN} WORKING_DIRECTORY ${folder} VERBATIM
                           COMMAND ${LOOPWRIGHT_CLANG} --target=${triple} -std=c11 -ffreestanding -nostdlibinc
                                   -Wall -Wextra -Wno-unused-function -Werror -O2 -Xclang -disable-llvm-passes
                                   -fno-ident -fno-stack-protector -emit-llvm -c object/runtime.c
                                   -o ${compiled}/${variant})
    endforeach()
    list(TRANSFORM variants PREPEND ${compiled}/)
    loopwright_embed(${target} object_runtimes ${compiled} ${variants})
endfunction()
