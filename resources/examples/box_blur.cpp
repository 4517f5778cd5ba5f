// The rounded mean of each 3x3 neighbourhood of a 16-bit image.
#include "Halide.h"

using namespace Halide;

class BoxBlur : public Generator<BoxBlur> {
public:
    // Two pixels wider and taller than the output, so no boundary condition is needed.
    Input<Buffer<uint16_t, 2>> input{"input"};
    Output<Buffer<uint16_t, 2>> output{"output"};

    void generate() {
        // Nine 16-bit samples need 20 bits.
        wide(x, y) = cast<uint32_t>(input(x, y));
        row_sum(x, y) = wide(x, y) + wide(x + 1, y) + wide(x + 2, y);
        output(x, y) = cast<uint16_t>((row_sum(x, y) + row_sum(x, y + 1) + row_sum(x, y + 2) + 4) / 9);

        input.set_estimates({{0, 4098}, {0, 3074}});
        output.set_estimates({{0, 4096}, {0, 3072}});
    }

    void schedule() {
        Var xo("xo"), xi("xi"), yo("yo"), yi("yi");

        if (get_target().has_gpu_feature()) {
            // A thread makes four pixels of one column from six row sums held in registers.
            Var row("row");
            output.split(y, y, row, 4).reorder(row, x, y).unroll(row).gpu_tile(x, y, xo, yo, xi, yi, 32, 8);
            row_sum.compute_at(output, xi).unroll(y);
        } else {
            // Within a strip the row sums slide: each output row adds one and reuses two.
            const int lanes = natural_vector_size<uint16_t>();
            output.split(y, yo, yi, 32).parallel(yo).vectorize(x, lanes);
            row_sum.store_at(output, yo).compute_at(output, yi).vectorize(x, lanes / 2);
        }
    }

private:
    Var x{"x"}, y{"y"};
    Func wide{"wide"}, row_sum{"row_sum"};
};

HALIDE_REGISTER_GENERATOR(BoxBlur, box_blur)
