// <complex> and <valarray>.

#include "engine/front/library/standard/standard.h"

#include <fmt/format.h>

namespace lw::front {
namespace {

constexpr SourceRow math_texts[] = {
    {"complex", R"(template <class T> struct complex {
            using value_type = T;
            T __re, __im;
            complex(T re = 0, T im = 0) : __re(re), __im(im) {}
            template <class U> complex(const complex<U>& z) : __re(z.__re), __im(z.__im) {}
            T real() const { return __re; }
            T imag() const { return __im; }
            void real(T re) { __re = re; }
            void imag(T im) { __im = im; }
            friend ostream& operator<<(ostream& out, complex z) { return out << '(' << z.__re << ',' << z.__im << ')'; }
            complex operator+() const { return *this; }
            complex operator-() const { return {-__re, -__im}; }
            friend complex operator+(complex a, complex b) { return {a.__re + b.__re, a.__im + b.__im}; }
            friend complex operator-(complex a, complex b) { return {a.__re - b.__re, a.__im - b.__im}; }
            friend complex operator*(complex a, complex b) {
                return {a.__re * b.__re - a.__im * b.__im, a.__re * b.__im + a.__im * b.__re};
            }
            friend complex operator/(complex a, T b) { return {a.__re / b, a.__im / b}; }
            friend complex operator/(complex a, complex b) { return __complex<T>("/", a, b); }
            complex& operator+=(complex b) { return *this = *this + b; }
            complex& operator-=(complex b) { return *this = *this - b; }
            complex& operator*=(complex b) { return *this = *this * b; }
            complex& operator/=(complex b) { return *this = *this / b; }
            friend bool operator==(complex a, complex b) { return a.__re == b.__re && a.__im == b.__im; }
            friend bool operator!=(complex a, complex b) { return !(a == b); }
            friend T abs(complex z) { return std::hypot(z.__re, z.__im); }
            friend complex pow(complex a, complex b) { return __complex<T>("pow", a, b); }
            template <class U, class = enable_if_t<is_arithmetic_v<U>>> friend complex pow(complex z, U n) {
                if constexpr (is_integral_v<U>) {
                    complex power = n % 2 ? z : complex(1);
                    for (U rest = n; (rest /= 2) != 0;) if (z *= z; rest % 2) power *= z;
                    return n < 0 ? complex(1) / power : power;
                } else return __complex<T>("real_pow", z, complex(n));
            }
            friend complex sqrt(complex z) { return __complex<T>("sqrt", z, z); }
            friend complex exp(complex z) { return __complex<T>("exp", z, z); }
            friend complex log(complex z) { return __complex<T>("log", z, z); }
            friend complex log10(complex z) { return __complex<T>("log10", z, z); }
            friend complex sin(complex z) { return __complex<T>("sin", z, z); }
            friend complex cos(complex z) { return __complex<T>("cos", z, z); }
            friend complex tan(complex z) { return __complex<T>("tan", z, z); }
            friend complex sinh(complex z) { return __complex<T>("sinh", z, z); }
            friend complex cosh(complex z) { return __complex<T>("cosh", z, z); }
            friend complex tanh(complex z) { return __complex<T>("tanh", z, z); }
            friend complex asin(complex z) { return __complex<T>("asin", z, z); }
            friend complex acos(complex z) { return __complex<T>("acos", z, z); }
            friend complex atan(complex z) { return __complex<T>("atan", z, z); }
            friend complex asinh(complex z) { return __complex<T>("asinh", z, z); }
            friend complex acosh(complex z) { return __complex<T>("acosh", z, z); }
            friend complex atanh(complex z) { return __complex<T>("atanh", z, z); }
        };)"},
    {"__complex", R"(template <class T> complex<T> __complex(const char* name, complex<T> a, complex<T> b) {
            auto [re, im] = __of_complex(name, a.__re, a.__im, b.__re, b.__im);
            return {re, im};
        })"},
    {"real", "template <class T> T real(complex<T> z) { return z.real(); }"},
    {"imag", "template <class T> T imag(complex<T> z) { return z.imag(); }"},
    {"arg", "template <class T> T arg(complex<T> z) { return std::atan2(z.imag(), z.real()); }"},
    {"norm", "template <class T> T norm(complex<T> z) { return z.real() * z.real() + z.imag() * z.imag(); }"},
    {"conj", "template <class T> complex<T> conj(complex<T> z) { return {z.real(), -z.imag()}; }"},
    {"polar", R"(template <class T> complex<T> polar(T size, T angle = 0) {
            return {size * std::cos(angle), size * std::sin(angle)};
        })"},

    {"slice", R"(class slice {
        public:
            size_t __start, __size, __stride;
            slice(size_t start = 0, size_t size = 0, size_t stride = 0) : __start(start), __size(size), __stride(stride) {}
            size_t start() const { return __start; }
            size_t size() const { return __size; }
            size_t stride() const { return __stride; }
        };)"},
    {"__selection", R"(template <class T> struct __selection : valarray<T> {
            // It holds a copy of the chosen elements, and writes each change back.
            valarray<T>* __whole;
            vector<size_t> __places;
            __selection(valarray<T>* whole, vector<size_t> places) : __whole(whole), __places(places) {
                for (size_t at : places) __all.push_back(whole->__all[at]);
            }
            void __store(const valarray<T>& from) {
                for (size_t i = 0; i < __places.size(); i++) __whole->__all[__places[i]] = from.__all[i];
            }
            void operator=(const __selection& from) { __store(from); }
            void operator=(const valarray<T>& from) { __store(from); }
            void operator=(const T& value) { __store(valarray<T>(value, size())); }
            template <class U> void operator+=(const U& b) { __store(*this + b); }
            template <class U> void operator-=(const U& b) { __store(*this - b); }
            template <class U> void operator*=(const U& b) { __store(*this * b); }
            template <class U> void operator/=(const U& b) { __store(*this / b); }
        };)"},
};

constexpr std::string_view valarray_members = R"(
    using value_type = T;
    vector<T> __all;
    valarray() {}
    explicit valarray(size_t count) : __all(count) {}
    valarray(const T& value, size_t count) : __all(count, value) {}
    valarray(const T* first, size_t count) : __all(first, first + count) {}
    valarray(initializer_list<T> all) : __all(all.begin(), all.end()) {}
    valarray& operator=(const valarray& other) { return __all = other.__all, *this; }
    template <class U, class = enable_if_t<is_arithmetic_v<U> || is_same_v<U, T>>> valarray& operator=(const U& value) {
        return __all.assign(size(), T(value)), *this;
    }
    size_t size() const { return __all.size(); }
    void resize(size_t count, T value = T()) { __all.assign(count, value); }
    void swap(valarray& other) { __all.swap(other.__all); }
    auto begin() { return __all.begin(); }
    auto end() { return __all.end(); }
    T& operator[](size_t at) { return __all[at]; }
    auto operator[](slice part) {
        vector<size_t> places;
        for (size_t i = 0; i < part.size(); i++) places.push_back(part.start() + i * part.stride());
        return __selection<T>(this, places);
    }
    template <class U> auto operator[](const valarray<U>& chosen) {
        vector<size_t> places;
        for (size_t i = 0; i < chosen.size(); i++) {
            if constexpr (!is_same_v<U, bool>) places.push_back(chosen.__all[i]);
            else if (chosen.__all[i]) places.push_back(i);
        }
        return __selection<T>(this, places);
    }
    T sum() const { return std::accumulate(__all.begin() + 1, __all.end(), __all[0]); }
    T min() const { return *std::min_element(__all.begin(), __all.end()); }
    T max() const { return *std::max_element(__all.begin(), __all.end()); }
    template <class R, class F> valarray<R> __each(F f) const {
        valarray<R> result;
        for (size_t i = 0, count = size(); i < count; i++) result.__all.push_back(f(i));
        return result;
    }
    template <class F> valarray apply(F f) const { return __each<T>([&](size_t i) { return f(__all[i]); }); }
    valarray shift(int n) const { return __each<T>([&](size_t i) { return i + n < size() ? __all[i + n] : T(); }); }
    valarray cshift(int n) const {
        return __each<T>([&](size_t i) { return __all[(i + size() + n % int(size())) % size()]; });
    }
    valarray operator+() const { return *this; }
    valarray operator-() const { return apply([](T x) { return -x; }); }
    valarray operator~() const { return apply([](T x) { return ~x; }); }
    valarray<bool> operator!() const { return __each<bool>([&](size_t i) { return !__all[i]; }); }
)";

/// The three forms of a function of two arguments, one of which may be a single value. In `value`, they are `{0}` and
/// `{1}`.
std::string elementwise(std::string_view name, std::string_view element, const std::string& value) {
    std::string text;
    for (const auto& [a, b] : {std::pair{true, true}, {true, false}, {false, true}}) {
        text += fmt::format("friend valarray<{0}> {1}(const {2}& a, const {3}& b) {{ return {4}.template "
                            "__each<{0}>([&](size_t i) {{ return {5}; }}); }}\n",
                            element, name, a ? "valarray" : "T", b ? "valarray" : "T", a ? "a" : "b",
                            fmt::format(fmt::runtime(value), a ? "a.__all[i]" : "a", b ? "b.__all[i]" : "b"));
    }
    return text;
}

std::string valarray_text() {
    std::string text = fmt::format("template <class T> struct valarray {{ {}", valarray_members);
    for (const std::string op : {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}) {
        text += elementwise("operator" + op, "T", "{0} " + op + " {1}");
        text += fmt::format("template <class U> valarray& operator{0}=(const U& b) {{ return *this = *this {0} b; }}\n",
                            op);
    }
    for (const std::string op : {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}) {
        text += elementwise("operator" + op, "bool", "{0} " + op + " {1}");
    }
    for (const std::string name : {"pow", "atan2"}) {
        text += elementwise(name, "T", "std::" + name + "({0}, {1})");
    }
    for (const std::string_view name :
         {"abs", "sqrt", "exp", "log", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"}) {
        text += fmt::format(
            "friend valarray {0}(const valarray& a) {{ return a.apply([](T x) {{ return std::{0}(x); }}); }}\n", name);
    }
    return text + "};";
}

} // namespace

SourceRows math_sources() {
    static const std::string valarray = valarray_text();
    static const std::vector<SourceRow> rows =
        joined_rows<SourceRow>({math_texts, std::array{SourceRow{"valarray", valarray}}});
    return rows;
}

} // namespace lw::front
