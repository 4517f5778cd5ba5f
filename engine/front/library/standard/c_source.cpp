// The parts of the C library, and of g++'s built-in functions, that can be written in C++.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow c_texts[] = {
    {"div_t", "struct div_t { int quot, rem; };", "C"},
    {"ldiv_t", "struct ldiv_t { int64_t quot, rem; };", "C"},
    {"lldiv_t", "using lldiv_t = ldiv_t;", "C"},
    {"div", R"(div_t div(int a, int b) { return {a / b, a % b}; }
        ldiv_t div(int64_t a, int64_t b) { return {a / b, a % b}; })",
     "C"},
    {"ldiv", "ldiv_t ldiv(int64_t a, int64_t b) { return {a / b, a % b}; }", "C"},
    {"lldiv", "ldiv_t lldiv(int64_t a, int64_t b) { return {a / b, a % b}; }", "C"},
    {"imaxabs", "int64_t imaxabs(int64_t x) { return llabs(x); }", "C"},
    {"errno", "int errno = 0;", "C"},
    {"__parse", R"(template <class T, class P> T __parse(P text, char** end, int base) {
            auto [value, length, overflows] = __scan_number<T>(text, base);
            if (end) *end = (char*)(text + length);
            if (overflows) errno = ERANGE;
            return value;
        })"},
    {"qsort", R"(template <class P, class F> void qsort(P first, size_t count, size_t, F order) {
            std::stable_sort(first, first + count, [&](auto& a, auto& b) { return order(&a, &b) < 0; });
        })",
     "C"},
    {"bsearch", R"(template <class K, class P, class F> void* bsearch(K key, P first, size_t count, size_t, F order) {
            for (size_t low = 0; low < count;) {
                size_t middle = (low + count) / 2;
                int side = order(key, first + middle);
                if (side == 0) return first + middle;
                if (side < 0) count = middle;
                else low = middle + 1;
            }
            return nullptr;
        })",
     "C"},

    {"strspn", "size_t strspn(string text, string all) { return std::min(text.find_first_not_of(all), text.size()); }",
     "C"},
    {"strcspn", "size_t strcspn(string text, string all) { return std::min(text.find_first_of(all), text.size()); }",
     "C"},
    {"strnlen", "size_t strnlen(string text, size_t most) { return std::min(text.size(), most); }", "C"},
    {"strpbrk", R"(template <class P> P strpbrk(P text, string all) {
            text += strcspn(text, all);
            if (*text) return text;
            return nullptr;
        })",
     "C"},
    {"strncat", "char* strncat(char* to, string text, size_t most) { return strcat(to, text.substr(0, most)), to; }",
     "C"},
    {"strdup", R"(char* strdup(string text) {
            char* copy = (char*)malloc(text.size() + 1);
            return strcpy(copy, text), copy;
        })",
     "C"},
    {"strtok_r", R"(char* strtok_r(char* text, string gaps, char** rest) {
            if (!text) text = *rest;
            text += strspn(text, gaps);
            *rest = text + strcspn(text, gaps);
            if (!*text) return nullptr;
            if (**rest) *(*rest)++ = 0;
            return text;
        })",
     "C"},
    {"strtok", R"(char* strtok(char* text, string gaps) {
            static char* rest;
            return strtok_r(text, gaps, &rest);
        })",
     "C"},
    {"strncasecmp", R"(int strncasecmp(string a, string b, size_t most) {
            for (size_t i = 0; i < most && (i < a.size() || i < b.size()); i++) {
                int x = 0, y = 0;
                if (i < a.size()) x = tolower(a[i]);
                if (i < b.size()) y = tolower(b[i]);
                if (x != y) return x - y;
            }
            return 0;
        })",
     "C"},
    {"strcasecmp", "int strcasecmp(string a, string b) { return strncasecmp(a, b, SIZE_MAX); }", "C"},

    {"fpclassify", R"(template <class T> int fpclassify(T x) {
            if (std::isnan(x)) return FP_NAN;
            if (std::isinf(x)) return FP_INFINITE;
            if (x == 0) return FP_ZERO;
            return is_floating_point_v<T> && std::fabs(x) < numeric_limits<T>::min() ? FP_SUBNORMAL : FP_NORMAL;
        })",
     "C"},
    {"isnormal", "template <class T> bool isnormal(T x) { return fpclassify(x) == FP_NORMAL; }", "C"},
    {"isunordered", "bool isunordered(double a, double b) { return std::isnan(a) || std::isnan(b); }", "C"},
    {"isgreater", "bool isgreater(double a, double b) { return a > b; }", "C"},
    {"isless", "bool isless(double a, double b) { return a < b; }", "C"},
    {"ilogb", R"(int ilogb(double x) {
            if (std::isinf(x)) return INT_MAX;
            return x == 0 || std::isnan(x) ? INT_MIN : int(std::logb(x));
        })",
     "C"},
    {"nan", "double nan(const char*) { return NAN; }", "C"},
    {"nanf", "float nanf(const char*) { return NAN; }", "C"},
    {"sincos", "void sincos(double x, double* sine, double* cosine) { *sine = std::sin(x), *cosine = std::cos(x); }",
     "C"},
    {"sincosf", "void sincosf(float x, float* sine, float* cosine) { *sine = std::sin(x), *cosine = std::cos(x); }",
     "C"},

    {"__builtin_unreachable", "void __builtin_unreachable() { abort(); }", "C"},
    {"__builtin_trap", "void __builtin_trap() { abort(); }", "C"},
    {"__builtin_bswap16", "uint16_t __builtin_bswap16(uint16_t x) { return x << 8 | x >> 8; }", "C"},
    {"__builtin_bswap32", R"(uint32_t __builtin_bswap32(uint32_t x) {
            return uint32_t(__builtin_bswap16(x)) << 16 | __builtin_bswap16(x >> 16);
        })",
     "C"},
    {"__builtin_bswap64", R"(uint64_t __builtin_bswap64(uint64_t x) {
            return uint64_t(__builtin_bswap32(x)) << 32 | __builtin_bswap32(x >> 32);
        })",
     "C"},
    {"ffs", "int ffs(int bits) { return __builtin_ffs(bits); }", "C"},
    {"memchr", R"(template <class P> void* memchr(P data, int sought, size_t count) {
            for (uint8_t* at = (uint8_t*)data; count-- > 0; at++) if (*at == uint8_t(sought)) return at;
            return nullptr;
        })",
     "C"},
    {"__builtin_abs", "int __builtin_abs(int x) { return std::abs(x); }", "C"},
    {"__builtin_inf", "double __builtin_inf() { return HUGE_VAL; }", "C"},
    {"__builtin_inff", "float __builtin_inff() { return HUGE_VALF; }", "C"},
    {"__builtin_mul_overflow",
     R"(template <class A, class B, class T> bool __builtin_mul_overflow(A a, B b, T* product) {
            uint64_t x = a < 0 ? -uint64_t(a) : a, y = b < 0 ? -uint64_t(b) : b;
            *product = uint64_t(a) * uint64_t(b);
            uint64_t most = (a < 0) != (b < 0) ? -uint64_t(numeric_limits<T>::min()) : numeric_limits<T>::max();
            return x != 0 && y > most / x;
        })",
     "C"},
};

/// Names, separated by spaces, that share one text, in which `{0}` is the name.
constexpr SourceRow c_families[] = {
    {"int_least8_t int_fast8_t", "using {0} = int8_t;", "C"},
    {"uint_least8_t uint_fast8_t u_char", "using {0} = uint8_t;", "C"},
    {"int_least16_t", "using {0} = int16_t;", "C"},
    {"uint_least16_t ushort", "using {0} = uint16_t;", "C"},
    {"int_least32_t", "using {0} = int32_t;", "C"},
    {"uint_least32_t", "using {0} = uint32_t;", "C"},
    {"intmax_t int_least64_t int_fast16_t int_fast32_t int_fast64_t off_t", "using {0} = int64_t;", "C"},
    {"uintmax_t uint_least64_t uint_fast16_t uint_fast32_t uint_fast64_t ulong", "using {0} = uint64_t;", "C"},
    {"float_t", "using {0} = float;", "C"},
    {"double_t", "using {0} = double;", "C"},
    {"LONG_MAX LLONG_MAX INTMAX_MAX INTPTR_MAX PTRDIFF_MAX SSIZE_MAX", "const int64_t {0} = INT64_MAX;", "C"},
    {"LONG_MIN LLONG_MIN INTMAX_MIN INTPTR_MIN PTRDIFF_MIN", "const int64_t {0} = INT64_MIN;", "C"},
    {"ULONG_MAX ULLONG_MAX UINTMAX_MAX UINTPTR_MAX", "const uint64_t {0} = UINT64_MAX;", "C"},
    {"INT8_C INT16_C INT32_C UINT8_C UINT16_C", "int {0}(int value) {{ return value; }}", "C"},
    {"UINT32_C", "uint32_t {0}(uint32_t value) {{ return value; }}", "C"},
    {"INTMAX_C", "int64_t {0}(int64_t value) {{ return value; }}", "C"},
    {"UINTMAX_C", "uint64_t {0}(uint64_t value) {{ return value; }}", "C"},
    {"strtol strtoll strtoimax",
     "template <class P> int64_t {0}(P text, char** end, int base) {{ return __parse<int64_t>(text, end, base); }}",
     "C"},
    {"strtoul strtoull strtoumax",
     "template <class P> uint64_t {0}(P text, char** end, int base) {{ return __parse<uint64_t>(text, end, base); }}",
     "C"},
    {"strtod strtold", "template <class P> double {0}(P text, char** end) {{ return __parse<double>(text, end, 10); }}",
     "C"},
    {"strtof", "template <class P> float {0}(P text, char** end) {{ return __parse<float>(text, end, 10); }}", "C"},
    {"__builtin_clz", "int {0}(uint32_t bits) {{ return __leading_zeros(bits) - 32; }}", "C"},
    {"__builtin_clzl __builtin_clzll", "int {0}(uint64_t bits) {{ return __leading_zeros(bits); }}", "C"},
    {"__builtin_ctz", "int {0}(uint32_t bits) {{ return __trailing_zeros(bits); }}", "C"},
    {"__builtin_ctzl __builtin_ctzll", "int {0}(uint64_t bits) {{ return __trailing_zeros(bits); }}", "C"},
    {"__builtin_popcount", "int {0}(uint32_t bits) {{ return __ones(bits); }}", "C"},
    {"__builtin_popcountl __builtin_popcountll", "int {0}(uint64_t bits) {{ return __ones(bits); }}", "C"},
    {"__builtin_parity", "int {0}(uint32_t bits) {{ return __ones(bits) % 2; }}", "C"},
    {"__builtin_parityl __builtin_parityll", "int {0}(uint64_t bits) {{ return __ones(bits) % 2; }}", "C"},
    {"__builtin_ffs __builtin_ffsl __builtin_ffsll",
     "int {0}(int64_t bits) {{ return bits == 0 ? 0 : __trailing_zeros(bits) + 1; }}", "C"},
};

} // namespace

SourceRows c_sources() {
    static const std::vector<SourceRow> rows =
        joined_rows<SourceRow>({c_texts, rows_of_families(c_families), real_function_aliases()});
    return rows;
}

} // namespace lw::front
