// Which declaration a name means, and which overload a call.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

using std::cout;

int pick(double) { return 1; }
int picks_early() { return pick(1); }
int pick(int) { return 2; }

int level = 1;
namespace inner {
int reads_early() { return level; }
int level = 5;
}

struct Sides {
    int which() { return 1; }
    int which() const { return 2; }
    int from_const() const { return which(); }
    int taken() const& { return 3; }
    int taken() && { return 4; }
    virtual operator int() const { return 5; }
};
struct Other : Sides {
    operator int() const override { return 6; }
};

template <class T> void bump(T value) { value++; }
template <class T> struct Holder { T held; };
template <class T> using Grid = std::vector<std::vector<T>>;
template <class T> T corner(const Grid<T>& grid) { return grid[0][0]; }
template <class T> struct Named { static std::string name(); };
template <class T> std::string Named<T>::name() { return "any"; }
template <> std::string Named<float>::name() { return "float"; }
template <class T> struct Arity;
template <class R, class... A> struct Arity<R(A...)> { static const int value = sizeof...(A); };
int add(int a, int b) { return a + b; }
template <int (*F)(int, int)> int applied() { return F(1, 2); }
template <class T, size_t N> T last(const T (&all)[N]) { return all[N - 1]; }

void names() {
    Other other;
    Sides& sides = other;
    int converted = sides;
    cout << picks_early() << pick(1) << inner::reads_early() << sides.which() << sides.from_const() << sides.taken()
         << Sides().taken() << converted << ' ';
    int n = 0;
    bump<int>(n);
    bump<int&>(n);
    Holder<int&> holder{n};
    holder.held += 10;
    cout << n << corner(Grid<float>{{1.5f}}) << Named<int>::name() << Named<float>::name() << Arity<int(int, char)>::value
         << applied<add>() << last({7, 8});
}

struct Countdown { int from; };
struct Counter {
    int n;
    int operator*() const { return n; }
    void operator++() { n--; }
    bool operator!=(Counter other) const { return n != other.n; }
};
Counter begin(Countdown range) { return {range.from}; }
Counter end(Countdown) { return {0}; }
typedef struct Node : std::enable_shared_from_this<Node> { int n = 4; } Node, *NodePointer;
enum { Wide = 0xffffffff };

void library() {
    for (int n : Countdown{3}) cout << n;
    std::vector<int> all(7);
    std::iota(all.begin(), all.end(), 0);
    cout << (&all.front())[2] << *(&all.back() - 1) << (&*all.begin())[1] << std::max(std::string("a"), std::string("b")) << ' ';
    std::mt19937 twister(1);
    std::default_random_engine engine;
    std::shuffle(all.begin(), all.end(), twister);
    std::shuffle(all.begin() + 1, all.end(), engine);
    std::partition(all.begin(), all.end(), [](int n) { return n % 2 == 0; });
    for (int n : all) cout << n;
    cout << ' ' << std::uniform_real_distribution<double>()(engine) << ' ';
    std::multimap<int, char> letters{{1, 'a'}, {0, 'b'}, {1, 'c'}};
    for (auto [at, end] = letters.equal_range(1); at != end; ++at) cout << at->second;
    std::variant<int, std::string> either = 3;
    cout << letters.erase(1) << either.index() << std::get<int>(either);
    either = std::string{'o', 'k'};
    std::visit([](const auto& value) { cout << value; }, either);
    auto node = std::make_shared<Node>();
    NodePointer plain = node.get();
    std::string text(2, '-');
    text.insert(text.begin() + 1, '+');
    cout << plain->shared_from_this()->n << Wide << text.append("xyz", 2);
}

int main() {
    names();
    cout << '\n';
    library();
    cout << '\n';
}
