#pragma once

#include "tests/exports/toolchain.h"

namespace lw {

/// A pipeline that is exported as C with a form, and built, in a scratch folder.
class ExportedProgram {
public:
    /// `words` go to `export`. With the sanitizers, a leak or a stray access changes the exit status.
    ExportedProgram(const Scratch& scratch, const std::string& source, std::string_view form, bool is_sanitized = false,
                    std::vector<std::string> words = {});

    const std::string& path() const { return path_; }
    /// In the scratch folder.
    Outcome run(std::vector<std::string> words) const;
    /// Gives it this as its standard input.
    Outcome serve(std::string_view input, const std::string& words = "") const;

private:
    const Scratch& scratch_;
    std::string path_;
};

/// `sum(x, y) = input(x, y) + input(x + 1, y) + bias`, in int32 from int16, beside `pair`, a Tuple. It prints `bias`
/// when that is 7, and fails where the input is 99.
constexpr std::string_view pair_sum_generator = R"(#include "Halide.h"
using namespace Halide;
class PairSum : public Generator<PairSum> {
public:
    GeneratorParam<int> width{"width", 4};
    Input<Buffer<int16_t, 2>> input{"input"};
    Input<int> bias{"bias", 1, -10, 10};
    Input<float> gain{"gain", 0.5f};
    Output<Buffer<int32_t, 2>> sum{"sum"};
    Output<Func> pair{"pair", {Float(32), Bool()}, 1};
    void generate() {
        Var x("x"), y("y");
        Func wide("wide"), added("added");
        wide(x, y) = require(input(x, y) != 99, cast<int>(input(x, y)), "no 99, please");
        added(x, y) = wide(x, y) + wide(x + 1, y) + print_when(bias == 7 && x == 0 && y == 0, bias, "ok");
        sum = added;
        pair(x) = {x * gain, x % 2 == 1};
        wide.compute_root();
        input.set_estimates({{0, 9}, {0, 4}});
        sum.set_estimates({{0, 8}, {0, 4}});
        pair.set_estimate(x, 0, 3);
    }
};
HALIDE_REGISTER_GENERATOR(PairSum, pair_sum)
)";

} // namespace lw
