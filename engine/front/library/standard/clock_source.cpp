// Clocks. The window and the worker must read one pipeline from one text, so time is only counted: each reading of
// any clock is a millisecond after the one before.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow clock_texts[] = {
    {"__nanoseconds", "int64_t __nanoseconds() { static int64_t now = 0; return now += 1000000; }"},
    {"time_t", "using time_t = int64_t;", "C"},
    {"clock_t", "using clock_t = int64_t;", "C"},
    {"timeval", "struct timeval { int64_t tv_sec, tv_usec; };", "C"},
    {"timespec", "struct timespec { int64_t tv_sec, tv_nsec; };", "C"},
    {"CLOCKS_PER_SEC", "const int64_t CLOCKS_PER_SEC = 1000000;", "C"},
    {"CLOCK_REALTIME", "const int CLOCK_REALTIME = 0;", "C"},
    {"CLOCK_MONOTONIC", "const int CLOCK_MONOTONIC = 1;", "C"},
    {"clock", "int64_t clock() { return __nanoseconds() / 1000; }", "C"},
    {"time", R"(int64_t time(int64_t* out) {
        int64_t now = __nanoseconds() / 1000000000;
        if (out) *out = now;
        return now;
     })",
     "C"},
    {"gettimeofday", R"(int gettimeofday(timeval* out, void*) {
        int64_t now = __nanoseconds() / 1000;
        *out = {now / 1000000, now % 1000000};
        return 0;
     })",
     "C"},
    {"clock_gettime", R"(int clock_gettime(int, timespec* out) {
        int64_t now = __nanoseconds();
        *out = {now / 1000000000, now % 1000000000};
        return 0;
     })",
     "C"},
    {"ratio", R"(template <int64_t n, int64_t d = 1> struct ratio {
            static constexpr int64_t num = (d < 0 ? -n : n) / std::gcd(n, d), den = (d < 0 ? -d : d) / std::gcd(n, d);
        };)"},
    {"__lowest", "template <int64_t n, int64_t d> using __lowest = ratio<ratio<n, d>::num, ratio<n, d>::den>;"},
    {"ratio_add",
     R"(template <class A, class B> using ratio_add = __lowest<(A::num * B::den + B::num * A::den), (A::den * B::den)>;)"},
    {"ratio_subtract", "template <class A, class B> using ratio_subtract = ratio_add<A, ratio<(-B::num), B::den>>;"},
    {"ratio_multiply",
     "template <class A, class B> using ratio_multiply = __lowest<(A::num * B::num), (A::den * B::den)>;"},
    {"ratio_divide", "template <class A, class B> using ratio_divide = ratio_multiply<A, ratio<B::den, B::num>>;"},
    {"ratio_equal",
     "template <class A, class B> struct ratio_equal : bool_constant<(ratio_subtract<A, B>::num == 0)> {};"},
    {"ratio_equal_v", "template <class A, class B> constexpr bool ratio_equal_v = ratio_equal<A, B>::value;"},
    {"ratio_less",
     "template <class A, class B> struct ratio_less : bool_constant<(0 > ratio_subtract<A, B>::num)> {};"},
    {"ratio_less_v", "template <class A, class B> constexpr bool ratio_less_v = ratio_less<A, B>::value;"},
    {"ratio_greater",
     "template <class A, class B> struct ratio_greater : bool_constant<(ratio_subtract<A, B>::num > 0)> {};"},
    {"ratio_greater_v", "template <class A, class B> constexpr bool ratio_greater_v = ratio_greater<A, B>::value;"},
    {"centi", "typedef ratio<1, 100> centi;"},
    {"deci", "typedef ratio<1, 10> deci;"},
    {"kilo", "typedef ratio<1000> kilo;"},
    {"mega", "typedef ratio<1000000> mega;"},
    {"giga", "typedef ratio<1000000000> giga;"},
    {"nano", "using nano = ratio<1, 1000000000>;"},
    {"micro", "using micro = ratio<1, 1000000>;"},
    {"milli", "using milli = ratio<1, 1000>;"},
    {"chrono", R"(namespace chrono {
        template <class To, class From> To duration_cast(From d) {
            int64_t num = From::period::num * To::period::den, den = From::period::den * To::period::num;
            common_type_t<typename To::rep, typename From::rep, int64_t> count = d.count();
            return To(count * (num / std::gcd(num, den)) / (den / std::gcd(num, den)));
        }
        template <class T, class P = ratio<1>> struct duration {
            using rep = T;
            using period = P;
            T __count = 0;
            duration() {}
            template <class U, class = enable_if_t<is_arithmetic_v<U>>> explicit duration(U count) : __count(count) {}
            template <class U, class Q> duration(duration<U, Q> d) : __count(duration_cast<duration>(d).count()) {}
            T count() const { return __count; }
            static duration zero() { return {}; }
            static duration max() { return duration(numeric_limits<T>::max()); }
            duration& operator+=(duration d) { return __count += d.__count, *this; }
            duration& operator-=(duration d) { return __count -= d.__count, *this; }
            template <class U, class Q> using __finer = duration<common_type_t<T, U>,
                conditional_t<(P::num * Q::den < Q::num * P::den), P, Q>>;
            template <class U, class Q> auto operator+(duration<U, Q> d) const { return __finer<U, Q>(*this) += d; }
            template <class U, class Q> auto operator-(duration<U, Q> d) const { return __finer<U, Q>(*this) -= d; }
            template <class U> auto operator*(U n) const { return duration<common_type_t<T, U>, P>(__count * n); }
            template <class U> auto operator/(U n) const { return duration<common_type_t<T, U>, P>(__count / n); }
            template <class U, class Q> auto operator/(duration<U, Q> d) const {
                return __finer<U, Q>(*this).count() / __finer<U, Q>(d).count();
            }
            template <class D> bool operator<(D d) const { return (*this - d).count() < 0; }
            template <class D> bool operator>(D d) const { return d < *this; }
            template <class D> bool operator<=(D d) const { return !(d < *this); }
            template <class D> bool operator>=(D d) const { return !(*this < d); }
            template <class D> bool operator==(D d) const { return (*this - d).count() == 0; }
        };
        using nanoseconds = duration<int64_t, nano>;
        using microseconds = duration<int64_t, micro>;
        using milliseconds = duration<int64_t, milli>;
        using seconds = duration<int64_t>;
        using hours = duration<int64_t, ratio<3600>>;
        using minutes = duration<int64_t, ratio<60>>;
        template <class C, class D = nanoseconds> struct time_point {
            D __since;
            D time_since_epoch() const { return __since; }
            D operator-(time_point t) const { return __since - t.__since; }
            time_point operator+(D d) const { return {__since + d}; }
            bool operator<(time_point t) const { return __since < t.__since; }
            bool operator>(time_point t) const { return t < *this; }
            bool operator<=(time_point t) const { return !(t < *this); }
            bool operator>=(time_point t) const { return !(*this < t); }
        };
        struct steady_clock {
            using duration = nanoseconds;
            using period = nano;
            using time_point = chrono::time_point<steady_clock>;
            static constexpr bool is_steady = true;
            static time_point now() { return {nanoseconds(__nanoseconds())}; }
        };
        using system_clock = steady_clock;
        using high_resolution_clock = steady_clock;
     })"},
};

} // namespace

SourceRows clock_sources() {
    return clock_texts;
}

} // namespace lw::front
