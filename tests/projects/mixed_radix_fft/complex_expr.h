#ifndef MIXED_RADIX_COMPLEX_EXPR_H
#define MIXED_RADIX_COMPLEX_EXPR_H

#include <complex>

#include "Halide.h"
#include "typed_func.h"

namespace dsp {

// A complex number whose parts are Exprs of the scalar type T.
template<typename T>
struct Complex {
    Halide::Expr re, im;

    Complex() = default;
    Complex(Halide::Expr r, Halide::Expr i) : re(std::move(r)), im(std::move(i)) {}
    explicit Complex(const Halide::Tuple &t) : re(t[0]), im(t[1]) {}
    Complex(const std::complex<double> &z)
        : re(static_cast<T>(z.real())), im(static_cast<T>(z.imag())) {}

    operator Halide::Tuple() const { return {re, im}; }

    Complex operator-() const { return {-re, -im}; }
    Complex &operator+=(const Complex &z) { return *this = *this + z; }

    friend Complex operator+(const Complex &a, const Complex &b) { return {a.re + b.re, a.im + b.im}; }
    friend Complex operator-(const Complex &a, const Complex &b) { return {a.re - b.re, a.im - b.im}; }
    friend Complex operator*(const Complex &a, const Complex &b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    friend Complex operator*(const Complex &a, const Halide::Expr &s) { return {a.re * s, a.im * s}; }
};

template<typename T>
Complex<T> conj(const Complex<T> &z) {
    return {z.re, -z.im};
}

// Multiplies by +i or -i.
template<typename T>
Complex<T> quarter_turn(const Complex<T> &z, int sign) {
    return sign > 0 ? Complex<T>(-z.im, z.re) : Complex<T>(z.im, -z.re);
}

template<typename T>
Complex<T> select(const Halide::Expr &c, const Complex<T> &t, const Complex<T> &f) {
    return {Halide::select(c, t.re, f.re), Halide::select(c, t.im, f.im)};
}

template<typename T>
Complex<T> cis(const Halide::Expr &angle) {
    return {Halide::cast<T>(Halide::cos(angle)), Halide::cast<T>(Halide::sin(angle))};
}

using ComplexExpr = Complex<float>;
using ComplexFunc = TypedFunc<ComplexExpr>;

}  // namespace dsp

#endif
