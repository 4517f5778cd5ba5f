// Destructors, moves, smart pointers and exceptions.
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

using std::cout;

struct Noisy {
    std::string name;
    explicit Noisy(std::string name) : name(std::move(name)) { cout << "+" << this->name << ' '; }
    Noisy(const Noisy& other) : name(other.name + "c") { cout << "+" << name << ' '; }
    Noisy(Noisy&& other) noexcept : name(std::exchange(other.name, "gone") + "m") { cout << "+" << name << ' '; }
    Noisy& operator=(const Noisy& other) { name = other.name + "="; return *this; }
    Noisy& operator=(Noisy&& other) noexcept { name = std::exchange(other.name, "gone") + "<"; return *this; }
    ~Noisy() { cout << "-" << name << ' '; }
};

struct Base {
    Noisy first{"first"};
    virtual ~Base();
    virtual int id() const { return 1; }
};
Base::~Base() { cout << "~Base" << id() << ' '; }

struct Derived : Base {
    Noisy second{"second"}, third{"third"};
    ~Derived() override { cout << "~Derived" << id() << ' '; }
    int id() const override { return 2; }
};

Noisy named() { Noisy result("named"); return result; }
Noisy unnamed() { return Noisy("unnamed"); }
void by_value(Noisy n) { cout << "[" << n.name << "] "; }
void which(const Noisy&) { cout << "copy "; }
void which(Noisy&) { cout << "lvalue "; }
void which(Noisy&&) { cout << "rvalue "; }
template <class T> void pass_on(T&& value) { which(std::forward<T>(value)); which(value); }
template <class... T> void pass_all(T&&... values) { (which(std::forward<T>(values)), ...); }

void scopes() {
    Noisy a("a");
    for (int i = 0; i < 3; i++) {
        Noisy b("b" + std::to_string(i));
        if (i == 0) continue;
        if (i == 1) break;
    }
    { Derived d; }
    Noisy c = named(), e = unnamed();
    by_value(a);
    by_value(Noisy("t"));
    by_value(std::move(c));
    Noisy("dropped");
    const Noisy& kept = Noisy("kept");
    auto sees = [&] { return a.name + kept.name; };
    cout << sees() << ' ';
}

void forwarding() {
    Noisy a("a");
    const Noisy b("b");
    pass_on(a);
    pass_on(b);
    pass_on(Noisy("t"));
    pass_all(a, std::move(a), b);
}

struct Pair { Noisy left, right; };

void assigning() {
    Pair p{Noisy("l"), Noisy("r")};
    Pair q = p;
    q = p;
    cout << q.left.name << ' ';
    q = std::move(p);
    cout << q.right.name << p.right.name << ' ';
    std::swap(q.left, q.right);
}

void containers() {
    std::vector<Noisy> all;
    all.reserve(4);
    all.emplace_back("x");
    all.push_back(Noisy("y"));
    all.emplace_back("z");
    all.pop_back();
    cout << "| ";
}

class Widget {
public:
    Widget();
    ~Widget();
    int size() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl;
};
struct Widget::Impl { Noisy part{"impl"}; int size = 7; };
Widget::Widget() : impl(new Impl) {}
Widget::~Widget() = default;
int Widget::size() const { return impl->size; }

void owners() {
    std::unique_ptr<Base> one = std::make_unique<Derived>();
    std::unique_ptr<Base> two = std::move(one);
    cout << (one == nullptr) << two->id() << ' ';
    two.reset();
    cout << "| ";
    std::weak_ptr<Noisy> weak;
    {
        auto shared = std::make_shared<Noisy>("shared");
        weak = shared;
        {
            std::shared_ptr<Noisy> again = shared;
            cout << shared.use_count() << weak.lock()->name << ' ';
        }
        cout << shared.use_count() << ' ';
    }
    cout << weak.expired() << ' ';
    Base* raw = new Derived;
    delete raw;
    auto numbers = std::make_unique<int[]>(3);
    numbers[2] = 5;
    std::vector<std::unique_ptr<Noisy>> list;
    list.push_back(std::make_unique<Noisy>("listed"));
    std::shared_ptr<Base> base = std::make_shared<Derived>();
    cout << numbers[2] << Widget().size() << std::dynamic_pointer_cast<Derived>(base)->third.name << ' ';
}

struct Failure : std::runtime_error {
    int code;
    explicit Failure(int code) : std::runtime_error("failure " + std::to_string(code)), code(code) {}
};

int checked(int n) {
    Noisy guard("guard");
    if (n > 2) throw Failure(n);
    return n > 0 ? n : throw "none";
}

void exceptions() {
    for (int n : {0, 1, 3}) {
        try {
            try {
                cout << checked(n) << ' ';
            } catch (const Failure& failure) {
                cout << failure.code << ' ';
                throw;
            }
        } catch (const std::logic_error&) {
            cout << "wrong ";
        } catch (const std::exception& error) {
            cout << error.what() << ' ';
        } catch (const char* text) {
            cout << text << ' ';
        }
    }
    try { std::vector<int>(2).at(2); } catch (const std::out_of_range&) { cout << "range "; }
    try { std::stoi("x"); } catch (std::invalid_argument&) { cout << "number "; }
    try { std::optional<int>().value(); } catch (...) { cout << "empty "; }
    try { throw 4; } catch (double) { cout << "wrong "; } catch (int n) { cout << n; }
}

int main() {
    for (auto part : {scopes, forwarding, assigning, containers, owners, exceptions}) {
        part();
        cout << '\n';
    }
}
