// The C++ of documents.

#include "engine/base/cancel.h"
#include "tests/unit/front/reading.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace lw {
namespace {

using testing::HasSubstr;

void expect_printed(const std::vector<Example>& examples) {
    for (const auto& [text, expected] : examples) {
        EXPECT_EQ(printed_by("using std::cout;\n" + text), expected) << text;
    }
}

std::string repeated(const std::string& piece, int count) {
    std::string text;
    for (int i = 0; i < count; i++) {
        text += piece;
    }
    return text;
}

std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

/// Beside each program in tests/host lies what it prints when g++ builds it with -std=c++17.
TEST(Host, ProgramsPrintWhatTheyDoWithACompiler) {
    int programs = 0;
    for (std::filesystem::path path : std::filesystem::directory_iterator(LOOPWRIGHT_HOST_PROGRAMS)) {
        if (path.extension() == ".cpp") {
            const FrontResult result = read(contents_of(path));
            EXPECT_THAT(result.diagnostics.all().at(0).message, HasSubstr("no pipeline here")) << path;
            EXPECT_EQ(result.printed, contents_of(path.replace_extension(".txt"))) << path;
            programs++;
        }
    }
    EXPECT_GE(programs, 8);
}

TEST(Host, ArithmeticIsThatOfCpp) {
    expect_printed({
        {"cout << -7 / 2 << ' ' << -7 % 2 << ' ' << 1 / int{2} + 1.0f / 2;", "-3 -1 0.5"},
        {"cout << (-1 < 1u) << ' ' << 3u - 4 << ' ' << (1LL << 40) << ' ' << (-8 >> 1);",
         "0 4294967295 1099511627776 -4"},
        {"uint8_t b = 200; b += 100; cout << +b << ' ' << b * 8 << ' ' << ~b << ' ' << int(int8_t(200));",
         "44 352 -45 -56"},
        {"cout << 0x10 + 010 + 0b11 + 1'000 << ' ' << 1e2 << ' ' << .5f << ' ' << 'a' + 1;", "1027 100 0.5 98"},
        {"int i = 7.9; i *= 1.5; cout << i << ' ' << (int)-2.9 << ' ' << static_cast<float>(i) / 4;", "10 -2 2.5"},
        {"int i = 1; int a = i++; int b = ++i; cout << a << b << i << (2 + 3 * 4 == 14 && !(1 | 2 & 4 ^ 1) == 0);",
         "1331"},
        {"cout << sizeof(sqrt(2.0f)) << sizeof(std::sqrt(2.0f)) << sizeof(short) << std::abs(-2.5) << std::max({1, 9, "
         "3});",
         "8422.59"},
        {"cout << std::numeric_limits<uint16_t>::max() << ' ' << std::clamp(9, 0, 4) << ' ' << std::pow(2, 10);",
         "65535 4 1024"},
        {R"(printf("%3d|%.2f|%s|%%|%zu", 7, 1.5f, "a", sizeof(int));)", "  7|1.50|a|%|4"},
    });
}

TEST(Host, TheValueThatIsNotTakenStillGivesAChoiceItsType) {
    expect_printed({
        {"cout << (true ? 1 : 2.5f) / 2;", "0.5"},
        {"std::vector<double> v; cout << (v.empty() ? 1 : v[0]) / 2;", "0.5"},
        {"float half(int n) { return n / 2.0f; } cout << (true ? 1 : half(3)) / 2;", "0.5"},
        {"auto f = [](auto v) { auto w = v * 0.5; return w; }; cout << (true ? 1 : f(1)) / 2;", "0.5"},
        {"template <class T> T id(T v) { return v; } cout << (true ? 1 : id(2.5)) / 2 << (true ? 1 : id(2)) / 2;",
         "0.50"},
        {"std::map<int, float> m; cout << (m.empty() ? 1 : m.begin()->second) / 2;", "0.5"},
        {"std::vector<float> v; cout << (v.empty() ? 1 : *std::max_element(v.begin(), v.end())) / 2;", "0.5"},
        {"Buffer<float> b(2); cout << (true ? 1 : b(0)) / 2 << (true ? 1 : b.width()) / 2;", "0.50"},
        {"Var x; Func f, g; f(x) = {x, 1}; g(x) = true ? f(x) : f(x + 1); cout << g.outputs();", "2"},
        {"Var x; cout << (true ? 0 : x + 1).type() << (false && x > 1).type();", "int32bool"},
        {"int n = 0; cout << (n != 0 && 8 / n > 1) << (n == 0 || 8 / n > 1);", "01"},
    });
    EXPECT_THAT(printed_by("int a = true ? 1 : [] { return 0.5; }();"), HasSubstr("not known without running"));
}

TEST(Host, StatementsRun) {
    expect_printed({
        {"for (int i = 0, j = 5; i < j; i++, j--) { if (i == 1) continue; cout << i << j; }", "0523"},
        {"int i = 0; while (true) if (++i > 2) break; do cout << i; while (--i);", "321"},
        {"for (int i : {1, 2, 5}) switch (i) { case 1: cout << 'a'; case 2: cout << 'b'; break; default: cout << 'c'; "
         "}",
         "abbc"},
        {"int a = 1; { int a = 2; if (int b = a * 2; b > 3) cout << b; else cout << 0; } cout << a;", "41"},
        {"int next() { static int n = 0; return ++n; } next(); cout << next();", "2"},
        {"enum E { A, B = A + 5, C }; enum class F { X, Y }; cout << C + 1 << (F::X < F::Y) << int(F::Y);", "711"},
        {"namespace a::b { int n = 1; } int n = 2; namespace c = a::b; cout << c::n << n;", "12"},
        {"typedef unsigned char Byte; using Row = std::vector<Byte>; Row r(2, 255); cout << r[1] + 1;", "256"},
    });
}

TEST(Host, CopiesAndReferencesDiffer) {
    expect_printed({
        {"std::vector<int> a{1, 2}, b = a; auto& c = a; b[0] = 7; c[1] = 9; cout << a[0] << a[1] << b[1];", "192"},
        {"void f(int a, int& b, int* c) { a++; b++; ++*c; } int a = 0, b = 0, c = 0; f(a, b, &c); cout << a << b << c;",
         "011"},
        {"int k[2][3] = {{1, 2, 3}, {4}}; for (auto& row : k) for (int v : row) cout << v;", "123400"},
        {"int sum(const int* p, int n) { return n ? *p + sum(p + 1, n - 1) : 0; } int v[] = {1, 2, 3}; cout << sum(v, "
         "3);",
         "6"},
        {"std::pair<int, float> p{1, 2.5f}; auto [a, b] = p; auto& [c, d] = p; a = 5; c = 6; cout << p.first << b;",
         "62.5"},
        {"std::array<int, 3> a{{1, 2}}; std::swap(a[0], a[2]); std::reverse(a.begin(), a.end()); cout << a[0] << "
         "a.back();",
         "10"},
        {"std::vector<int> v(3, 5); v.insert(v.begin() + 1, {1, 2}); v.erase(v.begin()); v.pop_back(); v.resize(4);"
         "for (auto i = v.begin(); i != v.end(); ++i) cout << *i;",
         "1250"},
        {R"(std::string s = "a" "b"; s += std::to_string(12) + 'c'; cout << s.substr(1, 3) << s.size() << (s == "ab12c");)",
         "b1251"},
        {R"x(cout << "\t\x41\101\"" << R"t(a)"\n)t";)x", "\tAA\"a)\"\\n"},
    });
}

TEST(Host, LambdasCaptureAsWritten) {
    expect_printed({
        {"int n = 1; auto a = [=] { return n; }; auto b = [&] { return n; }; n = 2; cout << a() << b();", "12"},
        {"auto t = [n = 1]() mutable { return n++; }; t(); auto u = t; t(); cout << t() << u();", "32"},
        {"auto h = [](auto v) { return v / 2; }; cout << h(5) << ' ' << h(5.0);", "2 2.5"},
        {"std::function<int(int)> f = [&](int n) { return n < 2 ? 1 : n * f(n - 1); }; cout << f(5);", "120"},
        {"std::function<int(int)> add(int n) { return [n](int v) { return v + n; }; } cout << add(2)(3.9);", "5"},
        {"int twice(int v) { return 2 * v; } int (*p)(int) = twice; const int k = 4; cout << [] { return k; }() + "
         "p(1);",
         "6"},
    });
}

TEST(Host, OverloadsAndTemplatesResolve) {
    expect_printed({
        {"int f(int) { return 1; } int f(double) { return 2; } int f(Expr) { return 3; } Var x;"
         "cout << f('a') << f(1.0f) << f(x);",
         "123"},
        {"int f(int a, int b = 5); int f(int a, int b) { return a + b; } cout << f(1) << f(1, 1);", "62"},
        {"template <typename T> T mean(T a, T b) { return (a + b) / 2; } cout << mean(1, 2) << mean<float>(1, 2);",
         "11.5"},
        {"template <typename T, int N = 2> int f(const std::vector<T>& v) { return sizeof(T) * N; }"
         "std::vector<short> v; cout << f(v) << f<short, 3>(v);",
         "46"},
        {"template <typename T> int f(T) { return 1; } int f(int) { return 2; } cout << f(1) << f(1.0);", "21"},
        {"struct A {}; struct B : A {}; struct C : B {}; struct D : C {}; int f(A*) { return 1; } int f(B*) { return "
         "2; }"
         "int g(const B&) { return 3; } int g(const A&) { return 4; } D d; cout << f(&d) << g(d);",
         "23"},
        {"using namespace std; Var x; cout << max(1, 2) << max(x, 2).type() << abs(-1.5);", "2int321.5"},
        {"struct S { int size = 3; int f() { using namespace std; return size; } }; cout << S().f();", "3"},
    });
}

TEST(Host, StructsHaveConstructorsMethodsAndOperators) {
    const std::string point = R"(
        struct P {
            int x, y = 4;
            static constexpr int scale = 10;
            P(int x) : x(x) {}
            P operator+(const P& o) const { P p(x + o.x); return p; }
            P& operator*=(int k) { this->x *= k; return *this; }
            explicit operator bool() const { return x != 0; }
            int sum() const;
        };
        int P::sum() const { return x * scale + y; }
        bool operator==(P a, P b) { return a.x == b.x; })";
    expect_printed({
        {point + "P p = 1; p = p + 2; (p *= 2) *= 2; cout << p.sum() << (p == 12) << (P(0) ? 1 : 0);", "12410"},
        {"struct T { int a, b = 2; }; std::vector<T> v{{1}, {3, 4}}; v.push_back({5, 6}); cout << v[0].b << v[2].a;",
         "25"},
    });
}

TEST(Host, HalidesTypesMixWithThoseOfCpp) {
    expect_printed({
        {"struct Row : Func { using Func::Func; Expr at(Expr i) { return (*this)(i); } int rank() { return "
         "dimensions(); } };"
         R"(Var x; Row r("row"); r(x) = x; Func plain = r; r.compute_root(); cout << plain.name() << r.at(2).type() << r.rank();)",
         "rowint321"},
        {R"(Var x; std::map<std::string, Func> all; all["blur"](x) = x; cout << all["blur"].name();)", "all[blur]"},
        {"Var x; std::vector<Expr> v{x, 2}; cout << std::accumulate(v.begin(), v.end(), Expr(0.5f)).type();",
         "float32"},
        {"Var x; Func f; f(x) = 1.0f; std::function<Expr(Expr)> g = f, h = Halide::abs; cout << g(1).type() << "
         "h(x).type();",
         "float32uint32"},
        {"struct C { Expr e; }; C select(Expr c, C a, C b) { return {select(c, a.e, b.e)}; } Var x; cout << select(x > "
         "0, C{1}, C{2}).e.type();",
         "int32"},
        {"int f(const std::span<int>&) { return 1; } int f(int) { return 2; } cout << f(0);", "2"},
        {"Buffer<int> b(3); b.set_min(-1); for (int i : b.dim(0)) cout << i;", "-101"},
        {"float k[2][2] = {{1, 2}, {3, 4}}; Buffer<float> b(&k[0][0], 2, 2); cout << b(0, 1);", "3"},
    });
}

TEST(Host, ATemporaryThatHoldsACallOfAFuncDefinesIt) {
    expect_printed({
        {"struct Ref { FuncRef call; }; Var x; Func f, g; f(x) = x; Ref{g(x)} = Ref{f(x)}; cout << g.defined();", "1"},
        {R"(Var x; std::map<int, Func> all; all[0](x) = 0.5f; cout << Expr(all.begin()->second(x)).type();)",
         "float32"},
        {"Var x; Func f; f(x) = x; auto ask = &Func::dimensions; cout << (f.*ask)();", "1"},
    });
}

TEST(Host, ComparisonsAreNotMistakenForTemplates) {
    expect_printed({
        {"int a = 1, b = 2; int f(int p, int q) { return p * 2 + q; } cout << f(a < b, b > (a));", "3"},
        {"std::vector<std::vector<int>> v{{8}}; cout << (v[0][0] >> 2);", "2"},
        {"int pair = 3, array = 2; pair *= array; cout << (pair) - 1 << (array < pair);", "51"},
    });
}

TEST(Host, MacrosAndConditionalsApply) {
    expect_printed({
        {"#define TWICE(v) v + v\n#define N 3\ncout << TWICE(N) * 2;", "9"},
        {"#define MAKE(n, ...) int n##_v = (__VA_ARGS__); \\\n cout << #n << n##_v\nMAKE(a, 1, 2);", "a2"},
        {"int n = 1;\n#define n (n + 1)\n#define F(v) v\n#define G F\ncout << G(n);", "2"},
        {"#if defined(A) || 2 * 3 < 5\n#error no\n#elif HALIDE_VERSION_MAJOR >= 14\ncout << 1;\n#else\nit's\n#endif",
         "1"},
    });
}

TEST(Host, IncludesAndDefinesComeFromTheRequest) {
    FrontRequest request{.project = {.include_folders = {"lib"}, .defines = {"K=3", "FLAG"}}};
    request.read_file = [](const std::string& path) -> std::optional<std::string> {
        if (path == "folder/a.h") {
            return "#pragma once\n#include <b.h>\nint a = b * K;";
        }
        return path == "lib/b.h" ? std::optional("int b = FLAG + 1;") : std::nullopt;
    };
    const FrontResult result = read("#include \"a.h\"\n#include \"a.h\"\nFunc f; f() = a; std::cout << a;", request);
    EXPECT_EQ(result.printed, "6");
    EXPECT_EQ(result.sources.size(), 3);
    EXPECT_THAT(errors_in("#include \"c.h\"", request), HasSubstr("1:10: cannot read the included file 'c.h'"));
}

TEST(Host, AFileReadsTheSameHoweverItWasSaved) {
    EXPECT_EQ(printed_by("\xEF\xBB\xBF#define A \\\r\n\t4 // caf\xC3\xA9\r\nstd::cout << A;\r\n"), "4");
    EXPECT_THAT(errors_in(std::string("\xFF\xFEi\0n\0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(errors_in("Var x(\xE2\x80\x9Cx\xE2\x80\x9D);"), HasSubstr("1:7: a character outside plain ASCII"));
}

TEST(Host, MistakesAreErrorsAtTheirPlace) {
    expect_refused("", {
                           {"int a = 1\nint b = 2;", "1:10: expected ';'"},
                           {"int a = (1 + 2;", "1:15: expected ')'"},
                           {"int a = 1 +;", "1:12: expected an expression"},
                           {"Var x(\"x);", "1:7: the closing \" is missing"},
                           {"/* a", "never closed"},
                           {"int a = 09;", "'09' is not a valid number"},
                           {"#if 1\n", "no '#endif'"},
                           {"int width = 1; int a = widht + 1;", "'widht' is not declared"},
                           {"int height = 1; int a = heigt;", "did you mean 'height'?"},
                           {"vector<int> v;", "did you mean 'std::vector'?"},
                           {"int a; int a;", "1:12: 'a' is already declared"},
                           {"const int a = 1; a++;", "constant"},
                           {"int a = 1 / 0;", "divides by zero"},
                           {"int a = 1 << 32;", "undefined"},
                           {"std::vector<int> v(2); v[2] = 1;", "index 2 is out of range"},
                           {"std::vector<int> v; v.back();", "out of range"},
                           {"int* p = nullptr; *p = 1;", "null"},
                           {"int* f() { int a = 1; return &a; } int b = *f();", "outlived"},
                           {"int n = 1; [] { return n; }();", "'n' is not captured"},
                           {"int f(int a) { } f(1);", "without returning"},
                           {"void f(int a) {} f(\"a\");", "argument 1 of 'f': expected 'int'"},
                           {"void f(long a) {} void f(float a) {} f(1);", "ambiguous"},
                           {"break;", "outside any loop"},
                           {"assert(1 > 2);", "assertion fails"},
                           {"int a = abs(-1.5f);", "std::abs"},
                           {"goto end;", "no block around this 'goto' has the label 'end'"},
                           {"std::map<int, int> m; m.at(3);", "1:23: this map has no key '3'"},
                           {"std::set<int> s{1}; auto i = s.begin(); s.erase(1); *i;", "has been erased"},
                           {"std::optional<int> o; int a = *o;", "1:31: this optional is empty"},
                           {"Var x; std::vector<Func> v(2); std::sort(v.begin(), v.end());",
                            "1:32: '<' cannot be applied to 'Func'"},
                           {"Var x; std::min({x, x});", "write Halide's 'min'"},
                           {"int* p = new int; delete p; delete p;", "deleted already"},
                           {"struct A {}; struct B : A {}; A a; static_cast<B&>(a);", "is not part of a 'B'"},
                           {"void f(int& a) {} float v; f(v);", "'f' cannot be called with (float)"},
                           {"template <int N> struct A {}; A<float> a;", "'A<float>' does not suit"},
                           {"auto [a, b] = Tuple(1, 2);", "'Tuple' cannot be taken apart"},
                           {R"(throw std::runtime_error("no taps");)", "throws an exception here: no taps"},
                           {R"(_halide_user_assert(1 > 2) << "size " << 3 << "\n";)", "size 3"},
                       });
}

TEST(Host, WhatIsOutsideTheSubsetIsNamed) {
    expect_refused("", {
                           {"struct A { union { int a; }; };", "a struct or union without a name is not supported"},
                           {"struct A {}; struct B : virtual A {}; struct C : virtual A {}; struct D : B, C {};",
                            "reaching the virtual base 'A' in two ways is not supported"},
                           {"int a; size_t n = (size_t)&a;", "turning a pointer into a number is not supported"},
                           {"std::span<int> all;", "'std::span' is not supported"},
                           {"std::basic_regex<int> all;", "'std::basic_regex' does not exist or is not supported"},
                       });
}

TEST(Host, BudgetsEndWhatWouldNot) {
    expect_refused(
        "", {
                {"while (true) {}", "does a loop never end?"},
                {"int f(int n) { return f(n + 1); } f(0);", "nested too deeply"},
                {"std::vector<int> v(2000000000);", "objects"},
                {"std::string s = \"a\"; while (true) s += s;", "steps"},
                {"Var x; Expr e = x; while (true) e += x;", "operations deep"},
                {"while (true) { Func f; }", "too large"},
                {"template <int N> struct A : A<N + 1> {}; A<0> a;", "nested too deeply"},
                {"struct N { std::vector<N> v; }; N n; N* p = &n; while (true) { p->v.resize(1); p = &p->v[0]; }",
                 "host code"},
                {"int a = " + repeated("(", 100'000) + "1;", "nested too deeply"},
                {"int a = 1" + repeated(" + 1", 100'000) + ";", "nested too deeply"},
                {"#define A(v) v v v v v v v v\nA(A(A(A(A(A(A(A(A(A(1))))))))))", "macros expand"},
            });
}

TEST(Host, ANewerEditCancelsIt) {
    std::stop_source source;
    FrontRequest request{.text = "#include \"stop.h\"\nwhile (true) {}", .stop = source.get_token()};
    request.read_file = [&](const std::string&) {
        source.request_stop();
        return std::optional<std::string>("");
    };
    EXPECT_THROW(read_document(request), Cancelled);
}

} // namespace
} // namespace lw
