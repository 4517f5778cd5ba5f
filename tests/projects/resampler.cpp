// args: input.type=uint16 output.type=float32 filter=mitchell upsample=false --extents 40,26,3 scale_x=0.625 scale_y=0.55
#include "Halide.h"

#include <cstring>

using namespace Halide;

enum FilterKind {
    Triangle,
    Hermite,
    CatmullRom,
    Mitchell,
    Gaussian,
    Lanczos2,
    Lanczos3,
    NumFilters
};

static Expr filter_triangle(Expr t) {
    return max(0.0f, 1.0f - abs(t));
}

// The two-parameter family of cubics; B and C are in thirtieths.
template<int B30, int C30>
static Expr filter_cubic(Expr t) {
    constexpr float B = B30 / 30.0f, C = C30 / 30.0f;
    const float inner[] = {6 - 2 * B, 0, -18 + 12 * B + 6 * C, 12 - 9 * B - 6 * C};
    const float outer[] = {8 * B + 24 * C, -12 * B - 48 * C, 6 * B + 30 * C, -B - 6 * C};

    Expr a = abs(t);
    auto horner = [&a](const float(&p)[4]) {
        Expr e = p[3];
        for (int i = 2; i >= 0; --i) {
            e = e * a + p[i];
        }
        return e / 6;
    };
    return select(a < 1, horner(inner), a < 2, horner(outer), 0.0f);
}

static Expr sinc(Expr t) {
    t *= float(M_PI);
    return select(abs(t) < 1e-4f, 1.0f, sin(t) / t);
}

template<int Lobes>
static Expr filter_lanczos(Expr t) {
    return select(abs(t) < Lobes, sinc(t) * sinc(t / Lobes), 0.0f);
}

struct FilterInfo {
    const char *name;
    int support;
    bool negative_lobes;
    Expr (*eval)(Expr);
};

static const FilterInfo filter_table[] = {
    {"triangle", 2, false, filter_triangle},
    {"hermite", 2, false, filter_cubic<0, 0>},
    {"catmull_rom", 4, true, filter_cubic<0, 15>},
    {"mitchell", 4, true, &filter_cubic<10, 10>},
    {"gaussian", 6, false, [](Expr t) -> Expr { return exp(-2.0f * t * t); }},
    {"lanczos2", 4, true, filter_lanczos<2>},
    {"lanczos3", 6, true, filter_lanczos<3>},
};

static_assert(sizeof(filter_table) / sizeof(filter_table[0]) == NumFilters, "one row per filter");

static std::map<std::string, FilterKind> filter_names() {
    std::map<std::string, FilterKind> names;
    for (const FilterInfo *f = filter_table; f != filter_table + NumFilters; ++f) {
        names[f->name] = static_cast<FilterKind>(f - filter_table);
    }
    return names;
}

class Resampler : public Halide::Generator<Resampler> {
public:
    GeneratorParam<FilterKind> filter{"filter", CatmullRom, filter_names()};

    // The cheaper order of the two passes depends on whether the image grows,
    // so the build makes one variant for each.
    GeneratorParam<bool> upsample{"upsample", false};

    Input<Buffer<void, 3>> input{"input"};
    Input<float> scale_x{"scale_x"};
    Input<float> scale_y{"scale_y"};
    Output<Buffer<void, 3>> output{"output"};

    Var x, y, c, k;

    struct Axis {
        Func raw, total, weights;
        Expr first;
        RDom taps;
    } horiz, vert;

    Func linear, pass1, pass2;

    void build_axis(Axis *axis, Var v, Expr scale, const char *suffix) {
        const FilterInfo &info = filter_table[filter];

        // When shrinking, the filter is stretched to act as a low-pass.
        Expr stretch = upsample ? Expr(1.0f) : min(scale, 1.0f);
        Expr radius = 0.5f * info.support / stretch;
        Expr centre = (v + 0.5f) / scale - 0.5f;

        char name[32];
        snprintf(name, sizeof(name), "weights_%s", suffix);
        axis->weights = Func(name);

        axis->first = cast<int>(floor(centre - radius));
        axis->taps = RDom(0, cast<int>(ceil(2 * radius)) + 2);
        axis->raw(v, k) = (*info.eval)((k + axis->first - centre) * stretch);
        axis->total(v) = sum(axis->raw(v, axis->taps), std::string("total_") + suffix);
        axis->weights(v, k) = axis->raw(v, k) / axis->total(v);
    }

    Func along_x(Func f) {
        Func g("along_x");
        g(x, y, c) = sum(horiz.weights(x, horiz.taps) * f(horiz.first + horiz.taps, y, c));
        return g;
    }

    Func along_y(Func f) {
        Func g("along_y");
        g(x, y, c) = sum(vert.weights(y, vert.taps) * f(x, vert.first + vert.taps, c));
        return g;
    }

    static Expr full_scale(Type t) {
        return t.is_float() ? Expr(1.0f) : cast<float>(t.max());
    }

    void generate() {
        Func edge = BoundaryConditions::repeat_edge(input,
                                                    {{input.dim(0).min(), input.dim(0).extent()},
                                                     {input.dim(1).min(), input.dim(1).extent()}});
        linear(x, y, c) = cast<float>(edge(x, y, c)) / full_scale(input.type());

        build_axis(&horiz, x, scale_x, "x");
        build_axis(&vert, y, scale_y, "y");

        Func (Resampler::*first)(Func) = &Resampler::along_y;
        Func (Resampler::*second)(Func) = &Resampler::along_x;
        if (upsample) {
            std::swap(first, second);
        }
        pass1 = (this->*first)(linear);
        pass2 = (this->*second)(pass1);

        Expr value = pass2(x, y, c);
        if (filter_table[filter].negative_lobes) {
            value = clamp(value, 0.0f, 1.0f);
        }
        if (output.type().is_float()) {
            output(x, y, c) = cast(output.type(), value);
        } else {
            output(x, y, c) = saturating_cast(output.type(), value * full_scale(output.type()) + 0.5f);
        }
    }

    void schedule() {
        const int vec = natural_vector_size<float>();
        Var xi("xi"), yi("yi");

        horiz.raw.compute_at(horiz.weights, x).vectorize(x);
        horiz.total.compute_at(horiz.weights, x).vectorize(x);
        horiz.weights.compute_root().reorder(k, x).vectorize(x, vec);

        vert.raw.compute_at(vert.weights, y);
        vert.total.compute_at(vert.weights, y);
        vert.weights.compute_at(output, y).reorder(k, y);

        if (upsample) {
            output.tile(x, y, xi, yi, 2 * vec, 16).parallel(y).vectorize(xi);
            pass1.compute_at(output, x).store_in(MemoryType::Stack).vectorize(x);
            linear.compute_at(output, y).vectorize(x, vec);
        } else {
            output.tile(x, y, xi, yi, 2 * vec, 8).parallel(y).vectorize(xi);
            pass1.compute_at(output, y).vectorize(x, vec);
            pass2.compute_at(output, xi);
        }

        // Accept any layout, and have fast paths for the common ones.
        input.dim(0).set_stride(Expr());
        output.dim(0).set_stride(Expr());

        auto packed = [](const auto &buf, int channels) {
            return buf.dim(0).stride() == channels && buf.dim(2).stride() == 1 &&
                   buf.dim(2).min() == 0 && buf.dim(2).extent() == channels;
        };
        output.specialize(output.dim(0).stride() == 1 && input.dim(0).stride() == 1);
        for (int channels : {3, 4}) {
            output.specialize(packed(input, channels) && packed(output, channels))
                .reorder(c, xi, yi, x, y)
                .unroll(c);
        }
    }
};

HALIDE_REGISTER_GENERATOR(Resampler, resampler);
