#include <array>
#include <cstdint>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

using std::cout;

template <int N>
int power(int v) {
    return v * power<N - 1>(v);
}
template <>
int power<0>(int) {
    return 1;
}

template <typename T>
const char* name_of(T) {
    return "other";
}
template <>
const char* name_of(float) {
    return "float";
}
template <typename T>
const char* name_of(const std::vector<T>&) {
    return "vector";
}
template <typename T>
const char* name_of(T*) {
    return "pointer";
}

template <typename T, size_t N>
constexpr size_t count_of(const T (&)[N]) {
    return N;
}
template <typename T, size_t N>
T last(const std::array<T, N>& all) {
    return all[N - 1];
}
template <typename K, typename V>
V first_value(const std::map<K, V>& all) {
    return all.begin()->second;
}
template <typename A, typename B>
auto add(A a, B b) -> decltype(a + b) {
    return a + b;
}

template <typename T>
struct Wider {
    using type = T;
};
template <>
struct Wider<uint8_t> {
    using type = uint16_t;
};
template <typename T>
struct Wider<std::vector<T>> {
    using type = typename Wider<T>::type;
};
template <typename T>
using wider_t = typename Wider<T>::type;
template <typename T>
constexpr T half = T(1) / 2;
template <int N>
struct Factorial {
    static constexpr int value = N * Factorial<N - 1>::value;
};
template <>
struct Factorial<0> {
    enum { value = 1 };
};

template <typename T, int N = 2>
class Ring {
public:
    Ring(T fill);
    void push(T value);
    template <typename U>
    U mean() const;
    static int rings;

private:
    std::array<T, N> items;
    int at = 0;
};
template <typename T, int N>
int Ring<T, N>::rings = 0;
template <typename V, int M>
Ring<V, M>::Ring(V fill) {
    items.fill(fill);
    rings++;
}
template <typename T, int N>
void Ring<T, N>::push(T value) {
    items[at++ % N] = value;
}
template <typename T, int N>
template <typename U>
U Ring<T, N>::mean() const {
    U total = 0;
    for (T item : items) {
        total += item;
    }
    return total / N;
}

template <typename Self>
struct Twice {
    int twice() { return 2 * static_cast<Self*>(this)->once(); }
};
struct Five : Twice<Five> {
    int once() { return 5; }
};

template <int Bits>
struct Fixed {
    int raw;
    template <int More>
    explicit operator Fixed<More>() const {
        return {raw << (More - Bits)};
    }
    template <int Other>
    Fixed<Bits + Other> operator*(const Fixed<Other>& other) const {
        return {raw * other.raw};
    }
};

template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
int kind(T) {
    return 1;
}
template <typename T, typename std::enable_if<std::is_floating_point<T>::value && sizeof(T) == 4>::type* = nullptr>
int kind(T) {
    return 2;
}
template <typename T>
typename std::enable_if<std::is_same<T, double>::value, int>::type kind(T) {
    return 3;
}

template <typename T>
int bits() {
    if constexpr (std::is_same_v<T, bool> || !(std::is_arithmetic_v<T>)) {
        return 0;
    } else {
        using Unsigned = std::conditional_t<std::is_signed_v<T>, uint32_t, T>;
        return std::numeric_limits<Unsigned>::digits;
    }
}

template <typename T>
int calls() {
    static int n = 0;
    return ++n;
}

int total() {
    return 0;
}
template <typename First, typename... Rest>
auto total(First first, Rest... rest) {
    return first + total(rest...);
}
template <typename... T>
auto left(T... v) {
    return (... - v);
}
template <typename... T>
auto right(T... v) {
    return (v - ... - 1);
}
template <typename... T>
bool all_positive(T... v) {
    return ((v > 0) && ...);
}
template <typename... T>
void show(const T&... v) {
    ((cout << v << ','), ...);
    (cout << ... << v) << sizeof...(T) << '\n';
}
template <int... N>
std::vector<int> squares() {
    return {N * N...};
}
template <size_t... I>
int weighted(const std::array<int, 3>& v, std::index_sequence<I...>) {
    return ((v[I] * int(I)) + ...);
}
template <typename F, typename... A>
decltype(auto) call(F&& f, A&&... a) {
    return f(std::forward<A>(a)...);
}

enum class Edge { Clamp, Wrap };
template <Edge E, bool Flip = false>
int edge(int x) {
    return (E == Edge::Clamp ? 0 : x % 4) * (Flip ? -1 : 1);
}

int taken(const std::string&) {
    return 1;
}
int taken(std::string&&) {
    return 2;
}

int main() {
    int three[3] = {};
    cout << power<3>(2) << name_of(1) << name_of(1.f) << name_of(std::vector<int>{}) << name_of(three)
         << count_of(three) << '\n';
    cout << last(std::array<int, 2>{4, 5}) << first_value(std::map<int, char>{{2, 'b'}, {1, 'a'}}) << add(1, 2.5)
         << '\n';
    cout << sizeof(wider_t<uint8_t>) << sizeof(wider_t<std::vector<uint8_t>>) << sizeof(wider_t<int>)
         << half<float> << half<int> << Factorial<5>::value << '\n';

    Ring<int, 3> ring(1);
    Ring other(2.5);
    ring.push(5);
    cout << ring.mean<float>() << ' ' << other.mean<double>() << Ring<int, 3>::rings << Ring<char>::rings
         << Five().twice() << '\n';
    cout << (Fixed<2>{3} * Fixed<1>{5}).raw << static_cast<Fixed<4>>(Fixed<2>{3}).raw << '\n';
    cout << kind('a') << kind(1.f) << kind(1.0) << bits<bool>() << bits<float>() << bits<uint8_t>()
         << bits<std::string>() << '\n';
    calls<int>();
    cout << calls<int>() << calls<float>() << '\n';

    cout << total(1, 2.5, 3) << left(9, 2, 3) << right(9, 2, 3) << all_positive(1, 2) << all_positive(1, 0)
         << all_positive() << '\n';
    show(1, "two", 3.5);
    int n = 1;
    call([](int& v, int k) { v *= k; }, n, 6);
    auto count = [](auto&&... v) { return sizeof...(v); };
    cout << squares<1, 2, 3>()[2] << weighted({5, 6, 7}, std::make_index_sequence<3>{}) << n << count(1, 'a') << '\n';

    int (*wrap)(int) = edge<Edge::Wrap, true>;
    std::string text = "a";
    cout << edge<Edge::Clamp>(7) << wrap(7) << taken(text) << taken(text + "b") << taken(std::move(text)) << '\n';
    auto gcd = [](auto&& self, int a, int b) -> int { return b ? self(self, b, a % b) : a; };
    auto same = [](auto v) { return std::is_same_v<std::decay_t<decltype(v)>, int>; };
    cout << gcd(gcd, 12, 18) << same(1) << same(1u)
         << std::apply([](int a, float b) { return a * b; }, std::make_tuple(2, 1.5f)) << '\n';
}
