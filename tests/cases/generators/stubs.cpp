// args: --generator a_stub_user --extents estimate
// Stub classes. The stored result is that with the .stub.h files that Halide writes.
#include "Halide.h"

namespace {

enum class Bag { Paper, Plastic };

class Shade : public Halide::Generator<Shade> {
public:
    GeneratorParam<Type> result_type{"result_type", Float(32)};
    GeneratorParam<float> gain{"gain", 1.5f};
    GeneratorParam<Bag> bag{"bag", Bag::Paper, {{"paper", Bag::Paper}, {"plastic", Bag::Plastic}}};
    GeneratorParam<std::string> label{"label", "abc"};
    GeneratorParam<LoopLevel> level{"level", LoopLevel::root()};

    Input<Buffer<uint8_t, 2>> image{"image"};
    Input<Func[]> masks{"masks", 2};
    Input<float> lift{"lift", 1.0f, 0.0f, 100.0f};
    Output<Func> shaded{"shaded", 2};
    Output<Func[]> copies{"copies", Int(32), 2};
    Output<Buffer<int32_t, 2>> length{"length"};

    void generate() {
        scaled(x, y) = image(x, y) * gain + lift;
        shaded(x, y) = cast(result_type, scaled(x, y)) + (bag == Bag::Plastic ? 100 : 0);
        copies.resize(masks.size());
        for (size_t i = 0; i < masks.size(); i++) {
            copies[i](x, y) = cast<int>(masks[i](x, y)) + (int)i;
        }
        length(x, y) = (int)label.value().size() + x;
    }

    void schedule() {
        scaled.compute_at(level);
    }

private:
    Var x{"x"}, y{"y"};
    Func scaled{"scaled"};
};

class Negate : public Halide::Generator<Negate> {
public:
    Input<Func> in{"in", 2};
    Output<Func> out{"out", 2};

    void generate() {
        Var x, y;
        out(x, y) = -in(x, y);
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Shade, shade, paint::tools::ShadeStub)
HALIDE_REGISTER_GENERATOR(Negate, negated)

#include "negated.stub.h"
#include "shade.stub.h"

using paint::tools::ShadeStub;

class StubUser : public Halide::Generator<StubUser> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<int32_t, 2>> output{"output"};
    Output<Buffer<int32_t, 2>> length{"length"};

    void generate() {
        Func stripes("stripes");
        stripes(x, y) = x % 3 + y;

        ShadeStub::Inputs inputs;
        inputs.image = input;
        inputs.masks = {stripes, stripes};
        inputs.lift = 2.0f;
        ShadeStub::GeneratorParams params;
        params.result_type = Int(32);
        params.bag = paint::tools::Enum_bag::plastic;
        first = ShadeStub::generate(context(), inputs, params);

        auto second = ShadeStub::generate(this, {input, {first.copies[1]}, 4.0f});
        Func minus = negated::generate(get_target(), {second.shaded});

        output(x, y) = first.shaded(x, y) + second.copies[0](x, y) * 1000 + cast<int>(minus(x, y)) +
                       negated::generate(this, {stripes})(x, y);
        length = first.length;
        params.level.set(LoopLevel(output, y));

        input.set_estimates({{0, 9}, {0, 6}});
        output.set_estimates({{0, 9}, {0, 6}});
        length.set_estimates({{0, 4}, {0, 2}});
    }

private:
    Var x{"x"}, y{"y"};
    ShadeStub::Outputs first;
};

HALIDE_REGISTER_GENERATOR(StubUser, a_stub_user)
