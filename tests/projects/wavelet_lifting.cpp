// args: --generator denoise_cdf97 depth=3 --extents 64,48 threshold=0.06
// Wavelet shrinkage. The wavelet and the shrinkage rule are policies.
#include "Halide.h"

#include <ratio>
#include <tuple>
#include <type_traits>
#include <utility>

namespace wavelets {

using namespace Halide;

enum class Phase : int { Even = 0, Odd = 1 };

constexpr Phase other(Phase p) noexcept {
    return p == Phase::Even ? Phase::Odd : Phase::Even;
}

// target += Weight * (the two neighbours of the other phase)
template<Phase Target, typename Weight>
struct Lift {
    static constexpr Phase target = Target;

    template<typename T>
    static Expr amount(Expr neighbours) {
        if constexpr (std::is_integral_v<T>) {
            return (neighbours * int(Weight::num) + int(Weight::den / 2)) / int(Weight::den);
        } else {
            return neighbours * Expr(static_cast<T>(Weight::num) / Weight::den);
        }
    }
};

template<std::intmax_t N>
using Nano = std::ratio<N, 1'000'000'000>;

struct Cdf53 {
    using sample_type = int16_t;
    using steps = std::tuple<Lift<Phase::Odd, std::ratio<-1, 2>>, Lift<Phase::Even, std::ratio<1, 4>>>;
};

struct Cdf97 {
    using sample_type = float;
    using steps = std::tuple<Lift<Phase::Odd, Nano<-1'586'134'342>>,
                             Lift<Phase::Even, Nano<-52'980'118>>,
                             Lift<Phase::Odd, Nano<882'911'076>>,
                             Lift<Phase::Even, Nano<443'506'852>>>;
    static constexpr float gain = 1.149604398f;
};

template<typename W, typename = void>
struct has_gain : std::false_type {};
template<typename W>
struct has_gain<W, std::void_t<decltype(W::gain)>> : std::true_type {};

struct SoftThreshold {
    Expr operator()(Expr v, Expr t) const { return v - clamp(v, -t, t); }
};

struct Garrote {
    Expr operator()(Expr v, Expr t) const { return v * max(0, 1 - t * t / max(v * v, 1e-12f)); }
};

template<typename Wavelet>
class Transform {
    using T = typename Wavelet::sample_type;
    using Steps = typename Wavelet::steps;
    static constexpr size_t kSteps = std::tuple_size<Steps>::value;

public:
    using Bands = std::array<Func, 2>;

    Transform(Var x, Var y, std::vector<Func> &stages) : x_(x), y_(y), stages_(stages) {}

    template<int Axis>
    Bands analyse(Func f) {
        Bands b;
        for (int p : {0, 1}) {
            b[p](x_, y_) = f(at<Axis>(2 * var<Axis>() + p));
        }
        run<Axis, +1>(b, std::make_index_sequence<kSteps>{});
        return rescale(b, false);
    }

    template<int Axis>
    Func synthesise(Bands b) {
        b = rescale(b, true);
        run<Axis, -1>(b, std::make_index_sequence<kSteps>{});
        Var v = var<Axis>();
        Func f("merged");
        f(x_, y_) = select(v % 2 == 0, b[0](at<Axis>(v / 2)), b[1](at<Axis>(v / 2)));
        stages_.push_back(f);
        return f;
    }

private:
    template<int Axis>
    const Var &var() const { return Axis == 0 ? x_ : y_; }

    template<int Axis>
    std::vector<Expr> at(Expr e) const {
        std::vector<Expr> site{x_, y_};
        site[Axis] = std::move(e);
        return site;
    }

    template<int Axis, int Sign, size_t... I>
    void run(Bands &b, std::index_sequence<I...>) {
        (lift<Axis, Sign, std::tuple_element_t<(Sign > 0 ? I : kSteps - 1 - I), Steps>>(b), ...);
    }

    template<int Axis, int Sign, typename Step>
    void lift(Bands &b) {
        Func &target = b[static_cast<int>(Step::target)];
        const Func &source = b[static_cast<int>(other(Step::target))];
        constexpr int side = Step::target == Phase::Odd ? 1 : -1;

        Expr delta = Step::template amount<T>(source(x_, y_) + source(at<Axis>(var<Axis>() + side)));
        Func lifted(Sign > 0 ? "lift" : "unlift");
        lifted(x_, y_) = Sign > 0 ? target(x_, y_) + delta : target(x_, y_) - delta;
        if (Step::target == Phase::Odd) {
            stages_.push_back(lifted);
        }
        target = lifted;
    }

    template<typename W = Wavelet>
    std::enable_if_t<has_gain<W>::value, Bands> rescale(const Bands &b, bool inverse) {
        const float g = inverse ? 1 / W::gain : W::gain;
        Bands out;
        out[0](x_, y_) = b[0](x_, y_) * g;
        out[1](x_, y_) = b[1](x_, y_) / g;
        stages_.push_back(out[0]);
        return out;
    }

    template<typename W = Wavelet>
    std::enable_if_t<!has_gain<W>::value, Bands> rescale(const Bands &b, bool) {
        return b;
    }

    Var x_, y_;
    std::vector<Func> &stages_;
};

template<typename Wavelet, typename Shrink = SoftThreshold>
class Denoise : public Generator<Denoise<Wavelet, Shrink>>, private Shrink {
    using T = typename Wavelet::sample_type;

public:
    GeneratorParam<int> depth{"depth", 2, 1, 6};

    GeneratorInput<Buffer<T, 2>> noisy{"noisy"};
    GeneratorInput<T> threshold{"threshold"};
    GeneratorOutput<Buffer<T, 2>> clean{"clean"};

    void generate() {
        clean(x, y) = process(BoundaryConditions::mirror_interior(noisy), depth)(x, y);
    }

    void schedule() {
        const int vec = this->template natural_vector_size<T>();
        const Target t = this->get_target();
        Var xi, yi;
        std::for_each(stages.begin(), stages.end(), [&](Func &f) {
            if (t.has_gpu_feature()) {
                f.compute_root().gpu_tile(x, y, xi, yi, 32, 4);
            } else {
                f.compute_root().vectorize(x, vec / 2, TailStrategy::RoundUp);
            }
        });
        clean.vectorize(x, vec).parallel(y, 8);
    }

private:
    Func shrunk(Func band) {
        Func f("shrunk");
        f(x, y) = Shrink::operator()(band(x, y), threshold);
        return f;
    }

    Func process(Func image, int remaining) {
        if (remaining == 0) {
            return image;
        }
        Transform<Wavelet> dwt(x, y, stages);
        auto [low, high] = dwt.template analyse<0>(image);
        auto [ll, lh] = dwt.template analyse<1>(low);
        auto [hl, hh] = dwt.template analyse<1>(high);

        return dwt.template synthesise<0>({dwt.template synthesise<1>({process(ll, remaining - 1), shrunk(lh)}),
                                           dwt.template synthesise<1>({shrunk(hl), shrunk(hh)})});
    }

    Var x{"x"}, y{"y"};
    std::vector<Func> stages;
};

using Denoise53 = Denoise<Cdf53>;
using Denoise97 = Denoise<Cdf97, Garrote>;

}  // namespace wavelets

HALIDE_REGISTER_GENERATOR(wavelets::Denoise53, denoise_cdf53)
HALIDE_REGISTER_GENERATOR(wavelets::Denoise97, denoise_cdf97)
