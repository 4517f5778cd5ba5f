// args: mixed_radix_fft/fft.cpp -I mixed_radix_fft size0=24 size1=20 mode=correlate parallel=true --extents 2,24,20,3
#include "Halide.h"

#include "fft.h"

namespace {

using namespace Halide;
using dsp::ComplexExpr;
using dsp::ComplexFunc;

enum class Mode { Forward, Inverse, Correlate };

std::map<std::string, Mode> mode_names() {
    return {{"forward", Mode::Forward}, {"inverse", Mode::Inverse}, {"correlate", Mode::Correlate}};
}

class MixedRadixFft : public Generator<MixedRadixFft> {
public:
    GeneratorParam<int32_t> size0{"size0", 16};
    GeneratorParam<int32_t> size1{"size1", 16};
    GeneratorParam<int32_t> vector_width{"vector_width", 0};
    GeneratorParam<bool> parallel{"parallel", false};
    GeneratorParam<Mode> mode{"mode", Mode::Forward, mode_names()};

    // Indexed (re/im, x, y, batch).
    Input<Buffer<float, 4>> input{"input"};
    Output<Buffer<float, 4>> output{"output"};

    void generate() {
        _halide_user_assert(size0 > 1 && size1 > 1) << "The transform must be at least 2x2\n";

        dsp::FftOptions fwd;
        fwd.vector_width = vector_width;
        fwd.parallel = parallel;
        fwd.name = "fwd_";

        dsp::FftOptions inv = fwd;
        inv.sign = +1;
        inv.gain = 1.0f / (size0.value() * size1.value());
        inv.name = "inv_";

        ComplexFunc signal("signal");
        signal(x, y, b) = ComplexExpr(input(0, x, y, b) - 0.5f, input(1, x, y, b) - 0.5f);

        ComplexFunc result = dsp::fft2d(signal, size0, size1, get_target(), mode == Mode::Inverse ? inv : fwd);
        transforms.push_back(result);

        if (mode == Mode::Correlate) {
            // Every frame is correlated with the first; the mean is dropped.
            ComplexFunc cross("cross");
            ComplexExpr reference = result(x, y, 0);
            cross(x, y, b) = dsp::select(x == 0 && y == 0, ComplexExpr(0.0f, 0.0f), result(x, y, b) * conj(reference));
            result = dsp::fft2d(cross, size0, size1, get_target(), inv);
            transforms.push_back(result);
        }

        ComplexExpr z = result(x, y, b);
        output(c, x, y, b) = mux(c, {z.re, z.im});
    }

    void schedule() {
        input.dim(0).set_bounds(0, 2).dim(1).set_stride(2);
        output.dim(0).set_bounds(0, 2).dim(1).set_bounds(0, size0).set_stride(2).dim(2).set_bounds(0, size1);

        for (auto &f : transforms) {
            f.compute_root();
        }
        output.unroll(c).vectorize(x, 4, TailStrategy::GuardWithIf);
    }

private:
    Var c{"c"}, x{"x"}, y{"y"}, b{"b"};
    std::vector<Func> transforms;
};

}  // namespace

HALIDE_REGISTER_GENERATOR(MixedRadixFft, mixed_radix_fft)
