// args: --generator a_wide --extents estimate
// An alias sets GeneratorParams and types of a template that is registered twice.
#include "Halide.h"

namespace {

template<typename T, int Taps>
class Scale : public Halide::Generator<Scale<T, Taps>> {
public:
    typedef Halide::Generator<Scale<T, Taps>> Base;
    using Base::get_target;
    using Base::natural_vector_size;
    template<typename T2>
    using Input = typename Base::template Input<T2>;
    template<typename T2>
    using Output = typename Base::template Output<T2>;

    Halide::GeneratorParam<int> offset_ = {"offset", 0};
    Halide::GeneratorParam<bool> vectorize_ = {"vectorize", false};
    Input<Halide::Buffer<void, 1>> x_{"x"};
    Input<T> a_{"a", 2};
    Output<Halide::Buffer<T, 1>> result_{"result"};

    void generate() {
        Halide::Var i("i");
        Halide::RDom r(0, Taps);
        result_(i) = Halide::sum(a_ * Halide::cast<T>(x_(i + r))) + (int)offset_;
        if (vectorize_) {
            result_.vectorize(i, natural_vector_size(Halide::type_of<T>()), Halide::TailStrategy::GuardWithIf);
        }
        x_.set_estimates({{0, 24}});
        result_.set_estimates({{0, 19}});
    }
};

using Narrow = Scale<int16_t, 2>;
using Wide = Scale<int32_t, 5>;

}  // namespace

HALIDE_REGISTER_GENERATOR(Narrow, narrow)
HALIDE_REGISTER_GENERATOR(Wide, wide)
HALIDE_REGISTER_GENERATOR_ALIAS(plain_wide, wide, {{"x.type", "uint8"}})
HALIDE_REGISTER_GENERATOR_ALIAS(a_wide, plain_wide, {{"offset", "42"}, {"vectorize", "true"}})
