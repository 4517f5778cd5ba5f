// The classes of the standard library that need nothing from the interpreter but C++.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow class_texts[] = {
    {"nullopt_t", "struct nullopt_t { explicit nullopt_t(int) {} };"},
    {"nullopt", "const nullopt_t nullopt(0);"},
    {"optional", R"(template <class T> struct optional {
            vector<T> __held;
            optional() {}
            optional(nullopt_t) {}
            optional(const T& value) { __held.push_back(value); }
            template <class U, class = enable_if_t<is_convertible_v<U, T>>> optional(const U& value) {
                __held.push_back(value);
            }
            bool has_value() const { return !__held.empty(); }
            explicit operator bool() const { return has_value(); }
            T& value() {
                if (!has_value()) throw bad_optional_access("this optional is empty");
                return __held[0];
            }
            T& operator*() { return value(); }
            T* operator->() { return &value(); }
            T value_or(T other) const { return has_value() ? __held[0] : other; }
            void reset() { __held.clear(); }
            template <class... A> T& emplace(A&&... a) { return reset(), __held.emplace_back(a...); }
            friend bool operator==(optional a, optional b) { return a.__held == b.__held; }
            friend bool operator!=(optional a, optional b) { return a.__held != b.__held; }
        };)"},
    {"make_optional", "template <class T> optional<T> make_optional(T value) { return value; }"},
    {"stack", R"(template <class T> struct stack : vector<T> {
            void push(const T& value) { push_back(value); }
        template <class... A> void emplace(A&&... a) { emplace_back(a...); }
        void pop() { pop_back(); }
            T& top() { return back(); }
        };)"},
    {"queue", R"(template <class T> struct queue : deque<T> {
            void push(const T& value) { push_back(value); }
            template <class... A> void emplace(A&&... a) { emplace_back(a...); }
        void pop() { pop_front(); }
        };)"},

    {"complex", R"(template <class T> struct complex {
            T __re, __im;
            complex(T re = 0, T im = 0) : __re(re), __im(im) {}
            template <class U> complex(const complex<U>& z) : __re(z.__re), __im(z.__im) {}
            T real() const { return __re; }
            T imag() const { return __im; }
        void real(T re) { __re = re; }
        void imag(T im) { __im = im; }
        friend ostream& operator<<(ostream& out, complex z) { return out << '(' << z.__re << ',' << z.__im << ')'; }
        friend complex sqrt(complex z) { return std::polar(std::sqrt(abs(z)), std::arg(z) / 2); }
            complex operator-() const { return {-__re, -__im}; }
            friend complex operator+(complex a, complex b) { return {a.__re + b.__re, a.__im + b.__im}; }
            friend complex operator-(complex a, complex b) { return {a.__re - b.__re, a.__im - b.__im}; }
            friend complex operator*(complex a, complex b) {
                return {a.__re * b.__re - a.__im * b.__im, a.__re * b.__im + a.__im * b.__re};
            }
            friend complex operator/(complex a, T b) { return {a.__re / b, a.__im / b}; }
            friend complex operator/(complex a, complex b) { return a * std::conj(b) / std::norm(b); }
            complex& operator+=(complex b) { return *this = *this + b; }
            complex& operator-=(complex b) { return *this = *this - b; }
            complex& operator*=(complex b) { return *this = *this * b; }
            complex& operator/=(complex b) { return *this = *this / b; }
            friend bool operator==(complex a, complex b) { return a.__re == b.__re && a.__im == b.__im; }
            friend bool operator!=(complex a, complex b) { return !(a == b); }
            friend T abs(complex z) { return std::hypot(z.__re, z.__im); }
            friend complex exp(complex z) { return std::polar(std::exp(z.__re), z.__im); }
        };)"},
    {"real", "template <class T> T real(complex<T> z) { return z.real(); }"},
    {"imag", "template <class T> T imag(complex<T> z) { return z.imag(); }"},
    {"arg", "template <class T> T arg(complex<T> z) { return std::atan2(z.imag(), z.real()); }"},
    {"norm", "template <class T> T norm(complex<T> z) { return z.real() * z.real() + z.imag() * z.imag(); }"},
    {"conj", "template <class T> complex<T> conj(complex<T> z) { return {z.real(), -z.imag()}; }"},
    {"polar", R"(template <class T> complex<T> polar(T size, T angle = 0) {
            return {size * std::cos(angle), size * std::sin(angle)};
        })"},

    {"reverse_iterator", R"(template <class I> struct reverse_iterator {
            I __at;
            I base() const { return __at; }
            auto& operator*() const { return *(__at - 1); }
            I operator->() const { return __at - 1; }
            auto& operator[](ptrdiff_t n) const { return *(__at - n - 1); }
            reverse_iterator& operator++() { return --__at, *this; }
            reverse_iterator& operator--() { return ++__at, *this; }
            reverse_iterator operator++(int) { return {__at--}; }
            reverse_iterator operator--(int) { return {__at++}; }
            reverse_iterator operator+(ptrdiff_t n) const { return {__at - n}; }
            reverse_iterator operator-(ptrdiff_t n) const { return {__at + n}; }
            ptrdiff_t operator-(reverse_iterator other) const { return other.__at - __at; }
            bool operator==(reverse_iterator other) const { return __at == other.__at; }
            bool operator!=(reverse_iterator other) const { return __at != other.__at; }
            bool operator<(reverse_iterator other) const { return other.__at < __at; }
        };)"},
    {"make_reverse_iterator", "template <class I> reverse_iterator<I> make_reverse_iterator(I at) { return {at}; }"},
    {"back_insert_iterator", R"(template <class C> struct back_insert_iterator {
            C* __all;
            void operator=(const typename C::value_type& value) { __all->push_back(value); }
            back_insert_iterator& operator*() { return *this; }
            back_insert_iterator& operator++() { return *this; }
            back_insert_iterator& operator++(int) { return *this; }
        };)"},
    {"back_inserter", "template <class C> back_insert_iterator<C> back_inserter(C& all) { return {&all}; }"},

    {"__typed", R"(template <class T, class Self> struct __typed {
            auto operator()(const T& a, const T& b) const { return Self::of(a, b); }
        };
        template <class Self> struct __typed<void, Self> {
            template <class A, class B> auto operator()(const A& a, const B& b) const { return Self::of(a, b); }
        };)"},
    {"less", R"(template <class T = void> struct less : __typed<T, less<T>> {
            template <class A, class B> static auto of(const A& a, const B& b) { return a < b; }
        };)"},
    {"greater", R"(template <class T = void> struct greater : __typed<T, greater<T>> {
            template <class A, class B> static auto of(const A& a, const B& b) { return a > b; }
        };)"},
    {"equal_to", R"(template <class T = void> struct equal_to : __typed<T, equal_to<T>> {
            template <class A, class B> static auto of(const A& a, const B& b) { return a == b; }
        };)"},
    {"divides", R"(template <class T = void> struct divides : __typed<T, divides<T>> {
        template <class A, class B> static auto of(const A& a, const B& b) { return a / b; }
     };)"},
    {"plus", R"(template <class T = void> struct plus : __typed<T, plus<T>> {
            template <class A, class B> static auto of(const A& a, const B& b) { return a + b; }
        };)"},
    {"minus", R"(template <class T = void> struct minus : __typed<T, minus<T>> {
            template <class A, class B> static auto of(const A& a, const B& b) { return a - b; }
        };)"},
    {"multiplies", R"(template <class T = void> struct multiplies : __typed<T, multiplies<T>> {
            template <class A, class B> static auto of(const A& a, const B& b) { return a * b; }
        };)"},

    {"cout", "ostream cout = stdout;"},
    {"cerr", "ostream cerr = stderr;"},
    {"clog", "ostream clog = stderr;"},
    {"ios", R"(struct ios {
        static constexpr int app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32, beg = 0, cur = 1, end = 2;
     };)"},
    {"ios_base", "using ios_base = ios;"},
    {"streamsize", "using streamsize = int64_t;"},
    {"__manipulator", R"(struct __manipulator {
            const char* name;
            int amount;
            friend ostream& operator<<(ostream& out, __manipulator m) { return out.__set(m.name, m.amount); }
        };)"},
    {"fixed", R"(const __manipulator fixed{"fixed"};)"},
    {"scientific", R"(const __manipulator scientific{"scientific"};)"},
    {"defaultfloat", R"(const __manipulator defaultfloat{"defaultfloat"};)"},
    {"hex", R"(const __manipulator hex{"hex"};)"},
    {"oct", R"(const __manipulator oct{"oct"};)"},
    {"showpos", R"(const __manipulator showpos{"showpos"};)"},
    {"uppercase", R"(const __manipulator uppercase{"uppercase"};)"},
    {"noboolalpha", R"(const __manipulator noboolalpha{"noboolalpha"};)"},
    {"dec", R"(const __manipulator dec{"dec"};)"},
    {"boolalpha", R"(const __manipulator boolalpha{"boolalpha"};)"},
    {"left", R"(const __manipulator left{"left"};)"},
    {"right", R"(const __manipulator right{"right"};)"},
    {"setw", R"(__manipulator setw(int amount) { return {"setw", amount}; })"},
    {"setprecision", R"(__manipulator setprecision(int amount) { return {"setprecision", amount}; })"},
    {"setfill", R"(__manipulator setfill(int amount) { return {"setfill", amount}; })"},
};

} // namespace

SourceRows class_sources() {
    static const std::vector<SourceRow> rows =
        joined_rows<SourceRow>({class_texts, clock_sources(), utility_sources()});
    return rows;
}

} // namespace lw::front
