/* Where Halide's own header can be found, a program may include it later, so its declarations are the ones to use. */
#if !defined(LOOPWRIGHT_OWN_DECLARATIONS) && !defined(LOOPWRIGHT_INTERFACE_1) && defined(__has_include)
#if __has_include("HalideRuntime.h")
#include "HalideRuntime.h"
#endif
#endif

#include "../runtime/interface.h"

#if defined(__cplusplus) && __cplusplus >= 201703L && !defined(LOOPWRIGHT_ARGUMENT_INFO_1)
#if !defined(HALIDE_HALIDERUNTIME_H) && !defined(LOOPWRIGHT_OWN_DECLARATIONS)
#define LOOPWRIGHT_ARGUMENT_INFO_1
#include <array>
#include <string_view>
#include <type_traits>

template <typename T>
constexpr halide_type_t halide_type_of() {
    static_assert(std::is_arithmetic_v<T> || std::is_pointer_v<T>);
    if (std::is_pointer_v<T>) {
        return {halide_type_handle, 64};
    }
    const halide_type_code_t of_integer = std::is_signed_v<T> ? halide_type_int : halide_type_uint;
    return {std::is_floating_point_v<T> ? halide_type_float : of_integer, std::is_same_v<T, bool> ? 1 : 8 * sizeof(T)};
}

namespace HalideFunctionInfo {
enum ArgumentKind { InputScalar, InputBuffer, OutputBuffer };

struct ArgumentInfo {
    std::string_view name;
    ArgumentKind kind;
    int32_t dimensions;
    halide_type_t type;
};
} // namespace HalideFunctionInfo
#elif defined(HALIDE_VERSION_MAJOR)
/* Halide's header has them, unless it is so old that it states no version. */
#define LOOPWRIGHT_ARGUMENT_INFO_1
#endif
#endif
