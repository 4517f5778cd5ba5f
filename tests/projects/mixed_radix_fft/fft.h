#ifndef MIXED_RADIX_FFT_H
#define MIXED_RADIX_FFT_H

#include "complex_expr.h"

namespace dsp {

struct FftOptions {
    int sign = -1;
    float gain = 1.0f;
    // Zero picks the target's natural width.
    int vector_width = 0;
    bool parallel = false;
    std::string name;
};

std::vector<int> factorize(int n);

// Transforms the first two dimensions of in(x, y, batch). The caller schedules
// the result; every pass is computed inside its batch loop.
ComplexFunc fft2d(ComplexFunc in, int width, int height, const Halide::Target &target,
                  const FftOptions &options = FftOptions());

}  // namespace dsp

#endif
