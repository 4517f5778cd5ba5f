// Ordinary slips in a generator: each gets one message, and its fix gives a text that has none.

#include "tests/unit/front/reading.h"

namespace lw {
namespace {

constexpr std::string_view sound_generator = R"(#include "Halide.h"
using namespace Halide;
class Blur : public Generator<Blur> {
public:
    GeneratorParam<int> radius{"radius", 2};
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};
    void generate() {
        Func edges = BoundaryConditions::repeat_edge(input);
        std::vector<float> taps = {0.25f, 0.5f, 0.25f};
        Expr total = 0.0f;
        for (int i = 0; i < 3; i++) {
            total += edges(x + i, y) * taps[i];
        }
        blur(x, y) = total;
        r = RDom(0, radius);
        output(x, y) = sum(blur(x, y + r));
    }
    void schedule() {
        output.split(x, x, xi, 8).vectorize(xi);
        blur.compute_at(output, y);
    }
    Var x{"x"}, y{"y"}, xi{"xi"};
    Func blur{"blur"};
    RDom r;
};
HALIDE_REGISTER_GENERATOR(Blur, blur)
)";

struct Slip {
    std::string sound;
    std::string written;
    /// Part of the message or of a note.
    std::string expected;
    /// What the fix leaves in the text. Empty if there must be no fix.
    std::string mended;
};

std::string whole_text(const Diagnostic& diagnostic) {
    std::string text = diagnostic.message;
    for (const Diagnostic::Note& note : diagnostic.notes) {
        text.append("\n").append(note.message);
    }
    return text;
}

void expect_one_message(Severity severity, const std::vector<Slip>& slips) {
    for (const Slip& slip : slips) {
        SCOPED_TRACE(slip.written);
        std::string text(sound_generator);
        text.replace(text.find(slip.sound), slip.sound.size(), slip.written);
        const std::vector<Diagnostic> all = read(text).diagnostics.all();
        if (all.size() != 1) {
            ADD_FAILURE() << all.size() << " messages: " << errors_in(text);
            continue;
        }
        EXPECT_EQ(all[0].severity, severity);
        EXPECT_THAT(whole_text(all[0]), testing::HasSubstr(slip.expected));
        EXPECT_EQ(all[0].repair.has_value(), !slip.mended.empty());
        if (const std::optional<Diagnostic::Fix>& fix = all[0].repair) {
            text.replace(fix->span.begin, fix->span.end - fix->span.begin, fix->replacement);
            EXPECT_THAT(text, testing::HasSubstr(slip.mended));
            EXPECT_EQ(read(text).diagnostics.all().size(), 0) << errors_in(text);
        }
    }
}

TEST(Mistakes, AnExprWhereCppNeedsANumber) {
    const std::vector<Slip> slips{
        {"= total;", "= (float)x + total;", "a C++ cast", "= cast<float>(x) + total;"},
        {"= total;", "= 1.f * uint8_t(x + 1);", "a C++ cast", "* cast<uint8_t>(x + 1);"},
        {"= total;", "= static_cast<float>(x);", "a C++ cast", "= cast<float>(x);"},
        {"= total;", "= 2 * ((x) > 0 ? total : (1.f));", "select", "(select((x) > 0, total, (1.f)));"},
        {"= total;", "= std::max(total, 0.0f);", "'std::max' works on C++", "= max(total, 0.0f);"},
        {"= total;", "= fabsf(total);", "'fabsf' works on C++", "= abs(total);"},
        {"= total;", "= total * M_PI;", "'double'", "* float(M_PI);"},
        {"Expr total", "int width = input.width(); Expr total", "no value until", "Expr width ="},
        {"i < 3", "i < input.width()", "with an RDom"},
        {"taps[i]", "taps[x]", "mux"},
    };
    expect_one_message(Severity::Error, slips);
}

TEST(Mistakes, Punctuation) {
    const std::vector<Slip> slips{
        {"edges(x + i, y)", "edges[x + i, y]", "parentheses", "edges(x + i, y) *"},
        {"edges(x + i, y)", "edges[x][y]", "one pair of parentheses"},
        {"taps[i]", "(taps(i))", "only indexed", "(taps[i])"},
        {"i < 3", "i < taps.size", "must be called", "taps.size();"},
        {"i < 3;", "i < 3,", "separated by ';'", "i < 3; i++"},
        {"::repeat", ".repeat", "'::' follows", "::repeat"},
        {"blur.compute", "blur->compute", "reached with '.'", "blur.compute"},
        {"= total;", "== total;", "only compares", "y) = total;"},
        {"= total;", "= total);", "closes nothing", "= total;"},
        {"= total;", "= 2f;", "needs a point", "= 2.0f;"},
        {"= total;", "= cast(float, x);", "angle brackets", "cast<float>(x)"},
        {"= total;", "= cast<Float(32)>(x);", "angle brackets", "cast<float>(x)"},
        {"x + i, y", "x + i y", "',' or an operator before 'y'"},
        {"8).vec", "8);.vec", "ends a chain", "8).vec"},
        {"{\"input\"}", "(\"input\")", "in braces", "{\"input\"}"},
        {"\"y\"},", "\"y\"}", "expected ',' before 'xi'", "\"y\"}, xi"},
        {"Expr total", "Func ramp(x) = x; Expr total", "declared in one statement", "Func ramp; ramp(x) = x;"},
        {"    void sch", "    }\n    void sch", "has no '{'", "    }\n    \n    void sch"},
        {"i++) {", "i++)", "has no '{'"},
        {"void generate", "generate", "or 'void'", "void generate"},
        {"Blur, blur)", "Blur, \"blur\")", "without quotes", "Blur, blur)"},
        {"Blur, blur)", "Blur)", "the generator's name", "(Blur, Blur)"},
    };
    expect_one_message(Severity::Error, slips);
}

TEST(Mistakes, NamesAndArguments) {
    const std::vector<Slip> slips{
        {"blur(x, y) =", "blurr(x, y) =", "did you mean", " blur(x, y) ="},
        {"uint8_t", "uint8", "did you mean", "<uint8_t,"},
        {"generate", "Generate", "never called", "void generate"},
        {"GENERATOR(", "GENERATER(", "did you mean", "GENERATOR("},
        {"blur.compute", "edges.compute", "only inside its own braces"},
        {"output(x, y) =", "Func output; output(x, y) =", "a second Func 'output'"},
        {"blur.compute_at(output, y)", "input.compute_root()", "in() gives", "input.in().compute_root()"},
        {"Expr total", "input(x, y) = 0; Expr total", "cannot write to its inputs"},
        {"Expr total", "user_assert(radius > 0) << \"small\"; Expr total", "did you mean", "_halide_user_assert("},
        {"r = RDom(", "r(", "cannot be called"},
        {"(output, y)", "(y, output)", "changed places", "(output, y)"},
        {"xi, 8)", "xi)", "an argument is missing"},
        {"xi, 8)", "xi, 8, TailStrategy::Guard)", "it has Auto, GuardWithIf"},
        {"Func edges", "Expr edges", "this is 'Func'", "Func edges"},
        {"repeat_edge(input)", "constant_exterior(input, 0.5f)", "holds uint8", "cast<uint8_t>(0.5f)"},
        {"= total;", "= select(x > 0, total, input(x, y));", "one type", "total, cast<float>(input(x, y)))"},
    };
    expect_one_message(Severity::Error, slips);
}

TEST(Mistakes, WhatIsLegalButNotMeantGetsAWarning) {
    const std::vector<Slip> slips{
        {"blur(x, y) =", "Func blur; blur(x, y) =", "a second Func 'blur'"},
        {"schedule", "shedule", "never called", "void schedule"},
        {"= total;", "= total * (1 / 3);", "gives 0", "(1.0f / 3)"},
        {"= total;", "= select(0 < x < y, total, 0.0f);", "test a range", "0 < x && x < y"},
        {"= total;", "= (total, 1.0f);", "dropped"},
        {"blur(x, y) =", "clamp(total, 0, 1); blur(x, y) =", "dropped"},
        {"= total;", "= clamp(total, 1, 0);", "above its high one"},
        {"RDom(0, radius)", "RDom(2, -2)", "empty"},
    };
    expect_one_message(Severity::Warning, slips);
}

TEST(Mistakes, WhatOnlyLooksLikeOneGetsNoMessage) {
    const FrontResult result = read(R"(
        #define PARTS 3
        Var x, y;
        Expr noted(Expr e) { return e; }
        Expr a = x, b = y;
        a += 1, b = a * 2;
        noted(a);
        (void)b;
        Func f;
        f(x, y) = select((0 < x) < (y < 3), a, b) + 1 / PARTS + 7 / 2;
    )");
    EXPECT_EQ(result.diagnostics.all().size(), 0);
}

TEST(Habits, MathHGivesPlainFunctionsTheirFloatOverloads) {
    const std::string use = "Var x; Func f; f(x) = x * sqrt(2.0f) + abs(-0.5f) + sqrt(x);";
    EXPECT_EQ(errors_in("#include <math.h>\n" + use), "");
    EXPECT_THAT(errors_in("#include <cmath>\n" + use), testing::HasSubstr("'double'"));
}

TEST(Habits, AStructMayLeaveOutTheBracesOfItsArrays) {
    EXPECT_EQ(printed_by("struct S { int first; int v[2][2]; int last; }; S s = {1, 2, 3, 4, 5, 6}; S t{s};"
                         "std::cout << t.first << t.v[0][1] << t.v[1][0] << t.last;"),
              "1346");
}

TEST(Habits, ACallTellsWhetherItsFuncIsDefined) {
    EXPECT_EQ(printed_by("Var x; Func g; std::cout << g(x).function().has_pure_definition(); g(x) = x;"
                         "std::cout << g(x).function().has_pure_definition() << g(x).function().name();"),
              "01g");
}

TEST(Habits, HalideKeepsItsMacrosOnRequest) {
    EXPECT_THAT(errors_in("#define HALIDE_KEEP_MACROS\n#include \"Halide.h\"\nuser_assert(1 > 2) << \"too small\";"),
                testing::HasSubstr("too small"));
}

} // namespace
} // namespace lw
