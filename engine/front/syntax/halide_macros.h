#pragma once

#include <string_view>

namespace lw::front {

/// The macros of Halide.h that expand to uses of its API.
constexpr std::string_view halide_macros[] = {
    ("HALIDE_REGISTER_GENERATOR_ALIAS(name, original, ...) "
     "static const int __alias_##name = Halide::Internal::__register_alias(#name, #original, __VA_ARGS__);"),
    // A function that is declared so is refused only where it is called.
    ("__halide_extern(result, name, ...) "
     "template <class... A> Halide::Expr name(A... a) { return Halide::HalideExtern(); }"),
    "HalideExtern_1 __halide_extern",
    "HalideExtern_2 __halide_extern",
    "HalideExtern_3 __halide_extern",
    "HalideExtern_4 __halide_extern",
    "HalideExtern_5 __halide_extern",
    "HalidePureExtern_1 __halide_extern",
    "HalidePureExtern_2 __halide_extern",
    "HalidePureExtern_3 __halide_extern",
    "HalidePureExtern_4 __halide_extern",
    "HalidePureExtern_5 __halide_extern",
    "HALIDE_DECLARE_EXTERN_TYPE(...)",
    "HALIDE_DECLARE_EXTERN_SIMPLE_TYPE(...)",
    "HALIDE_DECLARE_EXTERN_STRUCT_TYPE(...)",
    "HALIDE_DECLARE_EXTERN_CLASS_TYPE(...)",
    "HALIDE_DECLARE_EXTERN_UNION_TYPE(...)",
};

} // namespace lw::front
