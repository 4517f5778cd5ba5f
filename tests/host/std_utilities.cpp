// Traits, and the classes that hold values.
#include <any>
#include <atomic>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <variant>

using std::cout;

template <class... T> void show(T... all) { ((cout << all << ' '), ...); }

struct Size { int w, h; Size(int w, int h) : w(w), h(h) {} };
struct Scale { float operator()(Size s) const { return s.w; } };
template <class F, class = std::enable_if_t<std::is_invocable_r_v<float, F, Size>>> int takes(F) { return 1; }
int takes(...) { return 0; }

void traits() {
    auto area = [](Size s) { return s.w * s.h; };
    show(std::is_invocable_v<Scale, Size>, std::is_invocable_v<Scale, int>, std::is_invocable_v<int, int>);
    show(std::is_invocable_r_v<std::string, Scale, Size>, std::is_invocable<std::function<int(int)>, int>::value);
    show(takes(Scale()), takes(area), takes(3), std::is_invocable_v<decltype(area), Size>);
    short grid[2][3];
    using Grid = decltype(grid);
    show(std::rank_v<Grid>, std::extent_v<Grid, 1>, sizeof(std::remove_all_extents_t<Grid>));
    show(std::is_trivially_copyable_v<Size>, std::is_trivially_copyable<std::string>::value);
    show(std::negation_v<std::is_fundamental<Size>>, std::make_from_tuple<Size>(std::make_tuple(2, 3)).h);
}

void holders() {
    std::map<std::string, std::any> options{{"taps", 5}, {"name", std::string("box")}};
    std::any copy = options["taps"];
    show(std::any_cast<int>(copy), std::any_cast<std::string>(options["name"]), !std::any_cast<float>(&copy), options["x"].has_value());
    try { std::any_cast<float>(copy); } catch (const std::bad_any_cast&) { show("other"); }
    std::variant<int, std::string> a = 2, b;
    b.emplace<std::string>(2, 'x');
    show(a == b, *std::get_if<0>(&a), std::variant_size_v<decltype(a)>);
    std::visit([](auto x, auto y) { show(x, y); }, a, b);
    show(std::optional<int>(2) < std::optional<int>(3), std::optional<int>() >= 1);
}

void containers() {
    std::list<int> a{1, 1, 4}, b{2, 5};
    a.unique();
    a.merge(b);
    for (int each : a) show(each);
    std::map<int, int> mine{{1, 2}}, theirs{{1, 3}, {4, 5}};
    mine.merge(theirs);
    std::optional<Size> size(std::in_place, 6, 7);
    show(mine.size(), theirs.at(1), size->h);
    std::unordered_map<int, int> seen;
    seen.reserve(8);
    show(b.size(), seen.emplace_hint(seen.end(), 1, 2)->second);
    show(std::hash<std::string>()("blur"), std::hash<float>()(1.5f), std::hash<int>()(7));
}

void alone() {
    static std::atomic<int> counter{0};
    static std::once_flag once;
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    for (int i = 0; i < 2; i++) std::call_once(once, [] { counter += 5; });
    show(counter++);
    show(counter.fetch_add(2));
    show("f" + std::to_string(counter));
}

int main() {
    for (auto part : {traits, holders, containers, alone}) {
        part();
        cout << '\n';
    }
}
