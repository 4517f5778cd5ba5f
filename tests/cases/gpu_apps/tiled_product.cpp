// A matrix product that refills two tiles of shared memory in each turn of a loop between blocks and threads.
#include "Halide.h"

using namespace Halide;

class TiledProduct : public Generator<TiledProduct> {
public:
    Input<Buffer<int16_t, 2>> a{"a"};
    Input<Buffer<uint8_t, 2>> b{"b"};
    Output<Buffer<int32_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        RVar ro("ro"), ri("ri");
        Func left("left"), right("right"), product("product");

        RDom r(0, a.width());
        left(x, y) = BoundaryConditions::constant_exterior(a, 0)(x, y);
        right(x, y) = BoundaryConditions::constant_exterior(b, 0)(x, y);
        product(x, y) += cast<int>(left(r, y)) * right(x, r);
        output(x, y) = product(x, y);

        a.set_estimates({{0, 21}, {0, 19}});
        b.set_estimates({{0, 26}, {0, 21}});
        output.set_estimates({{0, 26}, {0, 19}});

        if (get_target().has_gpu_feature()) {
            output.gpu_tile(x, y, xi, yi, 8, 8, TailStrategy::GuardWithIf);
            product.compute_at(output, x).gpu_threads(x, y);
            product.update().split(r, ro, ri, 8).reorder(ri, x, y, ro).gpu_threads(x, y).unroll(ri);
            left.compute_at(product, ro).gpu_threads(x, y);
            right.compute_at(product, ro).gpu_threads(x, y);
        }
    }
};

HALIDE_REGISTER_GENERATOR(TiledProduct, tiled_product)
