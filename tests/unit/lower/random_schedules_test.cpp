// Random pipelines under random schedules must give what their algorithm means, and touch nothing out of bounds.
// LOOPWRIGHT_SEEDS=FIRST:COUNT runs other seeds.

#include "tests/unit/lower/sketch.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace lw {
namespace {

class RandomSketch {
public:
    explicit RandomSketch(int seed) : random_(seed) {
        text_ = "Var v0, v1, v2, v3, v4, v5, v6, v7; Func e = BoundaryConditions::repeat_edge(in);\n";
        const int count = pick(2, 4);
        for (int i = 0; i < count; i++) {
            define(i);
        }
        for (int i = count - 1; i >= 0; i--) {
            schedule(i, count);
        }
    }

    const std::string& text() const { return text_; }
    int pick(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

private:
    using Loops = std::vector<std::string>;

    struct Definition {
        Loops pure_loops;
        Loops reduction_loops;
    };

    std::string offset(const char* var) { return fmt::format("{} + {}", var, pick(-2, 2)); }

    std::string coordinates(int style) {
        const std::string x = offset("x");
        const std::string y = offset("y");
        switch (style) {
        case 0:
            return fmt::format("({}) / 2, ({}) / {}", x, y, pick(1, 3));
        case 1:
            return fmt::format("x + {}, y + {}", x, y);
        case 2:
            return fmt::format("3 - ({}), {}", x, y);
        case 3:
            return fmt::format("{}, 1 - ({})", x, y);
        case 4:
            return fmt::format("{}, {}", y, x);
        case 5:
            return fmt::format("({}) % 5, clamp({}, 1, 6)", x, y);
        case 6:
            return fmt::format("x + e(x, y) % 3, {}", y);
        case 7:
            return fmt::format("{}, 2", x);
        default:
            return fmt::format("{}, {}", x, y);
        }
    }

    void define(int i) {
        const std::string source = i > 0 ? fmt::format("f{}", i - 1) : clamps_ ? "e" : "in";
        const int style = pick(0, slides_ ? 25 : 15);
        const int safe_style = style == 6 && !clamps_ ? 8 : style;
        std::string value = fmt::format("{}({}) * 3", source, coordinates(safe_style));
        value += fmt::format(" + {}({})", source, coordinates(safe_style));
        if (i > 1 && pick(0, 2) == 0) {
            value += fmt::format(" + f{}({})", pick(0, i - 2), coordinates(8));
        }
        if (pick(0, 7) == 0) {
            text_ += fmt::format("RDom s{}(0, {}); ", i, i == 0 && pick(0, 2) == 0 ? 34 : 3);
            value += fmt::format(" + sum({}(x + s{}, y))", source, i);
        }
        text_ += fmt::format("Func f{0}; f{0}(x, y) = cast<{1}>(({2} + x) % 251);\n", i, pick(0, 1) ? "int" : "uint8_t",
                             value);
        updates_.emplace_back();
        if (pick(0, 3) == 0) {
            add_update(i, source);
        }
    }

    void add_update(int i, const std::string& source) {
        const std::string r = fmt::format("r{}", i);
        text_ += fmt::format("RDom {}(0, 3, 1, 2); ", r);
        if (pick(0, 2) > 0) {
            text_ += fmt::format("f{0}(x, y) += cast(f{0}.type(), {1}(x + {2}.x, y - {2}.y));\n", i, source, r);
            updates_.back() = {{"x", "y"}, {r + ".x", r + ".y"}};
        } else {
            text_ += fmt::format("f{0}({1}.x + {1}.y, y) += f{0}({1}.x, y);\n", i, r);
            updates_.back() = {{"y"}, {r + ".x", r + ".y"}};
        }
    }

    /// Gives the directives, and leaves the loops as they are after them.
    std::string loop_directives(Loops& loops, bool is_update, bool is_output) {
        std::string chain;
        for (int step = 0, steps = pick(0, slides_ ? 2 : 4); step < steps; step++) {
            const size_t at = pick(0, static_cast<int>(loops.size()) - 1);
            const std::string fresh = fmt::format("v{}", step);
            const int kind = pick(0, 9);
            if (kind < 6) {
                constexpr const char* tails[] = {"GuardWithIf", "Auto", "ShiftInwards", "RoundUp"};
                constexpr const char* marks[] = {"vectorize", "vectorize", "unroll"};
                const char* tail = tails[pick(0, is_update ? (is_output ? 0 : 1) : (is_output ? 2 : 3))];
                chain += fmt::format(".split({0}, {0}, {1}, {2}, TailStrategy::{3})", loops[at], fresh,
                                     pick(1, is_output ? 4 : 9), tail);
                chain += kind < 3 ? fmt::format(".{}({})", marks[kind], fresh) : "";
                loops.insert(loops.begin() + static_cast<ptrdiff_t>(at), fresh);
            } else if (kind < 8 && loops.size() > 1) {
                const size_t other = (at + 1) % loops.size();
                chain += fmt::format(".reorder({}, {})", loops[other], loops[at]);
                std::swap(loops[at], loops[other]);
            } else if (kind == 8 && loops.size() > 1) {
                const size_t other = (at + 1) % loops.size();
                chain += fmt::format(".fuse({}, {}, {}).serial({})", loops[at], loops[other], fresh, fresh);
                loops[at] = fresh;
                loops.erase(loops.begin() + static_cast<ptrdiff_t>(other));
            } else {
                chain += fmt::format(".parallel({})", loops[at]);
            }
        }
        return chain;
    }

    void schedule(int i, int count) {
        const bool is_output = i == count - 1;
        if (!is_output && pick(0, 5) == 0) {
            return;
        }
        Loops loops = {"x", "y"};
        text_ += fmt::format("f{}{}", i, loop_directives(loops, false, is_output));
        text_ += is_output ? ".compute_root();\n" : levels();
        if (Definition& update = updates_[i]; !update.pure_loops.empty()) {
            text_ += fmt::format("f{}.update(){}", i, loop_directives(update.pure_loops, true, is_output));
            text_ += pick(0, 2) == 0 ? fmt::format(".unroll({}, 2);\n", update.reduction_loops[0]) : ";\n";
        }
        // Whatever is placed next may go in this Func's loops, or in those around it.
        for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
            nest_.push_back(fmt::format("f{}, {}", i, *loop));
        }
    }

    std::string levels() {
        // Windows that feed each other at one level are a case of their own, and would otherwise be rare.
        if (!last_levels_.empty() && pick(0, 5) < (slides_ ? 5 : 1)) {
            return last_levels_;
        }
        return last_levels_ = new_levels();
    }

    std::string new_levels() {
        nest_.resize(pick(slides_ && !nest_.empty() ? 1 : 0, static_cast<int>(nest_.size())));
        if (nest_.empty()) {
            return ".compute_root();\n";
        }
        const int store = pick(-1, static_cast<int>(nest_.size()) - (slides_ ? 2 : 1));
        return fmt::format(".compute_at({}){};\n", nest_.back(),
                           store < 0 ? ".store_root()" : fmt::format(".store_at({})", nest_[store]));
    }

    std::mt19937 random_;
    bool clamps_ = pick(0, 1) == 0;
    /// Leans toward stencils that are stored outside where they are computed.
    bool slides_ = pick(0, 1) == 0;
    std::string text_;
    std::vector<Definition> updates_;
    Loops nest_;
    std::string last_levels_;
};

/// Whether it was accepted and ran.
bool holds_for(int seed) {
    RandomSketch random(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random.text()));
    try {
        const Sketch sketch(random.text());
        if (!sketch.ok()) {
            return false;
        }
        const int width = random.pick(6, 23);
        const int height = random.pick(6, 13);
        const Sketch::Run run = sketch.run(width, height, random.pick(0, 2) == 0 ? 3 : 0);
        EXPECT_TRUE(sketch.compiled_code_agrees(run)) << width << " by " << height;
        EXPECT_EQ(run.difference, "") << width << " by " << height;
        return true;
    } catch (const RunError& error) {
        EXPECT_NE(std::string_view(error.what()).find("output"), std::string_view::npos) << error.what();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    return false;
}

TEST(RandomSchedules, KeepTheResult) {
    int first = 0;
    int count = 300;
    if (const char* seeds = std::getenv("LOOPWRIGHT_SEEDS")) {
        ASSERT_EQ(std::sscanf(seeds, "%d:%d", &first, &count), 2);
    }
    int ran = 0;
    for (int seed = first; seed < first + count; seed++) {
        ran += holds_for(seed) ? 1 : 0;
    }
    std::printf("%d of %d schedules were legal and ran\n", ran, count);
    EXPECT_GE(ran, count / 3);
}

} // namespace
} // namespace lw
