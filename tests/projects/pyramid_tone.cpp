// args: octaves=5 --extents estimate
#include "Halide.h"

namespace {

constexpr int kMaxOctaves = 12;

// Edge-aware detail and tone manipulation. The image is remapped about a few
// reference intensities, and the output pyramid picks, at every coefficient,
// between the two remapped pyramids whose reference is nearest.
class PyramidTone : public Halide::Generator<PyramidTone> {
public:
    GeneratorParam<int> octaves{"octaves", 8, 1, kMaxOctaves};
    GeneratorParam<float> sigma{"sigma", 0.18f};
    GeneratorParam<bool> trace{"trace", false};

    Input<Buffer<uint16_t, 3>> input{"input"};
    Input<int> references{"references"};
    Input<float> detail{"detail"};
    Input<float> compression{"compression", 1.0f, 0.0f, 2.0f};
    Input<float> saturation{"saturation", 1.0f};

    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        /* THE ALGORITHM */
        const int N = octaves;
        const int lut_steps = 256;

        // The remapping curve as a function of the distance from the reference.
        Func curve("curve");
        {
            Expr d = cast<float>(x) / lut_steps;
            Expr bump = exp(-d * d / (2.0f * sigma * sigma));
            curve(x) = d * lerp(compression, 1.0f + detail, bump);
        }

        Func clamped = Halide::BoundaryConditions::mirror_image(input);

        Func rgb("rgb");
        rgb(x, y, c) = clamped(x, y, c) / 65535.0f;

        // Luma is formed in integers, so that it can index the table.
        Func luma16("luma16"), luma("luma");
        luma16(x, y) = cast<uint16_t>((54 * cast<uint32_t>(clamped(x, y, 0)) +
                                       183 * cast<uint32_t>(clamped(x, y, 1)) +
                                       19 * cast<uint32_t>(clamped(x, y, 2))) >> 8);
        luma(x, y) = luma16(x, y) / 65535.0f;

        Func remapped[kMaxOctaves], bands[kMaxOctaves];
        Expr ref = k * (lut_steps - 1) / (references - 1);
        Expr offset = cast<int>(luma16(x, y) >> 8) - ref;
        remapped[0](x, y, k) = cast<float>(ref) / lut_steps + curve(clamp(offset, -lut_steps, lut_steps));

        Func guide[kMaxOctaves];
        guide[0] = luma;
        for (int j = 1; j < N; j++) {
            remapped[j](x, y, k) = reduce(remapped[j - 1])(x, y, k);
            guide[j](x, y) = reduce(guide[j - 1])(x, y);
        }

        bands[N - 1] = remapped[N - 1];
        for (int j = N - 1; j-- > 0;) {
            bands[j](x, y, k) = remapped[j](x, y, k) - expand(remapped[j + 1])(x, y, k);
        }

        // Blend and collapse, coarse to fine.
        std::vector<Func> collapsed(N);
        for (int j = N - 1; j >= 0; j--) {
            Expr position = guide[j](x, y) * (references - 1);
            Expr below = clamp(cast<int>(position), 0, references - 2);
            Expr band = lerp(bands[j](x, y, below), bands[j](x, y, below + 1), position - below);

            collapsed[j] = Func("collapsed_" + std::to_string(j));
            collapsed[j](x, y) = j == N - 1 ? band : band + expand(collapsed[j + 1])(x, y);
        }

        // Put the colour back.
        const float eps = 0.02f;
        Expr ratio = (rgb(x, y, c) + eps) / (luma(x, y) + eps);
        output(x, y, c) = clamp(collapsed[0](x, y) * pow(ratio, saturation), 0.0f, 1.0f);

        /* ESTIMATES */
        input.set_estimates({{0, 80}, {0, 56}, {0, 3}});
        references.set_estimate(6);
        detail.set_estimate(0.7f);
        compression.set_estimate(0.8f);
        saturation.set_estimate(0.6f);
        output.set_estimates({{0, 80}, {0, 56}, {0, 3}});

        /* THE SCHEDULE */
        if (using_autoscheduler()) {
            // Nothing.
        } else if (get_target().has_gpu_feature()) {
            Var xi, yi;
            curve.compute_root();
            output.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
            for (int j = 0; j < N; j++) {
                const int side = std::max(2, 16 >> j);
                if (j > 0) {
                    guide[j].compute_root().gpu_tile(x, y, xi, yi, side, side);
                    remapped[j].compute_root().reorder(k, x, y).gpu_tile(x, y, xi, yi, side, side);
                }
                collapsed[j].compute_root().gpu_tile(x, y, xi, yi, side, side);
            }
        } else {
            const int vec = natural_vector_size<float>();
            const int fused_octaves = std::min(N, 3);
            Var yo("yo");

            curve.compute_root().vectorize(x, vec);
            luma16.compute_root().parallel(y, 16).vectorize(x, 2 * vec);
            output.bound(c, 0, 3).reorder(c, x, y).unroll(c).split(y, yo, y, 32).parallel(yo).vectorize(x, vec);
            collapsed.front().compute_at(output, y).hoist_storage(output, yo).vectorize(x, vec);

            for (int j = 1; j < fused_octaves; j++) {
                guide[j].compute_root().parallel(y, 8).vectorize(x, vec);
                remapped[j].compute_root().reorder_storage(x, k, y).reorder(k, y).parallel(y, 8).vectorize(x, vec);
                collapsed[j].store_at(output, yo).compute_at(output, y).fold_storage(y, 4).vectorize(x, vec);
            }
            for (int j = fused_octaves; j < N; j++) {
                guide[j].compute_root();
                remapped[j].compute_root().parallel(k).never_partition_all();
                collapsed[j].compute_root();
            }
            for (auto &stage : column_passes) {
                if (stage.dimensions() == 3 && &stage == &column_passes.front()) {
                    stage.compute_at(remapped[1], k).vectorize(x, vec);
                }
            }
        }

        if (trace) {
            for (int j = 0; j < N; j++) {
                std::ostringstream tag;
                tag << "octave " << j << " of " << N;
                collapsed[j].trace_stores().add_trace_tag(tag.str());
            }
        }
    }

private:
    Var x{"x"}, y{"y"}, c{"c"}, k{"k"};
    std::vector<Func> column_passes;

    // Halve the resolution with a five-tap binomial filter.
    Func reduce(Func f) {
        using Halide::_;
        static const float taps[5] = {1 / 16.f, 4 / 16.f, 6 / 16.f, 4 / 16.f, 1 / 16.f};
        Func cols, rows;
        Expr v = 0.0f, h = 0.0f;
        for (int i = -2; i <= 2; i++) {
            v += taps[i + 2] * f(x, 2 * y + i, _);
        }
        cols(x, y, _) = v;
        for (int i = -2; i <= 2; i++) {
            h += taps[i + 2] * cols(2 * x + i, y, _);
        }
        rows(x, y, _) = h;
        column_passes.push_back(cols);
        return rows;
    }

    // Double it bilinearly.
    Func expand(Func f) const {
        using Halide::_;
        Func wide, tall;
        wide(x, y, _) = 0.5f * (f(x / 2, y, _) + f((x + 1) / 2, y, _));
        tall(x, y, _) = 0.5f * (wide(x, y / 2, _) + wide(x, (y + 1) / 2, _));
        return tall;
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(PyramidTone, pyramid_tone)
