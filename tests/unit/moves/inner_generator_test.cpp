// Moves on the Funcs of a generator that another uses.

#include "tests/unit/moves/tuning.h"

namespace lw {
namespace {

constexpr std::string_view nested_generators = R"(#include "Halide.h"
using namespace Halide;

Var x("x"), y("y");

class Blur : public Generator<Blur> {
public:
    Input<Func> in{"in", Float(32), 2};
    Output<Func> blurred{"blurred", Float(32), 2};

    void generate() {
        Func rows("rows");
        rows(x, y) = in(x, y) + in(x + 1, y);
        blurred(x, y) = rows(x, y) + rows(x, y + 1);
    }
};

class Sharpen : public Generator<Sharpen> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        auto blur = apply<Blur>(input);
        output(x, y) = input(x, y) * 5 - blur->blurred(x, y);
        output.set_estimates({{0, 64}, {0, 64}});
    }
};

HALIDE_REGISTER_GENERATOR(Sharpen, sharpen)
)";

TEST(InnerGeneratorMoves, AreWrittenWhereTheirFuncsAreKnown) {
    Tuning tuning{std::string(nested_generators)};
    tuning.make({{"blurred"}, Move::Compute{at("output", "y")}});
    EXPECT_THAT(tuning.text(), HasSubstr("blur->blurred.compute_at(output, y);"));
    tuning.make({{"rows"}, Move::Compute{at_root}});
    EXPECT_THAT(tuning.text(), HasSubstr("        rows.compute_root();"));
}

} // namespace
} // namespace lw
