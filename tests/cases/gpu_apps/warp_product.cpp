// A matrix product with a tile in the registers of each lane, and operands that the lanes load for each other.
#include "Halide.h"

using namespace Halide;

class WarpProduct : public Generator<WarpProduct> {
public:
    Input<Buffer<float, 2>> a{"a"};
    Input<Buffer<float, 2>> b{"b"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi"), xo("xo"), yo("yo"), xii("xii"), yii("yii"), t("t"), ti("ti");
        RVar ro("ro"), ri("ri");
        Func product("product");
        const int size = 32;

        RDom r(0, size);
        product(x, y) += a(x, r) * b(r, y);
        output(x, y) = product(x, y);

        a.set_estimates({{0, size}, {0, size}});
        b.set_estimates({{0, size}, {0, size}});
        output.set_estimates({{0, size}, {0, size}});

        if (get_target().has_gpu_feature()) {
            output.bound(x, 0, size).bound(y, 0, size).tile(x, y, xi, yi, 16, 8).tile(xi, yi, xii, yii, 2, 4)
                .gpu_blocks(x, y).gpu_threads(yi).gpu_lanes(xi).unroll(xii).unroll(yii);
            product.store_in(MemoryType::Register).compute_at(output, x)
                .split(x, xo, xi, 2, TailStrategy::RoundUp).split(y, y, yi, 4, TailStrategy::RoundUp)
                .reorder(xi, yi, xo, y).gpu_threads(y).gpu_lanes(xo).unroll(xi).unroll(yi);
            product.update().split(x, xo, xi, 2, TailStrategy::RoundUp).split(y, y, yi, 4, TailStrategy::RoundUp)
                .split(r.x, ro, ri, 8).reorder(xi, yi, ri, xo, ro, y).gpu_threads(y).gpu_lanes(xo).unroll(xi).unroll(yi);
            a.in().compute_at(product, ro).split(_0, xo, xi, 8, TailStrategy::RoundUp).gpu_lanes(xi).unroll(xo).unroll(_1);
            b.in().compute_at(product, ro).fuse(_0, _1, t).split(t, t, ti, 8, TailStrategy::RoundUp).gpu_lanes(ti).unroll(t);
        }
    }
};

HALIDE_REGISTER_GENERATOR(WarpProduct, warp_product)
