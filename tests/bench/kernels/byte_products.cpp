// A matrix product of unsigned and signed bytes, as dot products of four neighbours.
// edit: unroll(y).vectorize(x, lanes); => vectorize(x, lanes);
#include "Halide.h"

using namespace Halide;

class ByteProducts : public Generator<ByteProducts> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<Buffer<int8_t, 3>> weights{"weights"};
    Output<Buffer<int, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        RVar group("group"), member("member");
        Func total("total");
        RDom r(0, 512);
        total(x, y) = 0;
        total(x, y) += cast<int>(input(r, y)) * cast<int>(weights(r % 4, x, r / 4));
        output(x, y) = total(x, y);

        input.set_estimates({{0, 512}, {0, 256}});
        output.set_estimates({{0, 256}, {0, 256}});
        weights.set_estimates({{0, 4}, {0, 256}, {0, 128}});
        weights.dim(0).set_bounds(0, 4).dim(1).set_stride(4);

        const int lanes = natural_vector_size<int>();
        output.tile(x, y, xi, yi, 2 * lanes, 4).vectorize(xi, lanes).unroll(xi).unroll(yi).parallel(y);
        total.compute_at(output, x).unroll(y).vectorize(x, lanes);
        total.update().split(r, group, member, 4).reorder(member, x, y, group).atomic().vectorize(member);
        total.update().vectorize(x, lanes).unroll(x).unroll(y);
    }
};

HALIDE_REGISTER_GENERATOR(ByteProducts, byte_products)
