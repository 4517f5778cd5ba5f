#include "tests/property/host/random_program.h"

#include "tests/property/host/writer.h"

#include <utility>

namespace lw {

const char* const random_program_prelude = R"(#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>
enum Size { Small = -3, Large = 300 };
template <class T> T fit(T v) {
    if constexpr (std::is_floating_point_v<T>) return v >= 0 && v < 100 ? v : v < 0 && v > -100 ? -v : T(1.5);
    else return v;
}
template <class T> void show_at(int line, T v) {
    if constexpr (std::is_floating_point_v<T>) printf("%d: f%d %.17g\n", line, int(sizeof v), v == v ? v + 0.0 : 0.25);
    else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, char> || std::is_enum_v<T>) printf("%d: c%d %d\n", line, int(sizeof v), int(v));
    else if constexpr (std::is_signed_v<T>) printf("%d: i%d %lld\n", line, int(sizeof v), (long long)v);
    else printf("%d: u%d %llu\n", line, int(sizeof v), (unsigned long long)v);
}
#define show(...) show_at(__LINE__, __VA_ARGS__)
template <class T, class U> void reset(T& target, U value) { target = value; }
template <class T, class U> void reset_through(T* target, U value) { *target = value; }
template <class T, class U> void reset_copy(T target, U value) { target = value; }
template <class T> T copied(T value) { return value; }
template <class T> T made(int n) { T result(n); result.change(n); return result; }
template <class T> void change_copy(T value) { value.change(5); }
)";

int ProgramWriter::ancestor(int of_class) {
    while (classes_[of_class].base >= 0 && chance(40)) {
        of_class = classes_[of_class].base;
    }
    return of_class;
}

std::string ProgramWriter::pure_body(std::vector<Variable> variables) {
    std::swap(variables, variables_);
    std::string text = fmt::format("{{ return {}; }}\n", fitting(2));
    variables_ = std::move(variables);
    return text;
}

/// Every number is one of the first five, or is promoted to one, so no call is ambiguous.
std::string ProgramWriter::overloads() {
    std::string text;
    int tag = 0;
    for (const char* type : {"int", "unsigned", "long", "unsigned long", "double", "bool", "char", "signed char",
                             "unsigned char", "short", "unsigned short", "float", "Size"}) {
        if (++tag <= 5 || chance(40)) {
            text += fmt::format("int chosen({}) {{ return {}; }}\n", chance(70) ? type : fmt::format("const {}&", type),
                                tag);
        }
    }
    return text + (chance(30) ? "template <class T> int chosen(T) { return 100 + sizeof(T); }\n" : "");
}

std::string ProgramWriter::function() {
    const std::string name = fresh("f");
    const bool is_template = chance(50);
    const std::string first = is_template ? "T" : number_type();
    const std::string second = number_type();
    const std::string body =
        pure_body({{Kind::Constant, "a", first}, {Kind::Constant, "b", second}, {Kind::Constant, "c", "int"}});
    functions_.push_back(name);
    return fmt::format("{}{} {}({} a, const {}& b, int c = {}) {}", is_template ? "template <class T> " : "",
                       chance(40) ? "auto" : number_type(), name, first, second, below(9), body);
}

std::string ProgramWriter::templates() {
    std::string text =
        "template <class T> struct Traits { static constexpr int value = sizeof(T); using wide = long; };\n";
    for (const char* type : {"int", "unsigned", "float", "uint8_t", "char"}) {
        if (chance(40)) {
            const std::string of_value = number_type();
            text +=
                fmt::format("template <> struct Traits<{}> {{ static constexpr {} value = {}; using wide = {}; }};\n",
                            type, of_value, below(99), number_type());
        }
    }
    const std::vector<Variable> members{
        {Kind::Constant, "held", "T"}, {Kind::Constant, "N", "int"}, {Kind::Constant, "other", "T"}};
    text += fmt::format(R"(template <class T, int N = {}> struct Cell {{
T held;
explicit Cell(T value) : held(value) {{}}
T get() const {{ return held; }}
template <class U> auto mixed(U other) const {}Cell operator+(const Cell& other) const {{ return Cell(fit(held + other.held + N)); }}
friend double operator*(const Cell& cell, double factor) {{ return cell.held * factor; }}
}};
)",
                        below(9), pure_body(members));
    text += "template <class T, class U> typename Traits<T>::wide typename_of(U value) { return value; }\n";
    text += fmt::format("template <class... T> auto folded(T... all) {{ return {}; }}\n",
                        any_of({"(all + ...)", "(... - all)", "(all - ...)", "(1 * ... * all)", "(all && ...)",
                                "sizeof...(T) + (sizeof(T) + ...)"}));
    text += "template <class T> int shape(T) { return 1; }\n";
    text += chance(70) ? "template <class A, class B> int shape(std::pair<A, B>) { return 2 + sizeof(B); }\n" : "";
    text += chance(70) ? "template <class A> int shape(const std::pair<A, A>&) { return 20; }\n" : "";
    text += chance(50) ? "template <> int shape<int>(int) { return 30; }\n" : "";
    has_templates_ = true;
    return text;
}

std::string ProgramWriter::class_definition() {
    const int index = static_cast<int>(classes_.size());
    Class made{.base = index == 0 ? -1 : below(index)};
    made.fields = index == 0 ? made.fields : classes_[made.base].fields;
    const Variable field{Kind::Constant, fresh("m"), number_type()};
    made.fields.push_back(field);
    std::vector<Variable> visible = made.fields;
    visible.push_back({Kind::Constant, "n", "int"});

    const std::string base = fmt::format("C{}", made.base);
    const auto with_base = [&](const char* argument) {
        return index == 0 ? "" : fmt::format("{}({}), ", base, argument);
    };
    std::string text = fmt::format("struct C{}{} {{\n{} {} = {};\n", index, index == 0 ? "" : " : " + base, field.type,
                                   field.name, below(9));
    text += fmt::format("explicit C{}(int n) : {}{}(n * {}) {{}}\n", index, with_base("n + 1"), field.name, below(99));
    const bool copies = chance(50);
    if (copies) {
        text += fmt::format("C{0}(const C{0}& o) : {1}{2}(o.{2} + 1) {{}}\nC{0}& operator=(const C{0}&) = default;\n",
                            index, with_base("o"), field.name);
    }
    if (copies && chance(50)) {
        text += fmt::format("C{0}(C{0}&& o) : {1}{2}(o.{2} + 10) {{}}\n", index, with_base("std::move(o)"), field.name);
    }
    if (index == 0 || chance(30)) {
        text += fmt::format("virtual ~C{}() {{ destroyed += {}; }}\n", index, 1 + 100 * index);
    }
    if (index == 0 || chance(60)) {
        text += fmt::format("{}double dynamic(int n) const {}", index == 0 ? "virtual " : "", pure_body(visible));
    }
    if (index == 0 || chance(50)) {
        text += fmt::format("auto hidden(int n) const {}", pure_body(visible));
    }
    if (index == 0 || chance(50)) {
        text += fmt::format("virtual void change(int n) {{ {} += n; {} }}\n", field.name,
                            index > 0 && chance(50) ? base + "::change(n * 2);" : "");
    }
    text += index == 0 ? "double outer(int n) const { return dynamic(n) + hidden(n); }\n" : "";
    text += fmt::format("virtual void print() const {{ show({}); {} }}\n}};\n", field.name,
                        index == 0 ? "" : base + "::print();");
    classes_.push_back(made);
    return text;
}

std::string ProgramWriter::class_overloads() {
    std::string text;
    for (size_t i = 0; i < classes_.size(); i++) {
        text += i == 0 || chance(50) ? fmt::format("int nearest(const C{0}&) {{ return {0}; }}\n", i) : "";
    }
    text += fmt::format("int by_value(C0 o) {{ return fit(o.outer(1) + o.{0}); }}\n"
                        "int by_reference(const C0& o) {{ return fit(o.outer(1) + o.{0}); }}\n",
                        classes_[0].fields[0].name);
    text += "int category(const C0&) { return 1; }\n";
    text += chance(70) ? "int category(C0&) { return 2; }\n" : "";
    text += chance(70) ? "int category(C0&&) { return 3; }\n" : "";
    has_class_overloads_ = true;
    return text +
           "template <class T> int forwarded(T&& o) { return category(std::forward<T>(o)) * 10 + category(o); }\n";
}

std::string ProgramWriter::program() {
    std::string text = "int destroyed = 0;\n" + overloads();
    text += templates();
    for (int i = 0; i < 3; i++) {
        text += function();
    }
    for (int i = 2 + below(4); i > 0; i--) {
        text += class_definition();
    }
    text += class_overloads();
    return text + "void run() " + block(30, 2);
}

std::string random_program(uint64_t seed) {
    return ProgramWriter(seed).program();
}

} // namespace lw
