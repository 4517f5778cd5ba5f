// For each row of two 8-bit images, the sum of absolute differences and the dot product.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class RowDistances : public Generator<RowDistances> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<int, 1>> output{"output"};

    void generate() {
        Var y("y");
        Func distance("distance"), product("product");
        RDom r(0, 2048);
        distance(y) = cast<uint32_t>(0);
        distance(y) += cast<uint32_t>(absd(input(r, y, 0), input(r, y, 1)));
        product(y) = 0;
        product(y) += cast<int>(input(r, y, 0)) * cast<int>(input(r, y, 1));
        output(y) = product(y) - cast<int>(distance(y));

        input.set_estimates({{0, 2048}, {0, 1024}, {0, 2}});
        output.set_estimates({{0, 1024}});

        const int lanes = natural_vector_size<uint8_t>();
        output.parallel(y, 16);
        distance.update().atomic().vectorize(r, lanes);
        product.update().atomic().vectorize(r, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(RowDistances, row_distances)
