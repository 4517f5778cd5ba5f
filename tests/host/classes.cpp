#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

using std::cout;

namespace geometry {
struct Size {
    int w = 1, h = 1;
    int area() const { return w * h; }
    friend Size operator*(Size s, int k) { return {s.w * k, s.h * k}; }
    friend bool operator==(const Size& a, const Size& b) { return a.w == b.w and a.h == b.h; }
};
std::ostream& operator<<(std::ostream& out, const Size& s) {
    return out << s.w << 'x' << s.h;
}
int perimeter(Size s) {
    return 2 * (s.w + s.h);
}
} // namespace geometry

class Shape {
public:
    explicit Shape(std::string name) : name_(std::move(name)) { made++; }
    virtual ~Shape() = default;
    virtual int corners(int more = 0) const = 0;
    virtual std::string describe() const { return name_ + ":" + std::to_string(corners()); }
    static int made;

protected:
    std::string name_;
};
int Shape::made = 0;

struct Polygon : Shape {
    Polygon(int n) : Shape("polygon"), n(n) {}
    Polygon() : Polygon(3) { name_ = "triangle"; }
    int corners(int more) const override { return n + more; }
    int n;
};

struct Square final : Polygon {
    Square() : Polygon(4) {}
    std::string describe() const override { return "[" + Polygon::describe() + "]"; }
};

struct Named : Polygon {
    using Polygon::Polygon;
    int tag = 7;
};

struct Base {
    int a = 1;
    virtual int who() const { return 1; }
    int f(int) { return 1; }
};
struct Derived : Base {
    int b = 2;
    int who() const override { return 2; }
    using Base::f;
    int f(const char*) { return 2; }
};
int by_value(Base b) {
    return b.who();
}
int by_reference(const Base& b) {
    return b.who();
}

struct Counter {
    int& total;
    void add(int n) const { total += n; }
};

struct Copied {
    int generation = 0;
    Copied() = default;
    Copied(const Copied& other) : generation(other.generation + 1) {}
};

struct Grid {
    std::vector<int> cells;
    Grid(std::initializer_list<int> all) : cells(all) {}
    int& operator()(int x, int y) { return cells[y * 2 + x]; }
    int operator[](int i) const { return -cells[i]; }
    int& operator[](int i) { return cells[i]; }
    auto begin() { return cells.begin(); }
    auto end() { return cells.end(); }
};

struct Metres {
    double value;
    operator double() const { return value; }
    Metres& operator=(int n) {
        value = n * 100;
        return *this;
    }
};

struct Hooked {
    int n = 1;
    std::function<int()> get = [this] { return n; };
};

struct Scale {
    int k;
    int operator()(int v) const { return v * k; }
};

typedef struct {
    int lo, hi;
} Span;

const struct {
    const char* name;
    int taps[3];
} kernels[] = {{"box", {1, 1, 1}}, {"tent", {1, 2, 1}}};

enum class Flag : uint8_t { None, Blur = 1 << 1, Sharpen = 1 << 7 };
Flag operator|(Flag a, Flag b) {
    return Flag(uint8_t(a) | uint8_t(b));
}
enum { Low, High } level = High;

struct Node {
    int value;
    Node* next = nullptr;
};

int main() {
    geometry::Size s{2, 3};
    cout << s * 2 << ' ' << perimeter(s) << (s == geometry::Size{2, 3}) << geometry::Size{.h = 5}.area() << '\n';

    std::vector<std::unique_ptr<Shape>> shapes;
    shapes.push_back(std::make_unique<Polygon>());
    shapes.emplace_back(new Square);
    shapes.push_back(std::make_unique<Named>(9));
    for (const auto& shape : shapes) {
        cout << shape->describe() << (dynamic_cast<Square*>(shape.get()) != nullptr) << ' ';
    }
    cout << Shape::made << static_cast<Named&>(*shapes[2]).tag << '\n';
    auto taken = std::move(shapes[0]);
    std::shared_ptr<Base> shared = std::make_shared<Derived>(), other = shared;
    other->a = 5;
    cout << !shapes[0] << taken->corners(1) << shared->a << shared->who() << '\n';

    Derived d, e = d;
    Base& base = e;
    base.a = 8;
    cout << by_value(d) << by_reference(d) << by_reference(Derived()) << base.who() << d.a << e.a << d.f(0) << d.f("")
         << e.Base::who() << '\n';

    int total = 0;
    Counter counter{total}, again = counter;
    counter.add(2);
    again.add(3);
    Copied first;
    Copied second = first;
    cout << total << second.generation << '\n';

    Grid grid{1, 2, 3, 4};
    grid(1, 1) = 9;
    const Grid& fixed = grid;
    for (int& cell : grid) {
        cout << cell++;
    }
    cout << grid[0] << fixed[0] << '\n';

    Metres m{1.5}, n{0};
    n = m;
    m = 2;
    cout << n * 2 << ' ' << m + n << ' ' << -n << (m > 3) << '\n';

    Hooked hooked;
    hooked.n = 6;
    std::function<int(int)> triple = Scale{3};
    cout << hooked.get() << triple(4) << '\n';

    Span span = {1, 4};
    for (const auto& [name, taps] : kernels) {
        cout << name << taps[1] + span.hi;
    }
    cout << sizeof(kernels) / sizeof(kernels[0]) << sizeof(Span) << sizeof(Flag) << int(Flag::Blur | Flag::Sharpen)
         << level << '\n';

    Node* list = nullptr;
    for (int i = 0; i < 3; i++) {
        list = new Node{i, list};
    }
    while (list) {
        cout << list->value;
        Node* next = list->next;
        delete list;
        list = next;
    }
    cout << '\n';
}
