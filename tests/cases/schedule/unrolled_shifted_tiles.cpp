// An update rounds up to 32 inside tiles that are four shifted vectors of 8. At a multiple of 32 it reads no further
// than the output goes, although its min and its extent both vary from tile to tile.
#include "Halide.h"

using namespace Halide;

class UnrolledShiftedTiles : public Generator<UnrolledShiftedTiles> {
public:
    Input<Buffer<int16_t, 2>> matrix{"matrix"};
    Output<Buffer<int32_t, 1>> sums{"sums"};

    void generate() {
        Var i("i");
        RDom k(0, matrix.height());
        Func block("block");
        block(i) += cast<int>(matrix(i, k));
        sums(i) = block(i);

        sums.vectorize(i, 8).unroll(i, 4);
        block.compute_at(sums, i);
        block.update().reorder(i, k).vectorize(i, 8).unroll(i, 4);

        matrix.dim(0).set_min(0);
        sums.dim(0).set_bounds(0, matrix.width());
        matrix.set_estimates({{0, 96}, {0, 5}});
        sums.set_estimates({{0, 96}});
    }
};

HALIDE_REGISTER_GENERATOR(UnrolledShiftedTiles, unrolled_shifted_tiles)
