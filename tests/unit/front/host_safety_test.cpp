// Host code that goes wrong, or that reaches for what lies outside it.

#include "tests/unit/front/reading.h"

#include <filesystem>

namespace lw {
namespace {

using testing::HasSubstr;

TEST(HostSafety, BadPointersAreErrorsAtTheirPlace) {
    expect_refused(
        "", {
                {"int a[2]; int* p = a + 2; *p = 1;", "1:27: index 2 is out of range"},
                {"int a[2]; int* p = a + 3;", "outside its array"},
                {"int a[2]; int* p = a; p[1LL << 32] = 1;", "out of range"},
                {"int a = 1; (&a)[1] = 2;", "single object"},
                {"int a = 1; *(&a + 1) = 2;", "has only 4"},
                {"int* p = new int[2]; delete[] p; p[0] = 1;", "outlived"},
                {"int* p = new int[2]; delete[] (p + 1);", "not made by 'new'"},
                {"int* p = new int[-1];", "cannot have -1 elements"},
                {"int a; free(&a);", "not made by"},
                {"int* p = (int*)malloc(8); p[2] = 1;", "out of range"},
                {"int* p = (int*)malloc(8); free(p); *p = 1;", "outlived"},
                {"int* p = (int*)malloc(-1);", "objects"},
                {"int* p; { int a = 1; p = &a; } *p = 2;", "outlived"},
                {"struct S { int n; }; S* p = nullptr; p->n = 1;", "null"},
                {"std::unique_ptr<int> p; *p = 1;", "1:25: this pointer is null"},
                {"auto p = std::make_unique<int>(1); int* q = p.get(); p.reset(); *q = 1;", "outlived"},
                {"auto p = std::make_unique<int>(1); auto q = std::move(p); *p = 1;", "null"},
                {"std::vector<int> v(2); *v.end() = 1;", "out of range"},
                {"std::vector<int> v(2); auto i = v.begin() + 1; v.clear(); *i = 1;", "out of range"},
                {"std::vector<int> v(2); for (int n : v) v.pop_back();", "out of range"},
                {"std::vector<int> v(2), w(2); v.erase(w.begin());", "another container"},
                {"auto i = std::vector<int>(2).begin(); *i = 1;", "outlived"},
                {"std::map<int, int> m; m.begin()->second = 1;", "out of range"},
                {"std::string s; *(s.begin() + 5) = 'a';", "out of range"},
                {"std::string s = \"abc\"; char& c = s[2]; s.clear(); c = 'd';", "has only 1"},
                {"std::string s = \"abc\", t; s.erase(t.begin());", "no valid iterator"},
                {"char text[4]; strcpy(text, \"four\");", "has only 4"},
                {"char text[4]; sprintf(text, \"%d\", 1000);", "has only 4"},
                {"char* p = (char*)\"abc\"; *p = 'x';", "constant"},
                {"float a[2], b[3] = {}; memcpy(a, b, sizeof b);", "has only 8"},
                {"int a; memset(&a, 0, -1);", "steps"},
                {"Func f; memset(&f, 0, 8);", "bytes of a 'Func'"},
                {"short a = 1; *(int*)&a = 1;", "has only 2"},
                {"int a = 1; ((Func*)&a)->name();", "leads to a 'int'"},
                {"int (*f)(int) = nullptr; f(1);", "empty"},
                {"struct S { int n; }; int S::*m = nullptr; S s; s.*m = 1;", "empty"},
                {"int f(int n, ...) { va_list l; va_start(l, n); return va_arg(l, int); } f(1);", "more arguments"},
                {"FILE* f = nullptr; fprintf(f, \"a\");", "not open"},
                {"struct S { ~S() { delete this; } }; delete new S;", "deleted already"},
                {"struct S { ~S() { S again; } }; { S s; }", "nested too deeply"},
                {"struct B { virtual int f() = 0; B() { f(); } }; struct D : B { int f() { return 1; } }; D d;",
                 "body is missing"},
                {"throw;", "nothing to throw"},
                {"try { throw 1; } catch (float) {}", "1:7: the host code throws"},
                {"try { _halide_user_assert(false) << \"no\"; } catch (...) {}", "stops with an error here: no"},
            });
}

TEST(HostSafety, WhatOutlivesItsObjectStillReadsIt) {
    EXPECT_EQ(printed_by("int& f() { int a = 4; return a; } std::vector<int> v{1}; int& r = v[0]; int* p = v.data();"
                         "v.resize(1000); auto g = [] { int n = 2; return [&] { return n; }; }();"
                         "std::cout << f() << r << *p << g();"),
              "4112");
    EXPECT_EQ(printed_by("struct N { std::unique_ptr<N> next; }; std::unique_ptr<N> head;"
                         "for (int i = 0; i < 5000; i++) { auto n = std::make_unique<N>(); n->next = std::move(head); "
                         "head = std::move(n); }"
                         "head.reset(); std::cout << 1;"),
              "1");
}

TEST(HostSafety, AVariableWithoutAValueGetsAWarning) {
    EXPECT_THAT(printed_by("int sum; for (int i = 0; i < 2; i++) sum += i;"),
                HasSubstr("1:38: this variable is read before"));
    EXPECT_THAT(printed_by("float gain; Var x; Expr e = x * gain;"), HasSubstr("1:33: this variable is read before"));
    EXPECT_EQ(
        printed_by("void set(int& n) { n = 1; } int a, b, c, d, e; set(a); *&b = 2; std::stringstream(\"3\") >> c;"
                   "std::tie(d, e) = std::make_pair(4, 5); std::cout << a + b + c + d + e;"),
        "15");
}

TEST(HostSafety, FilesAndProgramsAreLeftAlone) {
    const std::string path = testing::TempDir() + "loopwright_never_written.txt";
    for (const char* code :
         {"std::ofstream out(path); out << 1 << std::endl; out.close(); std::cout << !out;",
          "FILE* out = fopen(path, \"wb\"); fprintf(out, \"1\"); fwrite(path, 1, 2, out); std::cout << fclose(out);"}) {
        const std::string printed = printed_by(fmt::format("const char* path = \"{}\";\n{}", path, code));
        EXPECT_THAT(printed, testing::StartsWith("02:"));
        EXPECT_THAT(printed, HasSubstr("writes no files"));
    }
    EXPECT_THAT(printed_by(fmt::format("system(\"touch {}\");", path)), HasSubstr("cannot start programs"));
    EXPECT_FALSE(std::filesystem::exists(path));
    EXPECT_THAT(printed_by("std::ifstream in(\"a\"); std::string s; std::cout << in.is_open() << !std::getline(in, s) "
                           "<< !fopen(\"a\", \"r\");"),
                testing::StartsWith("0111:"));
}

TEST(HostSafety, ClocksAdvanceByAFixedStep) {
    EXPECT_EQ(printed_by("timeval a, b; gettimeofday(&a, nullptr); gettimeofday(&b, NULL);"
                         "std::cout << (b.tv_sec - a.tv_sec) * 1000.0 + (b.tv_usec - a.tv_usec) / 1000.0;"),
              "1");
    EXPECT_EQ(
        printed_by("using namespace std::chrono; high_resolution_clock::time_point a = high_resolution_clock::now();"
                   "auto b = steady_clock::now().time_since_epoch() - a.time_since_epoch(); duration<double, "
                   "std::milli> c = b;"
                   "std::cout << duration_cast<microseconds>(b).count() << ' ' << c.count() << ' ' << "
                   "duration<double>(b * 2).count()"
                   "<< ' ' << (seconds(1) + milliseconds(5)).count() << (b < seconds(1));"),
        "1000 1 0.002 10051");
}

} // namespace
} // namespace lw
