// args: schedule_index=3 --extents 72,48
/*
 * Problem set 7: scheduling a corner detector
 *
 * The algorithm is written for you. Your job is to fill in the schedules at the
 * bottom of the file, and to report the time of each in megapixels per second.
 * DO NOT change the algorithm: we compare your output with ours.
 */

#include <Halide.h>
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <iostream>

using namespace std;
using namespace Halide;

#define PI 3.14159265358979
#define SQR(a) ((a) * (a))
#define TILE_W 32
#define TILE_H 16

#ifndef VERBOSE
#define VERBOSE 0
#endif

// Older releases called this class Image.
template <typename T> using Image = Buffer<T>;

typedef map<string, Internal::Function> Env;

Var x("x"), y("y"), c("c");

// Schedules every Func that F depends on as compute_root. A good baseline.
void apply_compute_root(Func F)
{
    Env env = Internal::find_transitive_calls(F.function());
    for (Env::iterator it = env.begin(); it != env.end(); it++) {
        Func f(it->second);
        f.compute_root();
        if (VERBOSE) cout << "compute_root: " << f.name() << endl;
    }
}

// Returns a normalized Gaussian, centred on zero.
Image<float> gaussKernel(float sigma, float truncate = 3.0)
{
    int radius = (int) ceil(sigma * truncate);
    int n = 2 * radius + 1;
    float *tmp = new float[n];
    double total = 0;
    for (int i = 0; i < n; i++) {
        tmp[i] = exp(-SQR(i - radius) / (2.0 * SQR(sigma))) / (sigma * sqrt(2 * PI));
        total += tmp[i];
    }

    Image<float> kernel(n);
    kernel.set_min(-radius);
    for (int i = kernel.min(0); i <= kernel.dim(0).max(); i++)
        kernel(i) = tmp[i + radius] / total;
    delete[] tmp;
    return kernel;
}

// Separable blur. The horizontal pass is handed back so that you can schedule it.
Func gaussianBlur(Func in, float sigma, Func &blurX, string name)
{
    Image<float> kernel = gaussKernel(sigma);
    RDom r(kernel);

    blurX = Func(name + "X");
    Func blurY(name + "Y");
    blurX(x, y, _) = sum(in(x + r, y, _) * kernel(r));
    blurY(x, y, _) = sum(blurX(x, y + r.x, _) * kernel(r.x));
    return blurY;
}

void sobel(Func in, Func *gx, Func *gy)
{
    int weights[3][3] = { { -1, 0, 1 },
                          { -2, 0, 2 },
                          { -1, 0, 1 } };
    Expr ex = 0, ey = 0;
    int i, j;
    for (j = 0; j < 3; j++)
        for (i = 0; i < 3; i++) {
            if (weights[j][i] == 0) continue;
            ex = ex + weights[j][i] * in(x + i - 1, y + j - 1);
            ey = ey + weights[j][i] * in(x + j - 1, y + i - 1);
        }
    (*gx)(x, y) = ex;
    (*gy)(x, y) = ey;
}

class CornerGenerator : public Generator<CornerGenerator>
{
public:
    GeneratorParam<int>    schedule_index { "schedule_index", 0 };
    GeneratorParam<double> sigmaG         { "sigmaG", 1.0 };
    GeneratorParam<double> factorSigma    { "factorSigma", 2.0 };

    Input<Buffer<uint8_t> > input { "input", 3 };
    Input<float>            k     { "k", 0.06f };

    Output<Func> response { "response", Float(32), 2 };
    Output<Func> strength { "strength", Float(32), 2 };

    void generate()
    {
        // Step 1: clamp the coordinates, and convert to luminance
        Func clamped("clamped"), lumi("lumi");
        Expr cx = clamp(x, 0, input.width() - 1);
        Expr cy = clamp(y, 0, input.height() - 1);
        clamped(x, y, c) = cast<float>(input(cx, cy, c)) / 255;
        lumi(x, y) = 0.3f * clamped(x, y, 0) + 0.6f * clamped(x, y, 1) + 0.1f * clamped(x, y, 2);

        // Step 2: blur to control the scale, and take the gradient
        Func smoothX, tensorX;
        Func smooth = gaussianBlur(lumi, sigmaG, smoothX, "smooth");
        Func gx("gx"), gy("gy");
        sobel(smooth, &gx, &gy);

        // Step 3: the structure tensor, stored in three channels
        Func products("products");
        products(x, y, c) = select(c == 0, SQR(gx(x, y)),
                                   select(c == 1, gx(x, y) * gy(x, y), SQR(gy(x, y))));
        Func tensor = gaussianBlur(products, (double) sigmaG * (double) factorSigma, tensorX, "tensor");

        // Step 4: the corner response
        Expr det = tensor(x, y, 0) * tensor(x, y, 2) - SQR(tensor(x, y, 1));
        Expr trace = tensor(x, y, 0) + tensor(x, y, 2);
        Func R("R");
        R(x, y) = det - k * trace * trace;
        response(x, y) = R(x, y);

        // Step 5: how far each pixel stands above its neighbours (0 if it does not)
        RDom w(-1, 3, -1, 3);
        w.where(w.x != 0 || w.y != 0);
        Func rival("rival");
        rival(x, y) = 0.0f;
        rival(x, y) = Halide::max(rival(x, y), R(x + w.x, y + w.y));
        strength(x, y) = R(x, y) + 4 * Halide::max(R(x, y) - rival(x, y), 0);

        // --------------------- YOUR SCHEDULES GO HERE ---------------------
        Var xo("xo"), yo("yo"), xi("xi"), yi("yi"), tile("tile");
        Func stages[] = { lumi, smoothX, smooth, products, tensorX, tensor };
        const int numStages = sizeof(stages) / sizeof(Func);

        switch ((int) schedule_index) {
        case 0:
            // Everything at root
            apply_compute_root(strength);
            break;
        case 1:
            // The same, with all cores and SSE
            for (int i = 0; i < numStages; i++)
                stages[i].compute_root().parallel(y).vectorize(x, 4);
            R.compute_root().parallel(y);
            break;
        case 2:
            // Sliding window
            R.compute_root().split(y, yo, yi, TILE_H).parallel(yo).vectorize(x, 8);
            for (int i = 0; i < numStages; i++)
                stages[i].store_at(R, yo).compute_at(R, yi).vectorize(x, 8);
            break;
        case 3: {
            // Tiles, with redundant work at their borders
            R.compute_root()
             .tile(x, y, xo, yo, xi, yi, TILE_W, TILE_H)
             .fuse(xo, yo, tile)
             .parallel(tile)
             .vectorize(xi, 8);
            Func *s = stages;
            do {
                s->compute_at(R, tile).vectorize(s->args()[0], 8);
            } while (++s < stages + numStages);
            products.reorder(c, x, y).bound(c, 0, 3).unroll(c);
            strength.parallel(y).vectorize(x, 8);
            rival.compute_at(strength, x).vectorize(x);
            rival.update(0).unroll(w.x).unroll(w.y).vectorize(x);
            break;
        }
        case 4:
            // Extra credit: the GPU
            assert(get_target().has_gpu_feature() && "schedule 4 needs a GPU target");
            for (int i = 0; i < numStages; i++)
                stages[i].compute_root().gpu_tile(x, y, xi, yi, 8, 8);
            R.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
            break;
        default:
            fprintf(stderr, "No such schedule: %d\n", (int) schedule_index);
            exit(1);
        }

#if VERBOSE > 1
        R.print_loop_nest();
#endif
    }
};

HALIDE_REGISTER_GENERATOR(CornerGenerator, corners)
