// args: blocks=2 classes=10 --extents 10,2
#include "Halide.h"

#include <memory>
#include <unordered_map>

namespace {

using namespace Halide;

struct Shape {
    int c, w, h;
};

struct Tensor {
    Func f;  // (channel, x, y, image)
    Shape shape;
};

enum class Op { Conv, Depthwise, Norm, Relu, MaxPool, Save, AddSaved, GlobalMean, Dense };

struct Layer {
    Op op;
    std::string name;
    int channels = 0;
    int size = 1;
    int stride = 1;

    int pad() const { return size / 2; }
};

class TinyResNet : public Generator<TinyResNet> {
public:
    GeneratorParam<int> blocks{"blocks", 3};
    GeneratorParam<int> base_width{"base_width", 8};
    GeneratorParam<int> classes{"classes", 100};
    GeneratorParam<int> resolution{"resolution", 24};
    GeneratorParam<bool> emit_logits{"emit_logits", true};

    Input<Buffer<uint8_t, 4>> images{"images"};
    Output<Buffer<float, 2>> probabilities{"probabilities"};

    void configure() {
        describe();

        for (const Layer &l : layers) {
            switch (l.op) {
            case Op::Conv:
                declare(l.name + "_w", 4);
                break;
            case Op::Depthwise:
                declare(l.name + "_w", 3);
                break;
            case Op::Norm:
                for (const char *part : {"_mean", "_var", "_gamma", "_beta"}) {
                    declare(l.name + part, 1);
                }
                break;
            case Op::Dense:
                declare(l.name + "_w", 2);
                declare(l.name + "_b", 1);
                break;
            default:
                break;
            }
        }
        if (emit_logits) {
            logits = add_output<Buffer<float, 2>>("logits");
        }
    }

    void generate() {
        static const float channel_mean[] = {0.49f, 0.48f, 0.45f};

        Tensor t{Func("normalized"), {3, resolution, resolution}};
        t.f(c, x, y, n) = (images(c, x, y, n) / 255.0f - mux(c, {channel_mean[0], channel_mean[1], channel_mean[2]})) * 4;

        std::vector<Tensor> saved;
        for (const Layer &l : layers) {
            switch (l.op) {
            case Op::Conv: t = conv(t, l); break;
            case Op::Depthwise: t = depthwise(t, l); break;
            case Op::Norm: t = norm(t, l); break;
            case Op::MaxPool: t = max_pool(t, l); break;
            case Op::GlobalMean: t = global_mean(t, l); break;
            case Op::Dense: t = dense(t, l); break;
            case Op::Relu:
                t = pointwise(t, l, [](Expr v) { return clamp(v, 0.0f, 6.0f); });
                materialize(t);
                break;
            case Op::Save:
                saved.push_back(t);
                break;
            case Op::AddSaved: {
                const Tensor skip = saved.back();
                saved.pop_back();
                assert(skip.shape.c == t.shape.c && skip.shape.w == t.shape.w);
                t = pointwise(t, l, [&](Expr v) { return v + skip.f(c, x, y, n); });
                break;
            }
            }
        }

        RDom k(0, classes);
        Func peak("peak"), e("e"), total("total");
        peak(n) = maximum(t.f(k, 0, 0, n));
        e(c, n) = exp(t.f(c, 0, 0, n) - peak(n));
        total(n) += e(k, n);
        probabilities(c, n) = e(c, n) / total(n);
        if (logits) {
            (*logits)(c, n) = t.f(c, 0, 0, n);
        }

        for (Func f : {peak, e, total}) {
            f.compute_at(probabilities, n);
        }
        probabilities.bound(c, 0, classes);
    }

private:
    Var c{"c"}, x{"x"}, y{"y"}, n{"n"}, co{"co"}, xo{"xo"};
    std::vector<Layer> layers;
    std::unordered_map<std::string, Input<Buffer<float>> *> params;
    Output<Buffer<float, 2>> *logits = nullptr;

    // Reductions that wait for the next stored tensor to be computed in.
    std::vector<std::function<void(Func)>> pending;

    void describe() {
        int width = base_width;
        layers = {{Op::Conv, "stem", width, 3, 1}, {Op::Norm, "stem_bn"}, {Op::Relu, "stem_relu"}, {Op::MaxPool, "stem_pool", 0, 3, 2}};
        for (int i = 0; i < blocks; i++) {
            const std::string p = "block" + std::string(1, char('a' + i)) + "_";
            if (i % 2 == 1) {
                width *= 2;
                layers.push_back({Op::Conv, p + "down", width, 3, 2});
                layers.push_back({Op::Relu, p + "down_relu"});
            }
            layers.insert(layers.end(), {{Op::Save},
                                         {Op::Depthwise, p + "dw", 0, 3},
                                         {Op::Relu, p + "dw_relu"},
                                         {Op::Conv, p + "pw", width},
                                         {Op::Norm, p + "bn"},
                                         {Op::AddSaved, p + "sum"},
                                         {Op::Relu, p + "relu"}});
        }
        layers.push_back({Op::GlobalMean, "gap"});
        layers.push_back({Op::Dense, "fc", classes});
    }

    void declare(const std::string &name, int dims) {
        params[name] = add_input<Buffer<float>>(name, dims);
    }

    Input<Buffer<float>> &param(const Layer &l, const char *part) {
        return *params.at(l.name + "_" + part);
    }

    int lanes_for(const Shape &s) const {
        int v = natural_vector_size<float>();
        while (s.c % v != 0) v >>= 1;
        return v;
    }

    static Func padded(const Tensor &t, Expr value) {
        Region bounds(4);
        bounds[1] = {0, t.shape.w};
        bounds[2] = {0, t.shape.h};
        return BoundaryConditions::constant_exterior(t.f, value, bounds);
    }

    static Shape windowed(const Shape &in, const Layer &l) {
        auto extent = [&l](int e) { return (e + 2 * l.pad() - l.size) / l.stride + 1; };
        return {l.channels ? l.channels : in.c, extent(in.w), extent(in.h)};
    }

    void materialize(Tensor &t) {
        t.f.compute_root().bound(c, 0, t.shape.c).tile(c, x, co, xo, c, x, lanes_for(t.shape), 3).vectorize(c).unroll(x).parallel(y);
        for (auto &place : pending) place(t.f);
        pending.clear();
    }

    // Weights are stored in [0, 1), as exported.
    static Expr signed_weight(Expr stored, int fan_in) {
        return (stored - 0.5f) * std::sqrt(24.0f / fan_in);
    }

    Tensor conv(const Tensor &in, const Layer &l) {
        Tensor out{Func(l.name), windowed(in.shape, l)};
        Func src = l.pad() ? padded(in, 0.0f) : in.f;
        RDom r(0, in.shape.c, 0, l.size, 0, l.size);
        out.f(c, x, y, n) += signed_weight(param(l, "w")(c, r.y, r.z, r.x), in.shape.c * l.size * l.size) *
                             src(r.x, l.stride * x + r.y - l.pad(), l.stride * y + r.z - l.pad(), n);
        pending.emplace_back([this, f = out.f, r](Func consumer) mutable {
            f.compute_at(consumer, co).vectorize(c).unroll(x);
            f.update().reorder(c, x, r.x, r.y, r.z).vectorize(c).unroll(x);
        });
        return out;
    }

    Tensor depthwise(const Tensor &in, const Layer &l) {
        Tensor out{Func(l.name), windowed(in.shape, l)};
        RDom r(0, l.size, 0, l.size);
        out.f(c, x, y, n) = sum(signed_weight(param(l, "w")(c, r.x, r.y), l.size * l.size) *
                                padded(in, 0.0f)(c, l.stride * x + r.x - l.pad(), l.stride * y + r.y - l.pad(), n));
        return out;
    }

    template<typename F>
    Tensor pointwise(const Tensor &in, const Layer &l, F &&fn) {
        Tensor out{Func(l.name), in.shape};
        out.f(c, x, y, n) = fn(in.f(c, x, y, n));
        return out;
    }

    Tensor norm(const Tensor &in, const Layer &l) {
        Func scale(l.name + "_scale");
        scale(c) = param(l, "gamma")(c) / sqrt(param(l, "var")(c) + 0.1f);
        scale.compute_root();
        return pointwise(in, l, [&](Expr v) { return (v - param(l, "mean")(c)) * scale(c) + param(l, "beta")(c); });
    }

    Tensor max_pool(const Tensor &in, const Layer &l) {
        Tensor out{Func(l.name), windowed(in.shape, l)};
        RDom r(-l.pad(), l.size, -l.pad(), l.size);
        out.f(c, x, y, n) = maximum(padded(in, Float(32).min())(c, l.stride * x + r.x, l.stride * y + r.y, n));
        materialize(out);
        return out;
    }

    Tensor global_mean(const Tensor &in, const Layer &l) {
        Tensor out{Func(l.name), {in.shape.c, 1, 1}};
        RDom r(0, in.shape.w, 0, in.shape.h);
        out.f(c, x, y, n) = sum(in.f(c, r.x, r.y, n)) / (in.shape.w * in.shape.h);
        out.f.compute_root().vectorize(c, lanes_for(out.shape));
        return out;
    }

    Tensor dense(const Tensor &in, const Layer &l) {
        Tensor out{Func(l.name), {l.channels, 1, 1}};
        RDom r(0, in.shape.c);
        out.f(c, x, y, n) = param(l, "b")(c);
        out.f(c, x, y, n) += signed_weight(param(l, "w")(c, r), 4 * in.shape.c) * in.f(r, x, y, n);
        out.f.compute_root().update().reorder(c, r).vectorize(c, lanes_for(out.shape));
        return out;
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(TinyResNet, tiny_resnet)
