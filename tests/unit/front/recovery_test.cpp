// Several errors at once, and none that merely follows from another.

#include "tests/unit/front/reading.h"

#include <sstream>

namespace lw {
namespace {

/// Exactly the lines that end in `// word` must have an error, one each, which contains that word.
void expect_marked_errors(const std::string& text) {
    const FrontResult result = read(text);
    std::multimap<int, std::string> found;
    for (const Diagnostic& diagnostic : result.diagnostics.all()) {
        ASSERT_TRUE(diagnostic.span) << diagnostic.message;
        found.emplace(result.sources[diagnostic.span.file].position(diagnostic.span.begin).line, diagnostic.message);
    }
    std::istringstream lines(text);
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        const size_t mark = line.find("// ");
        const auto error = found.extract(++number);
        const std::string message = error ? error.mapped() : "";
        EXPECT_THAT(message, testing::HasSubstr(mark == std::string::npos ? message : line.substr(mark + 3))) << line;
        EXPECT_TRUE(mark != std::string::npos || !error) << line << "\n" << message;
    }
    EXPECT_THAT(found, testing::IsEmpty()) << text;
}

TEST(Recovery, AFuncWhoseDefinitionFailedIsPassedOver) {
    expect_marked_errors(R"(
        Var x, y, xi;
        Func first, second, third, other;
        first(x, y) = x + widht;              // 'widht' is not declared
        first(x, y) += 1;
        second(x, y) = first(x, y) + 1;
        third(x, y) = second(x, y) * widht;
        other(x) = x + y;                     // uses 'y'
        second.vectorize(x, 8).compute_at(third, y);
        first.update().unroll(x);
        third.paralel(y);                     // did you mean 'parallel'
        third.split(x, xi, 4);                // cannot be called
    )");
}

TEST(Recovery, ARefusedDirectiveHidesOnlyItsOwnFuncsSchedule) {
    expect_marked_errors(R"(
        Var x, y, xo, xi;
        Func f, g, h;
        f(x, y) = x;
        f(x, y) += 0.5f;                      // is float32
        f.update().vectorize(x, 4);
        g(x, y) = f(x, y);
        g.split(x, xo, xi, 0);                // at least 1
        g.vectorize(xi).parallel(xo);
        f.compute_at(g, xo);
        h(x, y) = g(x);                       // has 2 dimensions
        Func k; k(x) = g(x, x);
        k.unroll(y);                          // has no loop 'y'
    )");
}

TEST(Recovery, AVariableThatFailedIsNotUsed) {
    expect_marked_errors(R"(
        Var x(3), y;                          // 'Var'
        Fnuc f;                               // did you mean 'Func'
        f(x, y) = x + y;
        int taps = 0;
        taps = count_taps();                  // 'count_taps' is not declared
        int step = 12 / taps;
        std::vector<Expr> terms;
        terms.push_back(missing);             // 'missing' is not declared
        Expr first = terms[0];
        Expr total;
        if (verbose) total = 1; else total = 2; // 'verbose' is not declared
        Func g; g() = total;
        int zero = 0, bad = 1 / zero;         // divides by zero
    )");
}

TEST(Recovery, AnErrorInALoopOrHelperIsReportedOnce) {
    expect_marked_errors(R"(
        Var x;
        Func shifted(Func in, int by) {
            Func out;
            out(x) = in(x + by, 0);           // has 1 dimension
            out.vectorise(x, 4);              // did you mean 'vectorize'
            return out;
        }
        Expr broken(Expr e) {
            if (e > 0) return e;              // no value until the pipeline runs
            return 1 / 0;
        }
        void define(Func f, int& count) { f(x) = x; count = 2; }
        Func start, late;
        start(x) = x;
        for (int i = 0; i < 3; i++) {
            Func next = shifted(start, i);
            next.compute_root().unroll(x, 2);
        }
        Expr e = broken(x) + broken(x + 1);
        int count = 0, n = 0;
        define(late, count, 1);               // cannot be called
        late.vectorize(x, 8 / count);
        while (n < 3) n += stride;            // 'stride' is not declared
        while (true) nothing();               // 'nothing' is not declared
        start.parallel(e, 1, 2, 3);
        start.update(4);
        std::vector<Func> levels(2);
        for (int i = 0; i < 2; i++) levels[i](x) = scale; // 'scale' is not declared
        levels[1].unroll(x, 2);
        levels[0].compute_rot();              // did you mean 'compute_root'
        static_assert(sizeof(int) == 2);      // static assertion
    )");
}

TEST(Recovery, TheParserGoesOnWithTheNextStatement) {
    expect_marked_errors(R"(
        Var x, y                              // expected ';'
        Func f, g, h;
        Expr sum = (x + y;                    // expected ')'
        f(x, y) = sum * 2;
        g(x, y) = x + ;                       // expected an expression
        h(x, y) = g(x, y) + f(x, y);
        for (int i = 0; i < 3 i++) {          // expected ';'
            h(x, i) += 1;
        }
        if (x > 1 y) h.update(2); else h.update(1); // expected ')'
        auto twice = [](Expr e) { return e * * ; }; // expected an expression
        Func k; k(x) = twice(x);
        k.                                    // expected the name of a member
        ;
        Func chained; chained(x, y) = x;
        chained.unroll(x, 2)
               parallel(y);                   // expected '.'
        struct Tap { pubic: int dx; };        // did you mean 'public'
        Func last; last(x) = heigth;          // 'heigth' is not declared
    )");
}

TEST(Recovery, AGeneratorGoesOnWithoutAMember) {
    expect_marked_errors(R"(
        struct Tap { int dx; flaot weight; }; // did you mean 'float'
        Expr helper(Expr e {                  // expected ')'
            return e;
        }
        class G : public Generator<G> {
        public:
            Input<Bufer<float, 2>> input{"input"};      // did you mean 'Buffer'
            Input<float> gain{"gain", fallback};        // 'fallback' is not declared
            Output<Buffer<float, 2>> output{"output"}   // expected ';'
            Var x, y;
            Func blur, scaled;
            void define() { blur(x, y) = 1.0f; }
            void generate() {
                Tap tap{1, 2.0f};
                define(1);                              // cannot be called
                scaled(x, y) = helper(blur(x, y)) * gain;
                output(x, y) = scaled(x, y) + input(x, y);
            }
            void schedule() {
                blur.vectorize(x, 8);
                output.tiles(x, y);                     // did you mean 'tile'
            }
        };
        HALIDE_REGISTER_GENERATOR(G, g)
    )");
}

TEST(Recovery, WhatAFailedStatementWouldHaveReachedIsPassedOver) {
    expect_marked_errors(R"(
        Var x;
        struct Base { virtual void define(Expr e) = 0; void run() { define(missing); } }; // 'missing' is not declared
        struct Stage1 : Base { Func f; void define(Expr e) override { f(x) = e; } };
        Stage1 s;
        s.run();
        s.f.vectorize(x, 4);
        int a = std::max(1; 2);               // expected ')'
        int b = 1 2, c = 3;                   // expected ';'
        int d = c + sizeof(b);
        int half(int n) { retrun(n / 2); }    // 'retrun' is not declared
        int e = half(4);
    )");
}

TEST(Recovery, ItStopsWhereNothingFurtherCouldBeTrusted) {
    expect_marked_errors("int a = 1 / 0; // zero\nassert(false);\nint b = 1 / 0;");
    expect_marked_errors("Func f; f() = oops; // oops\nBuffer<int> b = f.realize();\nsave(b);");
    expect_marked_errors("using namespace Halid; // Halide\nint a = anything;");
    expect_marked_errors("int a = ; // expression\nif (a) {\nint b = ;");
    std::string many;
    for (int i = 0; i < 50; i++) {
        many += fmt::format("int a{0} = missing_{0};\n", i);
    }
    EXPECT_EQ(read(many).diagnostics.all().size(), 20);
}

TEST(Recovery, IndentationShowsWhichBraceIsLeftOpen) {
    const std::string start =
        "namespace {\nint f(int n) {\n    for (;;) {\n        if (n) {\n            n--;\n        }\n";
    const std::string rest = "    return n;\n}\n}\nFunc g; g() = 0;";
    const FrontResult result = read(start + rest);
    ASSERT_EQ(result.diagnostics.all().size(), 1);
    EXPECT_EQ(errors_in(start + rest), "3:14: this '{' is never closed");
    const Diagnostic::Fix fix = result.diagnostics.all()[0].repair.value();
    EXPECT_EQ((start + rest).replace(fix.span.begin, fix.span.end - fix.span.begin, fix.replacement),
              start + "    }\n" + rest);
}

TEST(Recovery, TheNearestNameIsTheFix) {
    const std::vector<Example> examples{
        {"int radius = 1; int a = raduis;", "radius"},
        {"int counts = 1; int a = count;", "counts"},
        {"struct T { int weight; }; T t; t.wieght = 1;", "weight"},
        {"struct A { int weight; }; struct B : A { int f() { return wieght; } }; B().f();", "weight"},
        {"enum class Mode { Fast }; auto m = Mode::Fats;", "Fast"},
        {"namespace n { int limit; } int a = n::limt;", "limit"},
        {"std::vector<int> v; std::acumulate(v.begin(), v.end(), 0);", "accumulate"},
        {"std::map<int, int> m; m.emplac(1, 2);", "emplace"},
        {"map<int, int> m;", "std::map"},
    };
    for (const auto& [text, expected] : examples) {
        const FrontResult result = read(text);
        ASSERT_EQ(result.diagnostics.all().size(), 1) << text;
        EXPECT_EQ(result.diagnostics.all()[0].repair.value_or(Diagnostic::Fix{}).replacement, expected) << text;
    }
}

} // namespace
} // namespace lw
