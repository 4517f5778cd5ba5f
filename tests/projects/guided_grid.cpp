// args: cell=8 bins=8 --extents estimate
// Transfers an edit from a thumbnail to the full image. An affine colour model is
// fitted in every cell of a bilateral grid, and the grid is sliced at full size.
#include "Halide.h"

#include <array>
#include <cassert>

using namespace Halide;

namespace {

// A matrix of Exprs with its size in the type.
template<int Rows, int Cols>
class SymMatrix {
    std::array<Expr, Rows * Cols> e_;

public:
    static constexpr int rows = Rows, cols = Cols, size = Rows * Cols;

    Expr &operator()(int r, int c = 0) {
        assert(r < Rows && c < Cols);
        return e_[r * Cols + c];
    }
    const Expr &operator()(int r, int c = 0) const {
        return const_cast<SymMatrix &>(*this)(r, c);
    }
    auto begin() const { return e_.begin(); }
    auto end() const { return e_.end(); }

    template<typename Fn>
    static SymMatrix from(Fn &&fn) {
        SymMatrix m;
        for (int k = 0; k < size; k++) {
            const std::div_t at = std::div(k, Cols);
            m.e_[k] = fn(at.quot, at.rem);
        }
        return m;
    }

    SymMatrix<Cols, Rows> t() const {
        return SymMatrix<Cols, Rows>::from([this](int r, int c) { return (*this)(c, r); });
    }

    // m << a, b, c;
    struct Filler {
        Expr *next;
        Filler operator,(const Expr &v) {
            *next = v;
            return {next + 1};
        }
    };
    Filler operator<<(const Expr &v) {
        return Filler{e_.data()}, v;
    }
};

template<int M, int K, int N>
SymMatrix<M, N> operator*(const SymMatrix<M, K> &a, const SymMatrix<K, N> &b) {
    return SymMatrix<M, N>::from([&](int r, int c) {
        Expr total = a(r, 0) * b(0, c);
        for (int k = 1; k < K; k++) total += a(r, k) * b(k, c);
        return total;
    });
}

// Elimination without pivoting: A is positive definite. Each round is a Func,
// which keeps the expressions small.
template<int N, int M>
SymMatrix<N, M> solve(SymMatrix<N, N> A, SymMatrix<N, M> B, const std::vector<Var> &site, std::vector<Func> *rounds) {
    for (int p = 0; p < N; p++) {
        std::vector<Expr *> changed;
        const Expr inverse = 1.0f / A(p, p);
        auto eliminate = [&](auto &X, int first) {
            for (int c = first; c < std::decay_t<decltype(X)>::cols; c++) {
                X(p, c) *= inverse;
                for (int r = 0; r < N; r++) {
                    if (r != p) X(r, c) -= A(r, p) * X(p, c);
                    changed.push_back(&X(r, c));
                }
            }
        };
        eliminate(A, p + 1);
        eliminate(B, 0);

        std::vector<Expr> values;
        for (Expr *e : changed) values.push_back(*e);
        Func round("round_" + std::to_string(p));
        round(site) = Tuple(values);
        for (size_t k = 0; k < changed.size(); k++) *changed[k] = round(site)[k];
        rounds->push_back(round);
    }
    return B;
}

class GuidedGrid : public Generator<GuidedGrid> {
public:
    GeneratorParam<int> cell{"cell", 16};
    GeneratorParam<int> bins{"bins", 8};

    Input<Buffer<uint8_t, 3>> thumb_before{"thumb_before"};
    Input<Buffer<uint8_t, 3>> thumb_after{"thumb_after"};
    Input<Buffer<uint8_t, 3>> photo{"photo"};
    Input<float> stiffness{"stiffness", 1.0f};
    Output<Buffer<float, 3>> edited{"edited"};

    void generate() {
        const int s = cell, levels = bins;
        Func before = BoundaryConditions::repeat_edge(thumb_before);
        Func after = BoundaryConditions::repeat_edge(thumb_after);

        auto luma = [](Func f, Expr px, Expr py) {
            return (cast<int>(f(px, py, 0)) + 2 * cast<int>(f(px, py, 1)) + f(px, py, 2)) / 4;
        };
        auto homogeneous = [](Func f, Expr px, Expr py) {
            SymMatrix<4, 1> v;
            v << f(px, py, 0) / 255.0f, f(px, py, 1) / 255.0f, f(px, py, 2) / 255.0f, 1.0f;
            return v;
        };

        // Splat the normal equations.
        r = RDom(0, s, 0, s);
        Expr tx = x * s + r.x - s / 2, ty = y * s + r.y - s / 2;
        const auto in = homogeneous(before, tx, ty);
        const auto out = SymMatrix<3, 1>::from([&](int k, int) { return after(tx, ty, k) / 255.0f; });

        std::vector<Expr> terms;
        int slot[4][4];
        for (int i = 0; i < 4; i++) {
            for (int j = 0; j <= i; j++) {
                slot[i][j] = slot[j][i] = terms.size();
                terms.emplace_back(in(i) * in(j));
            }
        }
        const int rhs_at = terms.size();
        for (const Expr &e : in * out.t()) terms.push_back(e);
        channels = terms.size();

        splat(x, y, z, c) = 0.0f;
        splat(x, y, (luma(before, tx, ty) * levels + 128) / 256, c) += mux(c, terms);

        // Blur along each of the three axes.
        Func grid = splat;
        for (int axis : {2, 1, 0}) {
            auto shifted = [&, axis](int by) {
                std::vector<Expr> at = {x, y, z, c};
                at[axis] += by;
                return grid(at);
            };
            blur[axis](x, y, z, c) = 0.25f * (shifted(-1) + shifted(1)) + 0.5f * shifted(0);
            grid = blur[axis];
        }

        // Fit, pulled towards leaving the colours alone.
        auto pull = [&](int i, int j) { return i == j ? Expr(stiffness) : Expr(0.0f); };
        const auto A = SymMatrix<4, 4>::from([&](int i, int j) { return grid(x, y, z, slot[i][j]) + pull(i, j); });
        const auto B = SymMatrix<4, 3>::from([&](int i, int j) { return grid(x, y, z, rhs_at + 3 * i + j) + pull(i, j); });
        const auto fitted = solve(A, B, {x, y, z}, &rounds).t();
        model(x, y, z, c) = mux(c, std::vector<Expr>(fitted.begin(), fitted.end()));

        // Slice.
        Expr span = s * max(1, photo.width() / thumb_before.width());
        Expr depth = luma(photo, x, y) * levels;
        Expr gx = x / span, gy = y / span, gz = depth / 256;
        Expr fx = cast<float>(x % span) / span, fy = cast<float>(y % span) / span, fz = (depth % 256) / 256.0f;

        columns(x, y, z, c) = lerp(model(x, gy, z, c), model(x, gy + 1, z, c), fy);
        sliced(x, y, c) = lerp(lerp(columns(gx, y, gz, c), columns(gx + 1, y, gz, c), fx),
                               lerp(columns(gx, y, gz + 1, c), columns(gx + 1, y, gz + 1, c), fx), fz);

        const auto local = SymMatrix<1, 4>::from([&](int, int j) { return sliced(x, y, 4 * c + j); });
        edited(x, y, c) = (local * homogeneous(photo, x, y))(0);
    }

    void schedule() {
        thumb_before.set_estimates({{0, 32}, {0, 24}, {0, 3}});
        thumb_after.set_estimates({{0, 32}, {0, 24}, {0, 3}});
        photo.set_estimates({{0, 64}, {0, 48}, {0, 3}});
        edited.set_estimates({{0, 64}, {0, 48}, {0, 3}});
        if (using_autoscheduler()) return;

        edited.bound(c, 0, 3).reorder(c, x, y).unroll(c);
        model.compute_root().bound(c, 0, 12).reorder(c, z, x, y).unroll(c);
        splat.bound(c, 0, channels);

        if (get_target().has_gpu_feature()) {
            Var xi, yi;
            splat.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
            splat.update().reorder(c, r.x, r.y, x, y).unroll(c).gpu_tile(x, y, xi, yi, 8, 8);
            model.gpu_tile(x, y, xi, yi, 8, 8);
            edited.gpu_tile(x, y, xi, yi, 16, 8);
        } else {
            splat.compute_at(blur[2], x).update().reorder(c, r.x, r.y).unroll(c);
            blur[2].compute_root().reorder(z, c, x, y).reorder_storage(z, c, x, y).vectorize(z, 4).parallel(y);
            blur[1].compute_at(model, y).reorder_storage(z, c, x, y).reorder(z, c, x, y).vectorize(z, 4);
            model.vectorize(z, 4).parallel(y);
            for (Func &f : rounds) f.compute_at(model, z).vectorize(z);
            columns.compute_at(edited, y);
            edited.vectorize(x, natural_vector_size<float>()).parallel(y, 8);
        }
    }

private:
    Var x{"x"}, y{"y"}, z{"z"}, c{"c"};
    RDom r;
    int channels = 0;
    Func splat{"splat"}, model{"model"}, columns{"columns"}, sliced{"sliced"};
    Func blur[3] = {Func("blur_x"), Func("blur_y"), Func("blur_z")};
    std::vector<Func> rounds;
};

}  // namespace

HALIDE_REGISTER_GENERATOR(GuidedGrid, guided_grid)
