#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct Hertz { double value; };
inline namespace units {
constexpr Hertz operator""_Hz(unsigned long long v) { return {static_cast<double>(v)}; }
constexpr Hertz operator"" _Hz(long double v) { return {static_cast<double>(-v)}; }
std::string operator""_twice(const char* text, size_t length) { return std::string(text, length) + text; }
}

struct Shape {
    virtual ~Shape() { printf("gone\n"); }
    virtual int sides() const { return 0; }
};
struct Square : Shape {
    int sides() const override { return 4; }
};
std::unique_ptr<Shape> make() { return std::make_unique<Square>(); }
int sides_of(const Shape* shape) { return shape->sides(); }
std::vector<int> primes() { return {2, 3, 5}; }

template <class... Fs> struct overloaded : Fs... { using Fs::operator()...; };
template <class... Fs> overloaded(Fs...) -> overloaded<Fs...>;
struct OfInt { int operator()(int) const { return 1; } };
struct OfText { int operator()(const char*) const { return 2; } };

int main() {
    printf("%g %g %s\n", (80_Hz).value, (1.5e2_Hz).value, "ab"_twice.c_str());

    printf("%d\n", make()->sides());
    printf("%d\n", sides_of(make().get()));
    std::function<std::unique_ptr<Shape>()> factory = [] { return std::make_unique<Square>(); };
    printf("%d\n", factory()->sides());
    printf("%d %d\n", *primes().begin(), primes().data()[2]);

    int scale = 10;
    for (std::variant<int, Hertz, std::string> v : std::vector<std::variant<int, Hertz, std::string>>{3, 5_Hz, std::string("x")}) {
        printf("%d\n", std::visit(overloaded{[&](int n) { return n * scale; },
                                             [](const Hertz& h) { return int(h.value); },
                                             [](const auto&) { return -1; }}, v));
    }
    const overloaded both{OfInt{}, OfText{}};
    printf("%d %d\n", both(7), both("seven"));
}
