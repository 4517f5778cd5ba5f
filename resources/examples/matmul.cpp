// The product of two row-major float matrices, accumulated in a tile of registers.
#include "Halide.h"

using namespace Halide;

class Matmul : public Generator<Matmul> {
public:
    // x is the column and y the row.
    Input<Buffer<float, 2>> left{"left"};
    Input<Buffer<float, 2>> right{"right"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        k = RDom(0, left.width(), "k");

        // A plain copy, which lets a schedule pack some columns of `right` into contiguous memory.
        panel(x, y) = right(x, y);

        dot(x, y) = 0.0f;
        dot(x, y) += left(k, y) * panel(x, k);
        output(x, y) = dot(x, y);

        left.set_estimates({{0, 640}, {0, 896}});
        right.set_estimates({{0, 768}, {0, 640}});
        output.set_estimates({{0, 768}, {0, 896}});
    }

    void schedule() {
        Var xo("xo"), xi("xi"), yo("yo"), yi("yi");

        if (get_target().has_gpu_feature()) {
            // A thread owns 4x4 results, so eight loads feed sixteen multiply-adds.
            Var tx("tx"), ty("ty");
            output.tile(x, y, xi, yi, 4, 4).unroll(xi).unroll(yi).gpu_tile(x, y, xo, yo, tx, ty, 16, 16);
            dot.compute_at(output, tx).unroll(x).unroll(y);
            dot.update().reorder(x, y, k).unroll(x).unroll(y);
        } else {
            // Twelve vectors of sums, three of the panel and one broadcast fill sixteen registers.
            const int lanes = natural_vector_size<float>();
            output.tile(x, y, xo, yo, xi, yi, 3 * lanes, 4).reorder(xi, yi, yo, xo);
            output.vectorize(xi, lanes).unroll(xi).unroll(yi).parallel(xo);
            dot.compute_at(output, yo).vectorize(x, lanes).unroll(x).unroll(y);
            dot.update().reorder(x, y, k).vectorize(x, lanes).unroll(x).unroll(y);

            // Each task packs its panel once and runs every row of `left` past it.
            panel.compute_at(output, xo).vectorize(x, lanes).unroll(x);
        }
    }

private:
    Var x{"x"}, y{"y"};
    RDom k;
    Func panel{"panel"}, dot{"dot"};
};

HALIDE_REGISTER_GENERATOR(Matmul, matmul)
