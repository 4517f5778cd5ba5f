// args: --generator sgemm transpose_A=true --extents 45,38 alpha=0.75 beta=-1.5
#include "Halide.h"
#include <type_traits>
#include <vector>

using namespace Halide;

namespace {

// Level 1: result = alpha * x + y, and its degenerate forms scal and copy.
template<class T>
class AxpyGenerator : public Generator<AxpyGenerator<T>> {
public:
    typedef Generator<AxpyGenerator<T>> Base;
    using Base::get_target;
    using Base::natural_vector_size;
    template<typename T2>
    using Input = typename Base::template Input<T2>;
    template<typename T2>
    using Output = typename Base::template Output<T2>;

    GeneratorParam<bool> scale_x_ = {"scale_x", true};
    GeneratorParam<bool> add_y_ = {"add_y", true};

    Input<T> alpha_{"alpha", 1};
    Input<Buffer<T, 1>> x_{"x"};
    Input<Buffer<T, 1>> y_{"y"};
    Output<Buffer<T, 1>> result_{"result"};

    template<class Index>
    Expr element(Index i) {
        Expr e = x_(i);
        if (scale_x_) e *= alpha_;
        if (add_y_) e += y_(i);
        return e;
    }

    void generate() {
        const int lanes = natural_vector_size(type_of<T>());
        Expr n = x_.width();
        Expr whole = (n / lanes) * lanes;

        Var i("i");
        RDom body(0, whole, "body"), tail(whole, n - whole, "tail");
        result_(i) = undef(type_of<T>());
        result_(body) = element(body);
        result_(tail) = element(tail);

        result_.update(0).vectorize(body, lanes);
        result_.update(1).unscheduled();
        result_.bound(i, 0, n);
        x_.dim(0).set_min(0);
        y_.dim(0).set_bounds(0, n);
    }
};

struct DotTerm {
    static Expr term(Expr x, Expr y) { return x * y; }
    static Expr finish(Expr s) { return s; }
};

struct DistanceTerm {
    static Expr term(Expr x, Expr y) { return pow(x - y, 2); }
    static Expr finish(Expr s) { return sqrt(s); }
};

// Level 1: reductions of two vectors to a scalar.
template<class T, class Op>
class ReduceGenerator : public Generator<ReduceGenerator<T, Op>> {
public:
    GeneratorInput<Buffer<T, 1>> x_{"x"};
    GeneratorInput<Buffer<T, 1>> y_{"y"};
    GeneratorOutput<T> result_{"result"};

    void generate() {
        const int lanes = this->template natural_vector_size<T>();
        RDom k(0, x_.dim(0).extent());
        Func total("total");
        total() += Op::term(x_(k), y_(k));
        result_() = Op::finish(total());

        RVar ko, ki;
        Var lane;
        total.compute_root();
        Func partial = total.update().split(k, ko, ki, lanes * 2).rfactor(ki, lane);
        partial.compute_root().vectorize(lane).update().vectorize(lane);
    }
};

// What levels 2 and 3 have in common.
template<class Derived, class T>
class MatrixGenerator : public Generator<Derived> {
    static_assert(std::is_floating_point<T>::value, "BLAS routines are for float and double");

protected:
    int lanes() const {
        return std::max(4, this->natural_vector_size(type_of<T>()));
    }

    template<typename... Buffers>
    static void zero_based(Buffers &...buffers) {
        auto pin = [](auto &b) {
            for (int d = 0; d < b.dimensions(); ++d) {
                b.dim(d).set_min(0);
            }
        };
        (pin(buffers), ...);
    }

    // op(M), with zeros all around it.
    static Func operand(const GeneratorInput<Buffer<T, 2>> &m, bool transposed, const std::string &name) {
        Var r("r"), c("c");
        Func padded = BoundaryConditions::constant_exterior(m, cast<T>(0));
        Func f(name);
        f(r, c) = transposed ? padded(c, r) : padded(r, c);
        return f;
    }
};

// Level 2: output = alpha * op(A) * x + beta * y
template<class T>
class GemvGenerator : public MatrixGenerator<GemvGenerator<T>, T> {
public:
    GeneratorParam<bool> transpose_{"transpose", false};
    GeneratorParam<int> block_{"block_size", 256};

    GeneratorInput<T> alpha_{"alpha", 1};
    GeneratorInput<Buffer<T, 2>> A_{"A"};
    GeneratorInput<Buffer<T, 1>> x_{"x"};
    GeneratorInput<T> beta_{"beta", 1};
    GeneratorInput<Buffer<T, 1>> y_{"y"};
    GeneratorOutput<Buffer<T, 1>> output_{"output"};

    void generate() {
        const int v = this->lanes();
        Var i("i"), io("io"), lane("lane");
        RDom k(0, x_.width(), "k");

        Func Ax("Ax");
        Ax(i) += (transpose_ ? A_(k, i) : A_(i, k)) * x_(k);
        output_(i) = alpha_ * Ax(i) + beta_ * y_(i);

        output_.split(i, io, i, v, TailStrategy::GuardWithIf).vectorize(i);
        output_.specialize(output_.width() >= block_).parallel(io, block_ / v);
        Ax.compute_at(output_, io);
        if (transpose_) {
            RVar ko("ko"), ki("ki");
            Ax.update().split(k, ko, ki, v).rfactor(ki, lane).compute_at(Ax, i).vectorize(lane).update().vectorize(lane);
        } else {
            Ax.update().reorder(i, k).vectorize(i, v, TailStrategy::GuardWithIf).unroll(k, 4);
        }
        this->zero_based(A_, x_, y_, output_);
    }
};

// Level 3: result = alpha * op(A) * op(B) + beta * C, all column-major.
template<class T>
class GemmGenerator : public MatrixGenerator<GemmGenerator<T>, T> {
public:
    typedef MatrixGenerator<GemmGenerator<T>, T> Base;
    using Base::get_target;
    using Base::lanes;
    template<typename T2>
    using Input = typename Base::template Input<T2>;
    template<typename T2>
    using Output = typename Base::template Output<T2>;

    GeneratorParam<bool> transpose_A_ = {"transpose_A", false};
    GeneratorParam<bool> transpose_B_ = {"transpose_B", false};

    Input<T> alpha_{"alpha", 1};
    Input<Buffer<T, 2>> A_{"A"};
    Input<Buffer<T, 2>> B_{"B"};
    Input<T> beta_{"beta", 1};
    Input<Buffer<T, 2>> C_{"C"};
    Output<Buffer<T, 2>> result_{"result"};

    void generate() {
        const Expr rows = C_.width(), cols = C_.height();
        const Expr depth = A_.dim(transpose_A_ ? 0 : 1).extent();

        const int mr = lanes() * (std::is_same<T, float>::value ? 1 : 2);
        constexpr int nr = sizeof(T) == 4 ? 4 : 2;

        Var i("i"), j("j"), k("k"), ii("ii"), ji("ji"), io("io"), jo("jo"), t("t");
        Var ti[2], tj[2];

        Func A = Base::operand(A_, transpose_A_, "opA");
        Func B = Base::operand(B_, transpose_B_, "opB");

        // Panels of A are packed so that the kernel reads them in order.
        Func panel("panel"), packed("packed");
        panel(ii, k, io) = A(io * mr + ii, k);
        packed(i, k) = panel(i % mr, k, i / mr);

        RDom r(0, depth, "r");
        Func AB("AB");
        AB(i, j) += packed(i, r) * B(r, j);
        result_(i, j) = alpha_ * AB(i, j) + beta_ * C_(i, j);

        if (get_target().has_gpu_feature()) {
            result_.gpu_tile(i, j, io, jo, ii, ji, 16, 16, TailStrategy::GuardWithIf);
            AB.compute_at(result_, ii);
        } else {
            result_.tile(i, j, ti[0], tj[0], i, j, 2 * mr, 4 * nr, TailStrategy::GuardWithIf)
                .tile(i, j, ii, ji, mr, nr)
                .vectorize(ii)
                .unroll(ji);

            // Only large products are worth the thread pool.
            result_.specialize(rows >= 256 && cols >= 256)
                .tile(ti[0], tj[0], ti[1], tj[1], ti[0], tj[0], 2, 4)
                .fuse(ti[1], tj[1], t)
                .parallel(t);
            result_.specialize(rows >= 32 && cols >= 32).parallel(tj[0]);

            panel.compute_root().bound(ii, 0, mr).vectorize(ii);
            panel.specialize(rows >= 256).parallel(io, 4);
            B.compute_at(result_, j);

            AB.compute_at(result_, i)
                .bound_extent(j, nr).unroll(j)
                .bound_extent(i, mr).vectorize(i)
                .update()
                .reorder(i, j, r).unroll(j).unroll(r, 2).vectorize(i);
        }

        Base::zero_based(A_, B_, C_);
        B_.dim(transpose_B_ ? 1 : 0).set_extent(depth);
        result_.dim(0).set_bounds(0, rows).dim(1).set_bounds(0, cols);
    }
};

using SDot = ReduceGenerator<float, DotTerm>;
using DDot = ReduceGenerator<double, DotTerm>;
using SDist = ReduceGenerator<float, DistanceTerm>;

}  // namespace

#define REGISTER_BOTH_PRECISIONS(Class, name)        \
    HALIDE_REGISTER_GENERATOR(Class<float>, s##name) \
    HALIDE_REGISTER_GENERATOR(Class<double>, d##name)

REGISTER_BOTH_PRECISIONS(AxpyGenerator, axpy)
REGISTER_BOTH_PRECISIONS(GemvGenerator, gemv)
HALIDE_REGISTER_GENERATOR(GemmGenerator<float>, sgemm)
HALIDE_REGISTER_GENERATOR(GemmGenerator<double>, dgemm)
HALIDE_REGISTER_GENERATOR(SDot, sdot)
HALIDE_REGISTER_GENERATOR(DDot, ddot)
HALIDE_REGISTER_GENERATOR(SDist, sdist)
HALIDE_REGISTER_GENERATOR_ALIAS(sscal, saxpy, {{"add_y", "false"}})
HALIDE_REGISTER_GENERATOR_ALIAS(scopy, saxpy, {{"add_y", "false"}, {"scale_x", "false"}})
