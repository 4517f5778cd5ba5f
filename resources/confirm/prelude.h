// Comes before a program or a sketch that `loopwright confirm` compiles. It makes each `realize` and `compile_to_*`
// report its pipeline to the runner first, which takes over at the one that is wanted.
#pragma once

namespace Halide {
class Func;
class Pipeline;
} // namespace Halide

namespace loopwright {
void reach(const Halide::Func& func);
void reach(const Halide::Pipeline& pipeline);
} // namespace loopwright

// Func and Pipeline each declare this method once, and no other class does, so it is where both get one more.
#define clear_custom_lowering_passes()                                                                                 \
    clear_custom_lowering_passes();                                                                                    \
    auto& loopwright_reach() {                                                                                         \
        ::loopwright::reach(*this);                                                                                    \
        return *this;                                                                                                  \
    }
#include "Halide.h"
#undef clear_custom_lowering_passes

#define realize(...) loopwright_reach().realize(__VA_ARGS__)
#define compile_to(...) loopwright_reach().compile_to(__VA_ARGS__)
#define compile_to_assembly(...) loopwright_reach().compile_to_assembly(__VA_ARGS__)
#define compile_to_bitcode(...) loopwright_reach().compile_to_bitcode(__VA_ARGS__)
#define compile_to_c(...) loopwright_reach().compile_to_c(__VA_ARGS__)
#define compile_to_callable(...) loopwright_reach().compile_to_callable(__VA_ARGS__)
#define compile_to_conceptual_stmt(...) loopwright_reach().compile_to_conceptual_stmt(__VA_ARGS__)
#define compile_to_file(...) loopwright_reach().compile_to_file(__VA_ARGS__)
#define compile_to_header(...) loopwright_reach().compile_to_header(__VA_ARGS__)
#define compile_to_llvm_assembly(...) loopwright_reach().compile_to_llvm_assembly(__VA_ARGS__)
#define compile_to_lowered_stmt(...) loopwright_reach().compile_to_lowered_stmt(__VA_ARGS__)
#define compile_to_module(...) loopwright_reach().compile_to_module(__VA_ARGS__)
#define compile_to_multitarget_object_files(...) loopwright_reach().compile_to_multitarget_object_files(__VA_ARGS__)
#define compile_to_multitarget_static_library(...) loopwright_reach().compile_to_multitarget_static_library(__VA_ARGS__)
#define compile_to_object(...) loopwright_reach().compile_to_object(__VA_ARGS__)
#define compile_to_static_library(...) loopwright_reach().compile_to_static_library(__VA_ARGS__)
