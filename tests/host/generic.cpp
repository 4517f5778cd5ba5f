// Templates and declarations as libraries write them.
#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <complex>
#include <cstdint>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <numeric>
#include <queue>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

using std::cout;

template <class T> struct Box { T value; };
template <template <class> class Holder, class T> Holder<T> wrap(T value) { return {value}; }
template <template <class...> class List> struct Row { List<int> cells{1, 2}; };

template <class T, class = void> struct has_size : std::false_type {};
template <class T> struct has_size<T, std::void_t<decltype(std::declval<T>().size())>> : std::true_type {};
template <class T> auto describe(const T& v, int) -> decltype(v.value, std::string()) { return "box"; }
template <class T> std::string describe(const T&, ...) { return "other"; }
template <class T, typename std::enable_if<std::is_integral<T>::value && !std::is_same<T, bool>::value, int>::type = 0> int kind(T) { return 1; }
template <class T, std::enable_if_t<std::is_floating_point<T>{}>* = nullptr> int kind(T) { return 2; }

template <class T> struct Wider;
template <> struct Wider<uint8_t> { typedef uint16_t type; static constexpr const char* name = "u8"; };
template <> struct Wider<float> { using type = double; static const char* const name; };
const char* const Wider<float>::name = "f32";
template <class T> using wider_t = typename Wider<T>::type;

template <class T> T halve(T value);
template <class U> U halve(U value) { return value / 2; }
template int halve<int>(int);
template struct Box<short>;
template <class T> Box(T) -> Box<T>;

template <class Derived> class Stage {
public:
    int run() { return static_cast<Derived*>(this)->step() + Derived::bias; }
    template <class T> T as() const { return T(count); }

protected:
    using Index = int;
    Index count = 3;
    static int made;
};
template <class Derived> int Stage<Derived>::made = 10;

template <class T, int N> class Blur final : public Stage<Blur<T, N>> {
    typedef Stage<Blur<T, N>> Base;
    using Base::count;
    using typename Base::Index;

public:
    static const int bias = N * 2;
    Index step() { return count + this->made++ + this->template as<T>() / 2; }
    template <int M> Blur<T, N + M> grown() const;
    operator std::string() const;
};
template <class T, int N> template <int M> Blur<T, N + M> Blur<T, N>::grown() const { return {}; }
template <class T, int N> Blur<T, N>::operator std::string() const { return "blur" + std::to_string(N); }

template <class... Mixins> struct All : Mixins... {
    int sum() const { return (Mixins::part() + ...); }
};
struct One { int part() const { return 1; } };
struct Ten { int part() const { return 10; } };

template <class F, size_t... I> void unrolled(F&& f, std::index_sequence<I...>) { (f(std::integral_constant<size_t, I>{}), ...); }
template <class T> T least(T only) { return only; }
template <class T, class... Rest> T least(T first, Rest... rest) { return std::min<T>(first, least(rest...)); }
template <class T, size_t N> constexpr size_t count_of(const T (&)[N]) { return N; }
template <int N> constexpr std::array<int, N> squares() {
    std::array<int, N> all{};
    for (int i = 0; i < N; ++i) all[i] = i * i;
    return all;
}
template <class A, class B> auto add(A a, B b) -> decltype(a + b) { return a + b; }

void templates() {
    cout << wrap<Box>(2.5).value << Row<std::vector>().cells.size() << has_size<std::string>::value << has_size<int>::value
         << has_size<std::vector<int>>::value << has_size<One>::value << ' ';
    cout << describe(Box<int>{1}, 0) << describe(3, 0) << kind(1) << kind(1.0) << ' ';
    cout << sizeof(wider_t<uint8_t>) << Wider<uint8_t>::name << Wider<float>::name << halve(5) << halve(5.0) << Box{3}.value << ' ';
    Blur<float, 1> blur;
    std::string text = blur.grown<2>();
    cout << blur.run() << ' ';
    cout << blur.run() << ' ' << Blur<int, 2>().run() << text << All<One, Ten>().sum() << ' ';
    std::tuple<int, float, std::string> mixed{1, 2.5f, "c"};
    unrolled([&](auto i) { cout << std::get<decltype(i)::value>(mixed) << std::get<i>(mixed); }, std::make_index_sequence<3>());
    static constexpr int taps[] = {1, 4, 6, 4, 1};
    constexpr auto table = squares<4>();
    static_assert(table[3] == 9 && count_of(taps) == 5, "tables");
    std::vector<double> reals{0.5};
    decltype(reals)::value_type half = 1;
    std::tuple_element_t<1, decltype(mixed)> real = 3;
    cout << ' ' << least(4, 2.5, 3) << add(1, 0.5f) << half / 2 << real / 2 << std::get<3>(std::tuple_cat(mixed, std::make_tuple(7)));
}

enum class Mode : uint8_t;
struct Settings { Mode mode; enum { Small = 2, Large = Small << 2 }; struct Nested; };
enum class Mode : uint8_t { Fast = 1, Exact = 2 };
struct Settings::Nested { Nested(); int n = Large; };
Settings::Nested::Nested() { n++; }
constexpr Mode operator|(Mode a, Mode b) { return static_cast<Mode>(static_cast<int>(a) | static_cast<int>(b)); }
struct Shape { virtual ~Shape() = default; virtual int sides() const = 0; };
struct Square : virtual Shape { int sides() const override { return 4; } };
struct Meters {
    double n;
    explicit operator int() const;
    friend Meters operator+(Meters a, Meters b);
    friend std::ostream& operator<<(std::ostream& out, const Meters& m);
};
Meters::operator int() const { return int(n); }
Meters operator+(Meters a, Meters b) { return {a.n + b.n}; }
std::ostream& operator<<(std::ostream& out, const Meters& m) { return out << m.n << "m"; }
struct Tap { int dx, dy; float weight; };
static const Tap cross[] = {{0, -1, 0.25f}, {0, 1, 0.75f}};
[[maybe_unused]] static inline int unused(int) __attribute__((const));
extern const int later;
int uses_later() { return later; }
const int later = 6;
#define LIST(...) first_of(0 __VA_OPT__(,) __VA_ARGS__)
int first_of(int a, int b = 5) { return a + b; }

void declarations() {
    int twice_declared(int);
    Square square;
    const Shape& shape = square;
    struct Tap tap = cross[1];
    unsigned long long big = 1ULL << 40;
    cout << int(Mode::Fast | Mode::Exact) << Settings::Nested().n << shape.sides() << Meters{1.5} + Meters{2} << int(Meters{2.7})
         << tap.weight << sizeof(cross) / sizeof(cross[0]) << sizeof cross / sizeof *cross << uses_later() << LIST() << LIST(2) << big << twice_declared(2);
}
int twice_declared(int n) { return 2 * n; }

struct Key {
    int a, b;
    bool operator==(const Key& other) const { return a == other.a && b == other.b; }
};
namespace std {
template <> struct hash<Key> {
    size_t operator()(const Key& key) const { return key.a * 31 + key.b; }
};
}

void library() {
    std::list<int> list{3, 1, 2};
    list.push_front(9);
    list.sort();
    for (int n : list) cout << n;
    std::priority_queue<int, std::vector<int>, std::greater<int>> queue;
    for (int n : {5, 2, 8}) queue.push(n);
    queue.pop();
    std::vector<int> order{0, 1, 2};
    int orders = 1;
    while (std::next_permutation(order.begin(), order.end())) orders++;
    cout << queue.top() << orders << std::bitset<6>(13) << std::complex<float>(1, 2) * 2.0f << ' ';
    std::unordered_map<Key, int> seen;
    seen[{1, 2}]++;
    seen[{0, 2}] = 5;
    seen[{1, 2}]++;
    std::map<std::vector<int>, std::string> names{{{1, 2}, "a"}};
    std::map<int, std::vector<int>>::mapped_type factors{4, 2};
    cout << seen.size() << seen.at({1, 2}) << seen.count({2, 2}) << names[{1, 2}] << factors[0] << ' ';
    std::stringstream text;
    text.precision(3);
    text << 3.14159 << ' ' << std::hex << short(-1) << R"( "raw\n" )";
    for (std::string word; text >> word;) cout << word << '|';
    int count = 0;
    auto counter = std::ref(count);
    counter.get()++;
    cout << count << text.eof();
}

int main() {
    for (auto part : {templates, declarations, library}) {
        part();
        cout << '\n';
    }
}
