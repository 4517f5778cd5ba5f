// The Sobel magnitude of a narrow 8-bit image whose width is no multiple of the vector, with guarded tails.
// edit: parallel(y, 32) => parallel(y, 64)
#include "Halide.h"

using namespace Halide;

class SobelTails : public Generator<SobelTails> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");
        Func wide("wide"), across("across"), down("down");
        wide(x, y) = cast<uint16_t>(input(x + 1, y + 1));
        across(x, y) = wide(x - 1, y) + 2 * wide(x, y) + wide(x + 1, y);
        down(x, y) = wide(x, y - 1) + 2 * wide(x, y) + wide(x, y + 1);
        Expr magnitude = absd(across(x, y - 1), across(x, y + 1)) + absd(down(x - 1, y), down(x + 1, y));
        output(x, y) = saturating_cast<uint8_t>(magnitude);

        input.set_estimates({{0, 502}, {0, 2002}});
        output.set_estimates({{0, 500}, {0, 2000}});

        output.vectorize(x, natural_vector_size<uint8_t>(), TailStrategy::GuardWithIf).parallel(y, 32);
    }
};

HALIDE_REGISTER_GENERATOR(SobelTails, sobel_tails)
