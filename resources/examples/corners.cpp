// The Harris corner response of an 8-bit grey image: positive at corners, negative along edges.
#include "Halide.h"

using namespace Halide;

class Corners : public Generator<Corners> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<float> edge_penalty{"edge_penalty", 0.05f, 0.0f, 0.25f};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Func edged = BoundaryConditions::repeat_edge(input);
        grey(x, y) = cast<float>(edged(x, y)) / 255;

        // Sobel gradients.
        Expr falling = grey(x + 1, y + 1) - grey(x - 1, y - 1);
        Expr rising = grey(x + 1, y - 1) - grey(x - 1, y + 1);
        grad_x(x, y) = (falling + rising + 2 * (grey(x + 1, y) - grey(x - 1, y))) / 8;
        grad_y(x, y) = (falling - rising + 2 * (grey(x, y + 1) - grey(x, y - 1))) / 8;

        // The structure tensor: products of gradients summed over 3x3 pixels, down first and then across.
        column_xx(x, y) = column_of_products(grad_x, grad_x);
        column_xy(x, y) = column_of_products(grad_x, grad_y);
        column_yy(x, y) = column_of_products(grad_y, grad_y);
        Expr xx = column_xx(x - 1, y) + column_xx(x, y) + column_xx(x + 1, y);
        Expr xy = column_xy(x - 1, y) + column_xy(x, y) + column_xy(x + 1, y);
        Expr yy = column_yy(x - 1, y) + column_yy(x, y) + column_yy(x + 1, y);

        Expr determinant = xx * yy - xy * xy;
        Expr trace = xx + yy;
        output(x, y) = determinant - edge_penalty * trace * trace;

        input.set_estimates({{0, 2560}, {0, 1920}});
        edge_penalty.set_estimate(0.05f);
        output.set_estimates({{0, 2560}, {0, 1920}});
    }

    void schedule() {
        Var xo("xo"), xi("xi"), yo("yo"), yi("yi");

        if (get_target().has_gpu_feature()) {
            // A 30x6 tile needs 32x8 gradients: one for each thread of the block.
            output.gpu_tile(x, y, xo, yo, xi, yi, 30, 6);
            grad_x.compute_at(output, xo).gpu_threads(x, y);
            grad_y.compute_at(output, xo).gpu_threads(x, y);
        } else {
            // Tiles are narrow enough for the sliding rows of all stages to stay in the first-level cache.
            const int lanes = natural_vector_size<float>();
            output.split(y, yo, yi, 64).split(x, xo, xi, 256).reorder(xi, yi, xo, yo);
            output.parallel(yo).vectorize(xi, lanes);
            for (Func rows : {grey, grad_x, grad_y}) {
                rows.store_at(output, xo).compute_at(output, yi).vectorize(x, lanes);
            }
            for (Func column : {column_xx, column_xy, column_yy}) {
                column.compute_at(output, yi).vectorize(x, lanes);
            }
        }
    }

private:
    Var x{"x"}, y{"y"};
    Func grey{"grey"}, grad_x{"grad_x"}, grad_y{"grad_y"};
    Func column_xx{"column_xx"}, column_xy{"column_xy"}, column_yy{"column_yy"};

    Expr column_of_products(Func a, Func b) {
        return a(x, y - 1) * b(x, y - 1) + a(x, y) * b(x, y) + a(x, y + 1) * b(x, y + 1);
    }
};

HALIDE_REGISTER_GENERATOR(Corners, corners)
