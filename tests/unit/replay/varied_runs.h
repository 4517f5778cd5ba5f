#pragma once

#include "tests/support/played_sketch.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace lw {

struct VariedRun {
    std::string name;
    std::string text;
    std::vector<int64_t> size;
};

inline void PrintTo(const VariedRun& run, std::ostream* out) {
    *out << run.name;
}

/// Between them they have every kind of event, room and thread.
inline auto varied_runs() {
    const auto blur = [](const std::string& name, const std::string& schedule) {
        return VariedRun{name, played::blur + schedule, {11, 10}};
    };
    const std::string histogram = "ImageParam in(UInt(8), 1); Var x; RDom r(0, 40); Func bins, out; bins(x) = 0;"
                                  "bins(in(r) % 6) += 1; out(x) = bins(x) * 2;";
    const std::string pair = "Var x, y; Func f, g; f(x, y) = Tuple(x + y, cast<double>(x));"
                             "g(x, y) = f(x, y)[0] + f(x + 1, y)[1]; f.compute_at(g, x);";
    return testing::Values(
        blur("Inline", ""), blur("Root", played::at_root), blur("Rows", played::by_rows),
        blur("Points", "blur_x.compute_at(blur_y, x);"), blur("Sliding", played::sliding),
        blur("Parallel", played::in_parallel), blur("Gpu", played::on_gpu),
        blur("Async", "blur_x.store_root().compute_at(blur_y, y).async();"),
        blur("Shifted", "blur_y.tile(x, y, xo, yo, xi, yi, 4, 4).vectorize(xi); blur_x.compute_at(blur_y, xo);"),
        blur("Guarded", "blur_y.split(x, xo, xi, 4, TailStrategy::GuardWithIf); blur_x.compute_root();"),
        blur("RoundedUp", "blur_x.compute_root().split(x, xo, xi, 4, TailStrategy::RoundUp);"),
        VariedRun{"Histogram", histogram, {6}}, VariedRun{"Tuple", pair, {5, 4}});
}

class VariedRunTest : public testing::TestWithParam<VariedRun> {
protected:
    std::shared_ptr<const Playback> playback = played::sketch(GetParam().text, GetParam().size);
    const Replay& replay = *playback->replay;
    const Trace& trace = replay.trace();
};

} // namespace lw
