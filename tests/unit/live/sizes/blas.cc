#include "Halide.h"

using namespace Halide;

// Sizes tied between buffers, and no estimates.

template<class T>
class Axpy : public Generator<Axpy<T>> {
public:
    typedef Generator<Axpy<T>> Base;
    template<typename U> using Input = typename Base::template Input<U>;
    template<typename U> using Output = typename Base::template Output<U>;
    Input<T> a{"a", 1};
    Input<Buffer<T, 1>> x{"x"}, y{"y"};
    Output<Buffer<T, 1>> result{"result"};

    void generate() {
        Expr whole = x.width() / 8 * 8;
        Var i("i");
        RDom body(0, whole), rest(whole, x.width() - whole);
        result(i) = undef<T>();
        result(body) = a * x(body) + y(body);
        result(rest) = a * x(rest) + y(rest);
        result.update(0).vectorize(body, 8);
        result.bound(i, 0, x.width());
        result.dim(0).set_bounds(0, x.width());
        x.dim(0).set_min(0);
        y.dim(0).set_bounds(0, x.width());
    }
};

class Dot : public Generator<Dot> {
public:
    Input<Buffer<float, 1>> x{"x"}, y{"y"};
    Output<Buffer<float, 0>> result{"result"};

    void generate() {
        Var i("i");
        Expr vectors = x.width() / 8;
        RDom k(0, vectors), lanes(0, 8), rest(vectors * 8, x.width() - vectors * 8);
        Func partial("partial");
        partial(i) += x(k * 8 + i) * y(k * 8 + i);
        result() = sum(partial(lanes));
        result() += sum(x(rest) * y(rest));
        partial.compute_root().vectorize(i).update().vectorize(i);
        x.dim(0).set_min(0);
        y.dim(0).set_bounds(0, x.width());
    }
};

class Gemv : public Generator<Gemv> {
public:
    GeneratorParam<bool> transpose{"transpose", false};
    Input<Buffer<float, 2>> A{"A"};
    Input<Buffer<float, 1>> x{"x"}, y{"y"};
    Output<Buffer<float, 1>> result{"result"};

    void generate() {
        Expr size = transpose ? A.height() : A.width();
        Expr depth = transpose ? A.width() : A.height();
        Var i("i");
        RDom k(0, depth);
        Func product("product");
        product(i) += (transpose ? A(k, i) : A(i, k)) * x(k);
        result(i) = product(i) + y(i);
        result.specialize(size >= 8).vectorize(i, 8);
        A.dim(0).set_min(0).dim(1).set_min(0);
        x.dim(0).set_bounds(0, depth);
        y.dim(0).set_bounds(0, size);
        result.dim(0).set_bounds(0, size);
    }
};

class Ger : public Generator<Ger> {
public:
    Input<Buffer<float, 1>> x{"x"}, y{"y"};
    Output<Buffer<float, 2>> result{"result"};

    void generate() {
        Var i("i"), j("j");
        result(i, j) = undef<float>();
        result(i, j) += x(i) * y(j);
        result.update().vectorize(i, 8, TailStrategy::GuardWithIf);
        x.dim(0).set_min(0);
        y.dim(0).set_min(0);
        result.dim(0).set_bounds(0, x.dim(0).extent()).dim(1).set_bounds(0, y.dim(0).extent());
    }
};

class Gemm : public Generator<Gemm> {
public:
    GeneratorParam<bool> transpose{"transpose", false};
    GeneratorParam<bool> scheduled{"scheduled", true};
    Input<Buffer<float, 2>> A{"A"}, B{"B"}, C{"C"};
    Output<Buffer<float, 2>> result{"result"};

    void generate() {
        Expr rows = transpose ? A.height() : A.width();
        Expr depth = transpose ? A.width() : A.height();
        Expr columns = B.height();
        Var i("i"), j("j"), ii("ii"), ji("ji");
        Func padded_a = BoundaryConditions::constant_exterior(A, 0.0f);
        Func padded_b = BoundaryConditions::constant_exterior(B, 0.0f);
        RDom k(0, depth);
        Func product("product");
        product(i, j) += (transpose ? padded_a(k, i) : padded_a(i, k)) * padded_b(k, j);
        result(i, j) = product(i, j) + C(i, j);
        if (scheduled) {
            result.tile(i, j, ii, ji, 16, 4, TailStrategy::GuardWithIf).vectorize(ii).unroll(ji).parallel(j);
            product.compute_at(result, i).bound_extent(i, 16).bound_extent(j, 4).vectorize(i).unroll(j);
            product.update().reorder(i, j, k).vectorize(i).unroll(j);
        }
        result.bound(i, 0, rows).bound(j, 0, columns);
        A.dim(0).set_min(0).dim(1).set_min(0);
        B.dim(0).set_bounds(0, depth).dim(1).set_min(0);
        C.dim(0).set_bounds(0, rows).dim(1).set_bounds(0, columns);
        result.dim(0).set_bounds(0, rows).dim(1).set_bounds(0, columns);
    }
};

HALIDE_REGISTER_GENERATOR(Axpy<float>, axpy)
HALIDE_REGISTER_GENERATOR(Dot, dot)
HALIDE_REGISTER_GENERATOR(Gemv, gemv)
HALIDE_REGISTER_GENERATOR(Ger, ger)
HALIDE_REGISTER_GENERATOR(Gemm, gemm)
