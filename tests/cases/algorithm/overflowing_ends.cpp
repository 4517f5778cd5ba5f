// The widest values of this sum of products would pass 2^31, although the real ones are small. The table's range
// must not be worked out from ends that have wrapped.
#include "Halide.h"

using namespace Halide;

class OverflowingEnds : public Generator<OverflowingEnds> {
public:
    Input<Buffer<int16_t, 2>> input{"input"};
    Output<Buffer<int32_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");
        Func small("small"), mixed("mixed"), table("table");
        // An update hides the range of its values.
        small(x, y) = input(x, y);
        small(x, y) = small(x, y) % 40;
        auto at = [&](int dx) { return cast<int>(small(x + dx, y)); };

        mixed(x, y) = cast<int16_t>((at(0) + at(0) * at(1) + at(1) * at(2) + at(2) * at(3)) / 256);
        table(x) = x * 7 + 1;
        output(x, y) = table(clamp(mixed(x, y), 0, 1023));

        mixed.compute_root();
        table.compute_root();
        input.set_estimates({{0, 15}, {0, 6}});
        output.set_estimates({{0, 12}, {0, 6}});
    }
};

HALIDE_REGISTER_GENERATOR(OverflowingEnds, overflowing_ends)
