// valarray, complex, ratio and bitset.
#include <bitset>
#include <cmath>
#include <complex>
#include <iostream>
#include <ratio>
#include <string>
#include <valarray>

using std::cout;

using Reals = std::valarray<double>;
template <class... T> void show(T... all) { ((cout << all << ' '), ...); }
void list(const Reals& all) { for (double each : all) cout << each << ','; cout << ' '; }

void arrays() {
    const Reals a{1, 2, 3, 4};
    Reals b(4), c(0.5, 4);
    b = 2;
    b[1] = 7;
    c *= 1 + std::cos(2 * M_PI * a / 8.0);
    c += b;
    list(c), list(-a * b), list(std::pow(a, 2.0)), list(sqrt(a)), list(a.shift(1)), list(a.cshift(-1));
    list(a.apply([](double x) { return x + 1; }));
    show(a.sum(), b.min(), (a - b).max(), std::abs(a - b).sum(), *std::begin(a));
    float raw[] = {1, 2};
    std::valarray<float> from(raw, 2);
    std::valarray<int> bits{1, 2, 3};
    bits <<= 2;
    show((from / from.sum())[1], (bits % 5).sum());
}

void selections() {
    Reals a{1, 2, 3, 4, 5, 6};
    Reals even = a[std::slice(0, 3, 2)];
    a[std::slice(1, 3, 2)] = even;
    a[std::slice(0, 2, 1)] *= Reals(3.0, 2);
    a[a > 4.0] = 0.0;
    list(even), list(a), list(a[std::valarray<size_t>{2, 0}]);
}

void complex_numbers() {
    const std::complex<double> z(0.5, -2);
    show(std::pow(z, 3), std::pow(z, -2), std::pow(z, 0.5), std::pow(z, z), std::pow(2.0, z), std::log(z), std::sqrt(z));
    show(std::sin(z), std::tanh(z), std::asinh(z), 1.0 / z, std::sqrt(std::complex<float>(-4)), std::exp(z) * 2.0);
    std::valarray<std::complex<double>> all(z, 2);
    show((all * all).sum());
}

void ratios() {
    using Sum = std::ratio_add<std::ratio<2, -6>, std::ratio<1, 2>>;
    show(std::ratio<4, -6>::num, Sum::num, Sum::den, std::ratio_divide<std::kilo, Sum>::num, std::ratio_less_v<Sum, std::deci>);
}

void bits() {
    std::bitset<8> a("1011"), b = 0xf0;
    show(a << 2, (a | b) >> 1, ~a ^ b, a == b, (a & b).none(), a.to_string('.', '#'));
    show(b.flip().to_ullong());
    show(b.set().count());
}

int main() {
    for (auto part : {arrays, selections, complex_numbers, ratios, bits}) {
        part();
        cout << '\n';
    }
}
