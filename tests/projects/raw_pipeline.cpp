// args: --generator raw_pipeline cfa=grbg --extents 128,40,3 color_temp=4300 sharpen_amount=96 black_level=64 white_level=1023
#include "Halide.h"

#include <stdint.h>

namespace {

using std::vector;

using namespace Halide;
using namespace Halide::ConciseCasts;

// Shared by both generators, so that loop levels can be passed between them.
Var x("x"), y("y"), c("c"), xi("xi"), yi("yi"), yo("yo"), yii("yii");

enum class CfaPattern { RGGB, GRBG, GBRG, BGGR };

// Rounded mean of two values, without overflow.
Expr mean2(Expr a, Expr b) {
    Type wide = a.type().with_bits(a.type().bits() * 2);
    return cast(a.type(), (cast(wide, a) + b + 1) / 2);
}

Expr tent3(Expr a, Expr b, Expr c) {
    return mean2(mean2(a, c), b);
}

Func zip_columns(Func even, Func odd) {
    Func out;
    out(x, y) = select((x % 2) == 0, even(x / 2, y), odd(x / 2, y));
    return out;
}

Func zip_rows(Func even, Func odd) {
    Func out;
    out(x, y) = select((y % 2) == 0, even(x, y / 2), odd(x, y / 2));
    return out;
}

class EdgeDirectedDemosaic : public Halide::Generator<EdgeDirectedDemosaic> {
public:
    GeneratorParam<LoopLevel> green_compute_at{"green_compute_at", LoopLevel::inlined()};
    GeneratorParam<LoopLevel> green_store_at{"green_store_at", LoopLevel::inlined()};
    GeneratorParam<LoopLevel> rgb_compute_at{"rgb_compute_at", LoopLevel::inlined()};

    // Half-resolution planes in the order R, Gr, Gb, B.
    Input<Func> planes{"planes", Int(16), 3};
    Output<Func> rgb{"rgb", Int(16), 3};

    void generate() {
        Func r("r"), gr("gr"), gb("gb"), b("b");
        r(x, y) = planes(x, y, 0);
        gr(x, y) = planes(x, y, 1);
        gb(x, y) = planes(x, y, 2);
        b(x, y) = planes(x, y, 3);

        // Interpolate along whichever direction is smoother.
        auto directed = [](Expr h0, Expr h1, Expr v0, Expr v1) {
            Expr dh = absd(h0, h1), dv = absd(v0, v1);
            return select(dh < dv, mean2(h0, h1),
                          dv < dh, mean2(v0, v1),
                          mean2(mean2(h0, h1), mean2(v0, v1)));
        };

        Func g_at_r("g_at_r"), g_at_b("g_at_b");
        g_at_r(x, y) = directed(gr(x - 1, y), gr(x, y), gb(x, y - 1), gb(x, y));
        g_at_b(x, y) = directed(gb(x, y), gb(x + 1, y), gr(x, y), gr(x, y + 1));

        // Chroma is interpolated as a difference from green.
        Func dr("dr"), db("db");
        dr(x, y) = r(x, y) - g_at_r(x, y);
        db(x, y) = b(x, y) - g_at_b(x, y);

        Func r_at_gr, r_at_gb, r_at_b, b_at_gr, b_at_gb, b_at_r;
        r_at_gr(x, y) = gr(x, y) + mean2(dr(x, y), dr(x + 1, y));
        r_at_gb(x, y) = gb(x, y) + mean2(dr(x, y), dr(x, y + 1));
        b_at_gr(x, y) = gr(x, y) + mean2(db(x, y - 1), db(x, y));
        b_at_gb(x, y) = gb(x, y) + mean2(db(x - 1, y), db(x, y));
        r_at_b(x, y) = g_at_b(x, y) + directed(dr(x, y), dr(x + 1, y + 1), dr(x + 1, y), dr(x, y + 1));
        b_at_r(x, y) = g_at_r(x, y) + directed(db(x, y), db(x - 1, y - 1), db(x - 1, y), db(x, y - 1));

        Func red = zip_rows(zip_columns(r, r_at_gr), zip_columns(r_at_gb, r_at_b));
        Func green = zip_rows(zip_columns(g_at_r, gr), zip_columns(gb, g_at_b));
        Func blue = zip_rows(zip_columns(b_at_r, b_at_gr), zip_columns(b_at_gb, b));

        rgb(x, y, c) = mux(c, {red(x, y), green(x, y), blue(x, y)});

        greens.push_back(g_at_r);
        greens.push_back(g_at_b);
    }

    void schedule() {
        Pipeline p(rgb);

        if (using_autoscheduler()) {
            // nothing
        } else if (get_target().has_gpu_feature()) {
            for (Func f : greens) {
                f.compute_at(green_compute_at).gpu_threads(x, y);
            }
            rgb.compute_at(rgb_compute_at).unroll(x, 2).gpu_threads(x, y).reorder(c, x, y).unroll(c);
        } else {
            const bool hvx = get_target().has_feature(Target::HVX);
            const int vec = hvx ? 64 : get_target().natural_vector_size(Int(16));
            for (Func f : greens) {
                f.compute_at(green_compute_at)
                    .store_at(green_store_at)
                    .vectorize(x, vec, TailStrategy::RoundUp)
                    .fold_storage(y, 4);
                if (hvx) f.align_storage(x, vec);
            }
            rgb.compute_at(rgb_compute_at)
                .vectorize(x)
                .unroll(y)
                .reorder(c, x, y)
                .unroll(c);
        }
    }

private:
    vector<Func> greens;
};

class RawPipeline : public Halide::Generator<RawPipeline> {
public:
    GeneratorParam<Type> result_type{"result_type", UInt(8)};
    GeneratorParam<CfaPattern> cfa{"cfa",
                                   CfaPattern::RGGB,
                                   {{"rggb", CfaPattern::RGGB},
                                    {"grbg", CfaPattern::GRBG},
                                    {"gbrg", CfaPattern::GBRG},
                                    {"bggr", CfaPattern::BGGR}}};
    GeneratorParam<int> strip_height{"strip_height", 16, 2, 128};

    Input<Buffer<uint16_t, 2>> raw{"raw"};
    Input<Buffer<uint8_t, 3>> shading{"shading"};    // Coarse gain grid per plane, added to 1.0 in Q8
    Input<Buffer<int16_t, 2>> ccm_warm{"ccm_warm"};  // 4x3, Q8, stored as a difference from identity
    Input<Buffer<int16_t, 2>> ccm_cool{"ccm_cool"};
    Input<int> color_temp{"color_temp"};
    Input<uint8_t> sharpen_amount{"sharpen_amount"};
    Input<int> black_level{"black_level"};
    Input<int> white_level{"white_level"};

    Output<Buffer<void, 3>> processed{"processed"};

    void configure() {
        processed.set_type(result_type);
    }

    void generate();

private:
    static constexpr int kMaxRaw = 1023;
    static constexpr int kShadingCellLog2 = 4;

    Func suppress_defects(Func in);
    Func split_planes(Func in);
    Func correct_shading(Func in);
    Func correct_color(Func in);
    Func tone_map(Func in);
    Func sharpen(Func in);
};

Func RawPipeline::suppress_defects(Func in) {
    Expr hi = max(in(x - 2, y), in(x + 2, y), in(x, y - 2), in(x, y + 2));
    Expr lo = min(in(x - 2, y), in(x + 2, y), in(x, y - 2), in(x, y + 2));
    Func cleaned("cleaned");
    cleaned(x, y) = clamp(in(x, y), lo, hi);
    return cleaned;
}

Func RawPipeline::split_planes(Func in) {
    int ox = 0, oy = 0;
    switch (cfa) {
    case CfaPattern::RGGB:
        break;
    case CfaPattern::BGGR:
        oy = 1;
        // fall through
    case CfaPattern::GRBG:
        ox = 1;
        break;
    case CfaPattern::GBRG:
        oy = 1;
        break;
    }

    vector<Expr> sites;
    for (int i = 0; i < 4; i++) {
        sites.push_back(in(2 * x + ox + (i & 1), 2 * y + oy + (i >> 1)));
    }
    Func quads("quads");
    quads(x, y, c) = mux(c, sites);
    return quads;
}

Func RawPipeline::correct_shading(Func in) {
    Func grid = BoundaryConditions::repeat_edge(shading);
    const int mask = (1 << kShadingCellLog2) - 1;
    Expr gx = x >> kShadingCellLog2, gy = y >> kShadingCellLog2;
    Expr fx = u8((x & mask) << (8 - kShadingCellLog2));
    Expr fy = u8((y & mask) << (8 - kShadingCellLog2));
    Expr gain = lerp(lerp(grid(gx, gy, c), grid(gx + 1, gy, c), fx),
                     lerp(grid(gx, gy + 1, c), grid(gx + 1, gy + 1, c), fx), fy);

    Func flat("flat");
    flat(x, y, c) = i16_sat((i32(in(x, y, c)) * (256 + i32(gain) / 4)) >> 8);
    return flat;
}

Func RawPipeline::correct_color(Func in) {
    // The two calibrations are blended in reciprocal temperature.
    const int warm = 1000000 / 2850, cool = 1000000 / 6500;
    Expr mired = clamp(1000000 / color_temp, cool, warm);
    Expr alpha = (mired - cool) * 256 / (warm - cool);

    Func ccm("ccm");
    ccm(x, y) = i16((ccm_warm(x, y) * alpha + ccm_cool(x, y) * (256 - alpha)) / 256 + select(x == y, 256, 0));
    if (!using_autoscheduler()) {
        ccm.compute_root();
        if (get_target().has_gpu_feature()) {
            ccm.gpu_single_thread();
        }
    }

    Expr channel[3];
    for (int row = 0; row < 3; row++) {
        channel[row] = i32(ccm(3, row));
        for (int col = 0; col < 3; col++) {
            channel[row] += ccm(col, row) * i32(in(x, y, col));
        }
        channel[row] = i16(channel[row] / 256);
    }
    Func balanced("balanced");
    balanced(x, y, c) = mux(c, {channel[0], channel[1], channel[2]});
    return balanced;
}

Func RawPipeline::tone_map(Func in) {
    Type t = result_type;

    // A rational shoulder followed by a smoothstep, in Q12.
    Expr v = clamp((x - black_level) * 4096 / (white_level - black_level), 0, 4096);
    Expr lifted = (v * 3 * 4096) / (2 * v + 4096);
    Expr s = ((lifted * lifted) >> 12) * (3 * 4096 - 2 * lifted) >> 12;

    Func curve("curve");
    curve(x) = cast(t, (((lifted + s) / 2) * i32(t.max()) + 2048) >> 12);
    if (!using_autoscheduler()) {
        curve.compute_root();
        if (get_target().has_gpu_feature()) {
            curve.gpu_tile(x, xi, 32);
        }
    }

    Func toned("toned");
    toned(x, y, c) = curve(clamp(in(x, y, c), 0, kMaxRaw));
    return toned;
}

Func RawPipeline::sharpen(Func in) {
    Func soft_y("soft_y"), soft("soft"), crisp("crisp");
    soft_y(x, y, c) = tent3(in(x, y - 1, c), in(x, y, c), in(x, y + 1, c));
    soft(x, y, c) = tent3(soft_y(x - 1, y, c), soft_y(x, y, c), soft_y(x + 1, y, c));
    Expr detail = i32(in(x, y, c)) - i32(soft(x, y, c));
    crisp(x, y, c) = saturating_cast(result_type, in(x, y, c) + (detail * sharpen_amount) / 128);
    return crisp;
}

void RawPipeline::generate() {
    Func padded("padded");
    padded(x, y) = i16(BoundaryConditions::mirror_interior(raw)(x, y));

    Func cleaned = suppress_defects(padded);
    Func flat = correct_shading(split_planes(cleaned));

    auto demosaic = create<EdgeDirectedDemosaic>();
    demosaic->apply(flat);

    Func balanced = correct_color(demosaic->rgb);
    Func toned = tone_map(balanced);
    processed(x, y, c) = sharpen(toned)(x, y, c);

    if (using_autoscheduler()) {
        return;
    }

    Expr out_w = processed.width(), out_h = processed.height();
    processed.bound(c, 0, 3)
        .bound(x, 0, (out_w / 2) * 2)
        .bound(y, 0, (out_h / 2) * 2);

    if (get_target().has_gpu_feature()) {
        processed.reorder(c, x, y).unroll(c).gpu_tile(x, y, xi, yi, 28, 12);
        toned.compute_at(processed, x).gpu_threads(x, y);
        flat.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
        demosaic->green_compute_at.set({processed, x});
        demosaic->rgb_compute_at.set({processed, x});
        return;
    }

    int vec = get_target().natural_vector_size(UInt(16));
    if (get_target().has_feature(Target::HVX)) {
        vec = 64;
        processed.hexagon();
        cleaned.prefetch(raw, y, y, 2);
    }

    processed.compute_root()
        .reorder(c, x, y)
        .split(y, yi, yii, 2, TailStrategy::RoundUp)
        .split(yi, yo, yi, strip_height / 2)
        .vectorize(x, 2 * vec)
        .unroll(c)
        .parallel(yo);

    cleaned.compute_at(processed, yi).store_at(processed, yo).vectorize(x, vec);

    flat.compute_at(processed, yi)
        .store_at(processed, yo)
        .reorder(c, x, y)
        .vectorize(x, vec, TailStrategy::RoundUp)
        .unroll(c);

    toned.compute_at(processed, yi)
        .store_at(processed, yo)
        .reorder(c, x, y)
        .tile(x, y, x, y, xi, yi, vec, 2, TailStrategy::RoundUp)
        .vectorize(xi)
        .unroll(yi)
        .unroll(c);

    balanced.compute_at(toned, x).reorder(c, x, y).vectorize(x).unroll(c);

    demosaic->green_compute_at.set({processed, yi});
    demosaic->green_store_at.set({processed, yo});
    demosaic->rgb_compute_at.set(LoopLevel(toned, x));
}

}  // namespace

HALIDE_REGISTER_GENERATOR(RawPipeline, raw_pipeline)
HALIDE_REGISTER_GENERATOR(EdgeDirectedDemosaic, edge_directed_demosaic)
