// args: radius=2 frames.size=3 frames.type=uint16 percentiles=25,50,75 --extents estimate
// Spatio-temporal outlier rejection, built on sorting networks.
#include "Halide.h"

#include <algorithm>
#include <bitset>
#include <iterator>
#include <numeric>

using namespace Halide;

namespace {

constexpr size_t max_wires = 128;

struct comparator {
    int lo, hi;
    bool need_lo = true, need_hi = true;
};

class network {
public:
    // Merge exchange, for any number of wires.
    static network sorter(int n) {
        network net(n);
        for (int p = 1; p < n; p *= 2)
            for (int k = p; k >= 1; k /= 2)
                for (int j = k % p; j + k < n; j += 2 * k)
                    for (int i = 0; i < std::min(k, n - j - k); i++)
                        if ((i + j) / (2 * p) == (i + j + k) / (2 * p))
                            net.steps.push_back({i + j, i + j + k});
        return net;
    }

    // Drops whatever the wanted outputs do not depend on.
    network pruned(const std::vector<int> &wanted) const {
        std::bitset<max_wires> live;
        for (int w : wanted) live.set(w);

        network net = *this;
        for (auto it = net.steps.rbegin(); it != net.steps.rend(); ++it) {
            it->need_lo = live[it->lo];
            it->need_hi = live.test(it->hi);
            if (it->need_lo || it->need_hi) live.set(it->lo).set(it->hi);
        }
        net.steps.erase(std::remove_if(net.steps.begin(), net.steps.end(),
                                       [](const comparator &c) { return !c.need_lo && !c.need_hi; }),
                        net.steps.end());
        return net;
    }

    // Runs on ints as well as on Exprs.
    template<class T>
    std::vector<T> operator()(std::vector<T> v) const {
        using std::max;
        using std::min;
        for (const auto &[lo, hi, need_lo, need_hi] : steps) {
            const T a = v[lo], b = v[hi];
            if (need_lo) v[lo] = min(a, b);
            if (need_hi) v[hi] = max(a, b);
        }
        return v;
    }

    bool self_test() const {
        std::vector<int> v(wires);
        std::iota(v.rbegin(), v.rend(), 0);
        for (int round = 0; round < 4; round++) {
            const auto out = (*this)(v);
            if (!std::is_sorted(out.cbegin(), out.cend())) return false;
            std::rotate(v.begin(), v.begin() + wires / 3, v.end());
            std::next_permutation(v.begin(), v.end());
        }
        return true;
    }

private:
    explicit network(int n) : wires(n) {}
    int wires;
    std::vector<comparator> steps;
};

std::vector<int> parse_list(const std::string &s) {
    std::vector<int> out;
    for (const char *p = s.c_str(); *p;) {
        char *end;
        out.push_back(int(std::strtol(p, &end, 10)));
        p = *end ? end + 1 : end;
    }
    std::sort(out.begin(), out.end());
    out.erase(std::unique(out.begin(), out.end()), out.end());
    return out;
}

class rank_filter : public Generator<rank_filter> {
public:
    GeneratorParam<int> radius{"radius", 1, 1, 4};
    GeneratorParam<std::string> percentiles{"percentiles", "10,50,90"};

    Input<Func[]> frames{"frames", 2};
    Input<int> width{"width"}, height{"height"};
    Input<uint8_t> fence{"fence", 4};  // in eighths of the spread

    Output<Func> quantiles{"quantiles", 2};
    Output<Buffer<void, 2>> cleaned{"cleaned"};
    Output<Buffer<uint32_t, 1>> outliers_per_row{"outliers_per_row"};

    void generate() {
        const Type t = frames[0].type();
        const int side = 2 * radius + 1, n = side * side;

        // Median over time.
        std::vector<Expr> samples;
        std::transform(frames.begin(), frames.end(), std::back_inserter(samples),
                       [&](const Func &f) -> Expr { return BoundaryConditions::mirror_image(f, {{0, width}, {0, height}})(x, y); });
        still(x, y) = network::sorter(int(frames.size()))(samples)[frames.size() / 2];

        // Sorted columns are shared between neighbouring windows.
        std::vector<Expr> column(side);
        std::generate(column.begin(), column.end(), [this, dy = -radius.value()]() mutable -> Expr { return still(x, y + dy++); });
        columns(x, y) = Tuple(network::sorter(side)(column));

        std::vector<Expr> window;
        window.reserve(n);
        for (int dx = -radius.value(); dx <= radius; dx++) {
            const Tuple c = columns(x + dx, y);
            window.insert(window.end(), c.as_vector().begin(), c.as_vector().end());
        }

        std::vector<int> ranks = parse_list(percentiles);
        for (int &r : ranks) r = int(std::lround(r / 100.0 * (n - 1)));

        const network full = network::sorter(n);
        if (!full.self_test()) {
            std::cerr << "the network on " << n << " wires does not sort\n";
            std::abort();
        }
        const auto sorted = full.pruned(ranks)(window);

        std::vector<Expr> picked;
        for (int r : ranks) picked.push_back(sorted.at(r));
        ranked(x, y) = Tuple(picked);

        const Expr low = ranked(x, y)[0], high = ranked(x, y)[int(ranks.size()) - 1];
        const Expr median = ranked(x, y)[int(ranks.size() / 2)];
        quantiles(x, y) = median;

        const Expr margin = saturating_cast(t, cast(t.widen(), high - low) * fence / 8);
        is_outlier(x, y) = still(x, y) < saturating_sub(low, margin) || still(x, y) > saturating_add(high, margin);
        cleaned(x, y) = select(is_outlier(x, y), median, still(x, y));

        rx = RDom(0, width);
        outliers_per_row(y) = cast<uint32_t>(0);
        outliers_per_row(y) += cast<uint32_t>(is_outlier(rx, y));
    }

    void schedule() {
        constexpr int w = 70, h = 40;
        frames.set_estimates({{0, w}, {0, h}});
        width.set_estimate(w);
        height.set_estimate(h);
        quantiles.set_estimates({{0, w}, {0, h}});
        cleaned.set_estimates({{0, w}, {0, h}});
        outliers_per_row.set_estimates({{0, h}});

        const int vec = natural_vector_size(frames[0].type());
        Var yo("yo");
        still.compute_root().vectorize(x, vec);
        ranked.compute_root().split(y, yo, y, 8).parallel(yo).vectorize(x, vec);
        columns.compute_at(ranked, y).vectorize(x, vec);
        quantiles.vectorize(x, vec);
        cleaned.vectorize(x, vec).parallel(y, 8);
        outliers_per_row.update().atomic().vectorize(rx, 8);
    }

private:
    Var x{"x"}, y{"y"};
    RDom rx;
    Func still{"still"}, columns{"columns"}, ranked{"ranked"}, is_outlier{"is_outlier"};
};

}  // namespace

HALIDE_REGISTER_GENERATOR(rank_filter, rank_filter)
