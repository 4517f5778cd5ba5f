// Every kind of input and output of a generator that another uses, and every way to make one.
#include "Halide.h"

using namespace Halide;

enum class Edge { Zero, Repeat };

static Expr width_of(const GeneratorInput<Buffer<>> &image) {
    return image.width();
}

// Its types and sizes come from what it is given.
class Blend : public Generator<Blend> {
public:
    GeneratorParam<Edge> edge{"edge", Edge::Zero, {{"zero", Edge::Zero}, {"repeat", Edge::Repeat}}};
    GeneratorParam<int> shift{"shift", 1, 0, 4};
    GeneratorParam<Type> wide{"wide", Int(16)};
    GeneratorParam<bool> with_bias{"with_bias", false};
    GeneratorParam<LoopLevel> level{"level", LoopLevel::inlined()};

    Input<Buffer<>> base{"base"};
    Input<Func[]> layers{"layers", 2};
    Input<int[]> weights{"weights"};
    Input<Expr> floor_value{"floor_value"};
    Output<Func> mixed{"mixed"};
    Output<Func[]> parts{"parts"};
    Output<Func> both{"both", {Int(32), Float(32)}, 2};
    Output<int> count{"count"};

    Blend() : bias(nullptr) {
    }

    void configure() {
        if (with_bias) {
            bias = add_input<float>("bias");
        }
    }

    void generate() {
        Func padded = edge == Edge::Zero ? BoundaryConditions::constant_exterior(base, 0) : BoundaryConditions::repeat_edge(base);
        total(x, y) = cast(wide, padded(x - shift, y)) + cast(wide, width_of(base) + base.dimensions());
        parts.resize(layers.size());
        Expr sum = cast<int>(total(x, y));
        for (size_t i = 0; i < layers.size(); i++) {
            parts[i](x, y) = cast<int>(layers[i](x, y)) * weights[i];
            sum += parts[i](x, y);
        }
        Func named;
        named(x, y) = max(sum, cast<int>(floor_value)) + base.type().bits() + floor_value.type().bits();
        mixed = named;
        both(x, y) = {x + y, with_bias ? Expr(*bias) : Expr(0.0f)};
        count() = (int)layers.size();
        floor_value.set_estimate(3);
    }

    void schedule() {
        total.compute_at(level);
    }

private:
    Var x{"x"}, y{"y"};
    Func total{"total"};
    Input<float> *bias;
};

template<typename T>
class Lookup : public Generator<Lookup<T>> {
public:
    GeneratorInput<Func> table{"table", type_of<T>(), 1};
    GeneratorInput<Func> index{"index", Int(32), 2};
    GeneratorOutput<Buffer<T, 2>> found{"found"};

    void generate() {
        Var x, y;
        found(x, y) = table(index(x, y) % 7) + cast<T>(this->template natural_vector_size<int32_t>());
    }
};

// It uses a generator in its turn.
class Twice : public Generator<Twice> {
public:
    Input<Func> source{"source"};
    Output<Func> result{"result"};

    void generate() {
        Buffer<int16_t> squares(7);
        squares.for_each_element([&](int i) { squares(i) = i * i; });
        auto lookup = context().with_target(Target("x86-64-linux-sse41")).apply<Lookup<int16_t>>(squares, source);
        result(_) = lookup->found(_) * 2;
    }
};

class InnerPorts : public Generator<InnerPorts> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<int> gain{"gain", 3};
    Output<Buffer<int32_t, 2>> output{"output"};
    Output<Buffer<float, 2>> biases{"biases"};

    void generate() {
        Var x("x"), y("y");
        Func ramp("ramp"), steps("steps");
        ramp(x, y) = x - y;
        steps(x, y) = x / 3;

        LoopLevel per_row;
        std::unique_ptr<Blend> first = Blend::create(context());
        first->edge.set(Edge::Repeat);
        first->wide.set(Int(32));
        first->with_bias.set(true);
        first->level.set(per_row);
        first->apply(input, std::vector<Func>{ramp, steps}, std::vector<Expr>{gain, gain + 1}, cast<int8_t>(5), 0.25f);

        auto second = create<Blend>();
        second->set_generatorparam_value("shift", "3");
        second->set_generatorparam_values({{"edge", "zero"}, {"wide", "uint16"}});
        second->apply(input, std::vector<Func>{first->parts.at(1)}, std::vector<int>{-2}, 40);

        auto twice = apply<Twice>(Func(second->mixed));
        output(x, y) = first->mixed(x, y) + 1000 * cast<int>(twice->result(x, y)) + first->count() + first->both(x, y)[0];
        biases(x, y) = first->both(x, y)[1];

        per_row.set({output, y});
        second->mixed.compute_root();
        input.set_estimates({{0, 11}, {0, 7}});
        output.set_estimates({{0, 11}, {0, 7}});
        biases.set_estimates({{0, 5}, {0, 3}});
    }
};

HALIDE_REGISTER_GENERATOR(InnerPorts, inner_ports)
