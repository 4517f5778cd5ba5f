// An interpreter keeps its slots in registers. Only a run can tell that the updates stay inside the bound on them.
#include "Halide.h"

using namespace Halide;

class BoundedRegisters : public Generator<BoundedRegisters> {
public:
    Input<Buffer<uint8_t, 1>> input{"input"};
    Input<int> steps{"steps", 5};
    Output<Buffer<int16_t, 1>> output{"output"};

    void generate() {
        Var x("x"), slot("slot");
        RDom r(1, steps);
        Func scratch("scratch");
        scratch(x, slot) = undef<int16_t>();
        scratch(x, -1) = cast<int16_t>(input(x));
        scratch(x, 0) = cast<int16_t>(1);
        scratch(x, r) = scratch(x, r - 1) + scratch(x, r - 2);
        output(x) = scratch(x, steps);

        output.vectorize(x, 8);
        scratch.compute_at(output, x).bound_extent(slot, 9).store_in(MemoryType::Register);
        input.set_estimates({{0, 24}});
        output.set_estimates({{0, 24}});
    }
};

HALIDE_REGISTER_GENERATOR(BoundedRegisters, bounded_registers)
