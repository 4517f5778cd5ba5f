// Documents of several translation units.

#include "tests/unit/front/reading.h"

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ProjectFiles = std::map<std::string, std::string>;

FrontRequest project_of(const ProjectFiles& files, std::vector<std::string> sources = {}) {
    FrontRequest request{.project = {.sources = std::move(sources), .include_folders = {"lib"}}};
    request.read_file = [files](const std::string& path) {
        const auto found = files.find(path);
        return found == files.end() ? std::nullopt : std::optional(found->second);
    };
    return request;
}

/// What a program prints that has these declarations and these statements in its `main`, or else its errors.
std::string linked_output(const std::string& declarations, const std::string& statements, const FrontRequest& request) {
    const std::string text =
        declarations + "\nint main() { using std::cout; " + statements + " Halide::Func f; f() = 0; f.realize(); }";
    const FrontResult result = read(text, request);
    return result.pipeline ? result.printed : errors_in(text, request);
}

std::string with_header(const std::string& header, const std::string& other, const std::string& statements,
                        const std::string& declarations = "") {
    const FrontRequest request = project_of(
        {{"folder/h.h", "#pragma once\n" + header}, {"other.cpp", "#include \"folder/h.h\"\n" + other}}, {"other.cpp"});
    return linked_output("#include \"h.h\"\n" + declarations, statements, request);
}

TEST(Units, EachHasItsOwnMacrosAndLocalNames) {
    EXPECT_EQ(
        with_header("struct P { int n; }; int other(P p);",
                    "#define K 2\nstatic int local(P p) { return p.n * K; } namespace { int count = 5; struct Own { "
                    "int n = 7; }; }"
                    "const int limit = 1; typedef float Real; enum { A = 4 }; using namespace std;"
                    "int other(P p) { return local(p) + count + Own().n + limit + int(Real(1) / 2 * A) + max(0, 1); }",
                    "cout << other({10}) << ' ' << local({1}) << count << Own().n << limit << Real(1) / 2 << A << K;",
                    "#define K 3\nstatic int local(P p) { return p.n; } static int count = 2; namespace { struct Own { "
                    "int n = 3; }; }"
                    "const int limit = 4; typedef int Real; enum { A = 6 };"),
        "36 1234063");
    EXPECT_THAT(with_header("", "using namespace std; int other() { return 1; }", "string s;"),
                HasSubstr("'string' is not declared"));
    EXPECT_THAT(with_header("", "int other() { return 1; }", "other();"), HasSubstr("'other' is not declared"));
    EXPECT_THAT(with_header("int f();", "static int g() { return 1; }", "g();", "int g();"),
                HasSubstr("'g' is declared, but its body is missing"));
}

TEST(Units, FunctionsAndVariablesLink) {
    EXPECT_EQ(
        with_header(
            "namespace a::b { int f(int n, int m = 4); float f(float); extern int count; extern const int table[]; }"
            "inline int next() { static int n = 0; return ++n; } inline int shared = 1; static int own = 1; int "
            "back();",
            "namespace a { namespace b { int count = back(); const int table[] = {7, 8}; float f(float v) { return v / "
            "2; } } }"
            "int a::b::f(int n, int m) { count++, shared++, own++, next(); return n * m; }",
            "cout << early << a::b::f(2) << a::b::f(1.0f) << a::b::count << shared << own << next();",
            "int back() { return 5; } const int early = a::b::table[1];"),
        "880.56212");
    EXPECT_EQ(with_header("template <class T> T half(T v); template <> char half(char);",
                          "template <class U> U half(U v) { return v / U(2); } template <> char half(char) { return "
                          "'c'; } template int half(int);",
                          "cout << half(9) << half('a');"),
              "4c");
}

TEST(Units, ClassesOfAHeaderAreOne) {
    EXPECT_EQ(with_header(R"(enum class Mode { A, B }; typedef struct { int n; } Plain;
                             struct Base { virtual ~Base(); virtual int id(int n = 1) const = 0; };
                             class Box : public Base {
                                 struct Impl; std::unique_ptr<Impl> impl;
                             public:
                                 explicit Box(Mode mode); ~Box(); int id(int n) const override; int twice() const; static int made;
                                 friend int operator+(const Box& box, Plain p);
                             };
                             inline int Box::twice() const { return 2 * id(0); }
                             template <class T> struct Cell { T v; T get() const; }; template <> struct Cell<char> { int v = 3; };
                             Cell<int> cell(Cell<char> c);)",
                          R"(namespace { int scale = 10; } struct Box::Impl { int n; }; int Box::made = 0;
                             Base::~Base() { std::cout << "!"; } Box::~Box() = default;
                             Box::Box(Mode mode) : impl(new Impl{mode == Mode::B ? scale : 0}) { made++; }
                             int Box::id(int n) const { return impl->n + n; }
                             int operator+(const Box& box, Plain p) { return box.id(p.n); }
                             template <class T> T Cell<T>::get() const { return v * scale; } template struct Cell<int>;
                             Cell<int> cell(Cell<char> c) { return {c.v}; })",
                          "{ Box box(Mode::B); const Base& base = box; cout << base.id() << box.twice() << box + "
                          "Plain{2} << Box::made << cell({}).get(); }",
                          "static int scale = 1;"),
              "112012130!");
}

TEST(Units, ASecondDefinitionIsAnError) {
    EXPECT_THAT(with_header("int f() { return 1; }", "", ""), HasSubstr("'f' is defined twice"));
    EXPECT_THAT(with_header("", "int n = 1;", "", "int n = 2;"), HasSubstr("'n' is defined twice"));
    EXPECT_THAT(with_header("struct S { int f(); }; int S::f() { return 1; }", "", ""),
                HasSubstr("'f' is defined twice"));
    EXPECT_THAT(with_header("", "int main() {}", ""), HasSubstr("'main' is defined twice"));
    EXPECT_THAT(with_header("", "float n = 1;", "cout << n;", "extern int n;"),
                HasSubstr("declared as 'int', but defined as 'float'"));
}

TEST(Units, WhatIsMissingIsSoughtBesideItsHeader) {
    const ProjectFiles files{{"lib/a.h", "int a(); struct S { S(); int n; }; extern int count; int never();"},
                             {"lib/a.cc", "#include \"a.h\"\n#include \"b.h\"\nint a() { return b(); } S::S() : n(2) "
                                          "{} int count = 3; int main() { return 1; }"},
                             {"lib/b.h", "int b();"},
                             {"lib/b.cpp", "int b() { return 1; }"},
                             {"lib/c.h", "int c();"},
                             {"lib/c.cpp", "int c() { return 1 }"}};
    const std::string includes = "#include <a.h>\n#include <c.h>";
    for (const auto& [use, printed] : ProjectFiles{{"a()", "1"}, {"S().n", "2"}, {"count", "3"}}) {
        EXPECT_EQ(linked_output(includes, "cout << " + use + ";", project_of(files)), printed);
    }
    EXPECT_THAT(linked_output(includes, "c();", project_of(files)), HasSubstr("1:19: expected ';'"));
    const FrontResult missing = read("#include <a.h>\nint n = never();", project_of(files));
    ASSERT_EQ(missing.diagnostics.all().size(), 1);
    EXPECT_EQ(missing.diagnostics.all()[0].message, "'never' is declared, but its body is missing");
    EXPECT_THAT(missing.diagnostics.all()[0].notes.at(1).message, HasSubstr("name that as a further source"));
    EXPECT_EQ(missing.sources.size(), 2);
}

TEST(Units, ASharedTemplateSeesEachFunctionOnce) {
    EXPECT_EQ(with_header("struct P { int n; }; inline P operator+(P a, P b) { return {a.n + b.n}; } int other();"
                          "template <class T> struct Twice { T of(T v) { return v + v; } };",
                          "int other() { return Twice<P>().of({2}).n; }", "cout << Twice<P>().of({1}).n << other();"),
              "24");
}

TEST(Units, ACopyMayBeDefaultedBesideItsHeader) {
    const ProjectFiles files{{"lib/s.h", "struct S { S() {} S(const S&); int n = 1; };"},
                             {"lib/s.cpp", "#include \"s.h\"\nS::S(const S&) = default;"}};
    EXPECT_EQ(linked_output("#include <s.h>", "S a; a.n = 2; S b = a; cout << b.n;", project_of(files)), "2");
}

TEST(Units, ASketchLinksToo) {
    const FrontResult result =
        read("Expr bright(Expr e);\nVar x; Func f; f(x) = bright(x); std::cout << f.type();",
             project_of({{"a.cpp", "Halide::Var x; Halide::Expr bright(Halide::Expr e) { return e * 0.5f; }"}},
                        {"a.cpp", "./a.cpp"}));
    EXPECT_TRUE(result.pipeline);
    EXPECT_EQ(result.printed, "float32");
    EXPECT_EQ(result.sources[FileId{0}].path(), "folder/test.cpp");
    EXPECT_EQ(read("extern int n; int twice(); int n = 2; std::cout << twice();",
                   project_of({{"a.cpp", "extern int n; int twice() { return 2 * n; }"}}, {"a.cpp"}))
                  .printed,
              "4");
    EXPECT_THAT(errors_in("", project_of({}, {"gone.cpp"})), HasSubstr("cannot read the source file 'gone.cpp'"));
}

TEST(Units, AStubBringsItsGenerator) {
    const std::string inner = "struct Inner : Halide::Generator<Inner> { Output<Func> out{\"out\", Int(32), 0}; void "
                              "generate() { out() = 1; } };"
                              "HALIDE_REGISTER_GENERATOR(Inner, inner)";
    const std::string outer = "#include \"inner.stub.h\"\n" + generator_with("", "output(x, y) = input(x, y);");
    for (const char* path : {"folder/inner_generator.cpp", "lib/inner.cc"}) {
        EXPECT_THAT(read(outer, project_of({{path, inner}})).generators, ElementsAre("g", "inner"));
    }
    EXPECT_THAT(read(outer, project_of({{"any.cpp", inner}}, {"any.cpp"})).generators, ElementsAre("g", "inner"));
    EXPECT_THAT(errors_in(outer, project_of({})), HasSubstr("1:10: this stub needs the generator 'inner'"));
}

TEST(Units, HalidesOwnHeadersAreBuiltIn) {
    const FrontRequest request =
        project_of({{"lib/Halide.h", "#error read"}, {"folder/halide_helpers.h", "int n = 4;"}});
    EXPECT_EQ(
        linked_output("#include <Halide.h>\n#include \"tools/halide_image_io.h\"\n#include \"../HalideRuntimeCuda.h\"\n"
                      "#define OWN \"halide_helpers.h\"\n#include OWN",
                      "cout << n;", request),
        "4");
}

} // namespace
} // namespace lw
