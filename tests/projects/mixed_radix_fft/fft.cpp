#include "fft.h"

#include <cassert>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <sstream>

using namespace Halide;
using std::string;
using std::vector;

namespace dsp {

namespace {

const double kTwoPi = 8 * std::atan(1.0);

typedef vector<ComplexExpr> Lanes;
typedef std::map<int, ComplexFunc> TwiddleCache;

Lanes butterfly(const Lanes &a, int sign) {
    const int n = (int)a.size();
    switch (n) {
    case 2:
        return {a[0] + a[1], a[0] - a[1]};
    case 3: {
        ComplexExpr s = a[1] + a[2];
        ComplexExpr m = a[0] - s * 0.5f;
        ComplexExpr d = quarter_turn(a[1] - a[2], sign) * (std::sqrt(3.0f) / 2);
        return {a[0] + s, m + d, m - d};
    }
    case 4: {
        Lanes e = butterfly({a[0], a[2]}, sign), o = butterfly({a[1], a[3]}, sign);
        o[1] = quarter_turn(o[1], sign);
        return {e[0] + o[0], e[1] + o[1], e[0] - o[0], e[1] - o[1]};
    }
    default: {
        Lanes out(n, a.front());
        for (int k = 0; k < n; k++) {
            for (int j = 1; j < n; j++) {
                out[k] += k == 0 ? a[j] : a[j] * ComplexExpr(std::polar(1.0, sign * kTwoPi * (j * k % n) / n));
            }
        }
        return out;
    }
    }
}

ComplexFunc twiddles(int n, int sign, const string &prefix, TwiddleCache *cache) {
    auto it = cache->find(n);
    if (it == cache->end()) {
        ComplexFunc w(prefix + "w" + std::to_string(n));
        Var k("k");
        w(k) = cis<float>(k * float(sign * kTwoPi / n));
        w.compute_root();
        it = cache->emplace(n, w).first;
    }
    return it->second;
}

// Stockham passes along dimension 1; dimension 0 is carried along for vectorizing.
ComplexFunc fft_columns(ComplexFunc in, int n, int columns, int vec, const FftOptions &opt,
                        const string &prefix, LoopLevel at, TwiddleCache *cache) {
    const vector<int> radices = factorize(n);
    assert(std::accumulate(radices.begin(), radices.end(), 1, std::multiplies<int>()) == n);

    Var x("x"), y("y"), b("b"), j("j"), q("q");
    int done = 1;
    for (int radix : radices) {
        std::stringstream id;
        id << prefix << "s" << done << "_r" << radix;

        Lanes taps;
        for (int t = 0; t < radix; t++) {
            ComplexExpr v = in(x, j + t * (n / radix), b);
            if (done > 1 && t > 0) {
                v = v * twiddles(done * radix, opt.sign, opt.name, cache)(t * (j % done));
            }
            taps.push_back(v);
        }
        const Lanes bins = butterfly(taps, opt.sign);

        ComplexFunc pass(id.str());
        pass(x, q, j, b) = ComplexExpr(undef<float>(), undef<float>());
        for (int t = 0; t < radix; t++) {
            pass(x, t, j, b) = bins[t];
        }

        pass.compute_at(at).bound(q, 0, radix).bound(j, 0, n / radix);
        for (int u = 0; u < pass.num_update_definitions(); u++) {
            pass.update(u).vectorize(x, std::gcd(vec, columns));
        }

        ComplexFunc next(id.str() + "_sorted");
        next(x, y, b) = pass(x, (y / done) % radix, (y / (done * radix)) * done + y % done, b);
        in = next;
        done *= radix;
    }
    return in;
}

ComplexFunc transpose(ComplexFunc f) {
    vector<Var> args = f.args();
    std::swap(args[0], args[1]);
    ComplexFunc t(f.name() + "_t");
    t(args) = f(f.args());
    return t;
}

}  // namespace

vector<int> factorize(int n) {
    static const int preferred[] = {4, 2, 3, 5};
    vector<int> radices;
    for (int r : preferred) {
        for (; n % r == 0; n /= r) {
            radices.push_back(r);
        }
    }
    if (n != 1 || radices.empty()) {
        radices.push_back(n);
    }
    return radices;
}

ComplexFunc fft2d(ComplexFunc in, int width, int height, const Target &target, const FftOptions &options) {
    const int vec = options.vector_width ? options.vector_width : target.natural_vector_size<float>();
    TwiddleCache cache;
    LoopLevel per_batch;

    ComplexFunc cols = fft_columns(in, height, width, vec, options, options.name + "y_", per_batch, &cache);
    ComplexFunc flipped = transpose(cols);
    ComplexFunc rows = fft_columns(flipped, width, height, vec, options, options.name + "x_", per_batch, &cache);

    Var x("x"), y("y"), b("b");
    ComplexFunc out(options.name + "result");
    out(x, y, b) = rows(y, x, b) * options.gain;

    out.bound(x, 0, width).bound(y, 0, height).vectorize(x, std::min(vec, width));
    if (options.parallel) {
        out.parallel(b);
    }
    flipped.compute_at(per_batch);
    per_batch.set(LoopLevel(out, b));
    return out;
}

}  // namespace dsp
