#include "engine/backend/source/c/library/library.h"

#include "engine/backend/source/c/library/section.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw::source::c {
namespace {

constexpr std::string_view preamble = R"(#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define LW_INLINE static inline __attribute__((always_inline, unused))
#elif defined(__GNUC__)
#define LW_INLINE static inline __attribute__((unused))
#else
#define LW_INLINE static inline
#endif

#if defined(__GNUC__)
#define LW_STORAGE __attribute__((aligned(64), unused))
#else
#define LW_STORAGE
#endif

// A schedule may compute on padding that nothing has written and drop the result, and a compiler cannot tell which
// indices the checks of the bounds have ruled out.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

// clang warns of the code that it writes itself for a task loop.
#if defined(__clang__) && defined(_OPENMP)
#pragma clang diagnostic ignored "-Wsign-compare"
#endif

)";

constexpr std::string_view choice_of_vectors =
    R"(// The width of a register. Without it, a vector is an array and each operation a loop.
#if defined(__has_builtin) && !defined(LW_PLAIN_VECTORS)
#if !__has_builtin(__builtin_shufflevector) || !__has_builtin(__builtin_convertvector)
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__FMA__)
#define LW_REGISTER_BYTES 64
#elif defined(__AVX2__) && defined(__FMA__)
#define LW_REGISTER_BYTES 32
#else
#define LW_REGISTER_BYTES 16
#endif
#endif

)";

} // namespace

std::string Library::use(const Function& function) {
    std::string name = function.name();
    if (names_.insert(name).second) {
        functions_.push_back(function);
    }
    return name;
}

std::string Library::use(Type type) {
    std::string name = type_name(type);
    if (type.is_vector() && names_.insert(name).second) {
        types_.push_back(type);
    }
    return name;
}

std::string Library::text() const {
    Section scalars;
    const auto section_for = [&](int register_bytes) {
        Section section(scalars, register_bytes);
        std::ranges::for_each(types_, [&](Type type) { section.define(type); });
        std::ranges::for_each(functions_, [&](const Function& function) { section.define(function); });
        return section.text();
    };
    const std::string plain = section_for(0);
    if (plain.empty()) {
        return std::string(preamble) + scalars.text();
    }
    std::string vectors = "#ifndef LW_REGISTER_BYTES\n\n" + plain;
    for (const int bytes : {16, 32, 64}) {
        vectors += fmt::format("#elif LW_REGISTER_BYTES == {}\n\n{}{}", bytes,
                               bytes > 16 ? "#include <immintrin.h>\n\n" : "", section_for(bytes));
    }
    return fmt::format("{}{}{}{}#endif\n", preamble, scalars.text(), choice_of_vectors, vectors);
}

} // namespace lw::source::c
