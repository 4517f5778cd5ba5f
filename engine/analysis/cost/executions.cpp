#include "engine/analysis/cost/executions.h"

#include "engine/analysis/cost/turns.h"
#include "engine/base/cancel.h"

#include <algorithm>
#include <functional>

namespace lw {
namespace {

/// Into how many parts the turns around one statement may be cut by remainders. Beyond that, some stand for the rest.
constexpr int64_t most_parts = 1024;
/// After this many nodes, which take some tens of milliseconds, one part of each cut stands for all.
constexpr int64_t most_effort = 600'000;
/// What an extent that depends on the data is taken for: its highest value if that is at most this, and else 1.
constexpr int64_t largest_guess = 1 << 16;

class ExecutionCounter {
public:
    ExecutionCounter(const Ir& ir, Evaluator& values, const std::stop_token& stop)
        : ir_(ir), values_(ir, values), stop_(stop),
          result_{std::vector<double>(ir.stmt_count()), std::vector<double>(ir.stmt_count())} {}

    Executions count(StmtId program) {
        visit(program, {1, most_parts});
        return std::move(result_);
    }

private:
    /// The turns that the evaluator now stands for.
    struct Share {
        double times = 0;
        int64_t parts_left = 1;
    };
    using Question = std::function<TurnValue()>;
    /// Gets nothing if the answer depends on the data.
    using Taker = std::function<void(std::optional<int64_t>, Share)>;

    void visit(StmtId id, Share share) {
        if (!id) {
            return;
        }
        const Stmt& stmt = ir_[id];
        result_.times[id.index] += share.times;
        if (const auto* loop = stmt.as<For>()) {
            visit_loop(id, *loop, share);
        } else if (const auto* branch = stmt.as<If>()) {
            ask([&] { return values_.constant(branch->condition); }, share,
                [&](auto holds, Share part) { visit(holds != 0 ? branch->then : branch->otherwise, part); });
        } else if (const auto* store = stmt.as<Store>()) {
            count_lanes(id, *store, share);
        } else if (const auto* storage = stmt.as<Allocate>()) {
            find_size(id, storage->shape, 1, share);
        } else if (!stmt.as<Let>()) {
            result_.exact = result_.exact && !stmt.as<Cached>();
            std::ranges::for_each(children(stmt), [&](StmtId child) { visit(child, share); });
        }
    }

    static int64_t guess(Expr extent) { return extent->facts.high <= largest_guess ? extent->facts.high : 1; }

    void visit_loop(StmtId id, const For& loop, Share share) {
        ask([&] { return values_.extent(loop.extent); }, share,
            [&](std::optional<int64_t> extent, Share part) {
                if (const int64_t turns = extent.value_or(guess(loop.extent)); turns > 0) {
                    result_.amounts[id.index] += part.times;
                    values_.open(loop, turns);
                    visit(loop.body, {part.times * static_cast<double>(turns), part.parts_left});
                    values_.close();
                }
            });
    }

    void count_lanes(StmtId id, const Store& store, Share share) {
        double& written = result_.amounts[id.index];
        if (!store.mask) {
            written += share.times * store.value->type.lanes;
            return;
        }
        for (int lane = 0; lane < store.value->type.lanes; lane++) {
            ask([&] { return values_.constant(store.mask, lane); }, share,
                [&](auto is_on, Share part) { written += is_on != 0 ? part.times : 0; });
        }
    }

    void find_size(StmtId id, std::span<const Range> shape, double elements, Share share) {
        if (shape.empty()) {
            result_.amounts[id.index] = std::max(result_.amounts[id.index], elements);
            return;
        }
        const Expr extent = shape.front().extent;
        ask([&] { return values_.extent(extent); }, share,
            [&](std::optional<int64_t> found, Share part) {
                find_size(id, shape.subspan(1), elements * static_cast<double>(found.value_or(guess(extent))), part);
            });
    }

    /// Parts the turns until the question has one answer in each part.
    void ask(const Question& question, Share share, const Taker& take) {
        throw_if_stopped(stop_);
        const TurnValue answer = question();
        if (answer.state != TurnValue::State::Uneven) {
            result_.exact = result_.exact && answer.is_constant();
            take(answer.is_constant() ? std::optional(answer.base.payload) : std::nullopt, share);
            return;
        }
        const TurnCut& cut = answer.cut;
        const TurnSet all = values_.turns(cut.loop);
        const bool is_tired = values_.effort() > most_effort;
        const std::vector<TurnSet> parts = cut.at > 0 ? two_parts(all, cut.at, is_tired)
                                                      : by_remainder(all, cut.period, is_tired ? 1 : share.parts_left);
        int64_t covered = 0;
        for (const TurnSet& part : parts) {
            covered += part.count;
        }
        result_.exact = result_.exact && covered == all.count;
        const double times_per_turn = share.times / static_cast<double>(covered);
        const int64_t parts_left = cut.at > 0 ? share.parts_left : share.parts_left / std::ssize(parts);
        for (const TurnSet& part : parts) {
            values_.set_turns(cut.loop, part);
            ask(question, {times_per_turn * static_cast<double>(part.count), parts_left}, take);
        }
        values_.set_turns(cut.loop, all);
    }

    static std::vector<TurnSet> two_parts(const TurnSet& all, int64_t at, bool only_larger) {
        const TurnSet before{all.first, all.step, at};
        const TurnSet after{all.first + at * all.step, all.step, all.count - at};
        return only_larger ? std::vector{before.count > after.count ? before : after} : std::vector{before, after};
    }

    /// Evenly spread, if not all may be taken.
    static std::vector<TurnSet> by_remainder(const TurnSet& all, int64_t period, int64_t most) {
        const int64_t taken = std::min(period, most);
        std::vector<TurnSet> parts;
        parts.reserve(taken);
        for (int64_t i = 0; i < taken; i++) {
            const int64_t remainder = (2 * i + 1) * period / (2 * taken);
            parts.push_back(
                {all.first + remainder * all.step, all.step * period, (all.count - remainder + period - 1) / period});
        }
        return parts;
    }

    const Ir& ir_;
    TurnEvaluator values_;
    const std::stop_token& stop_;
    Executions result_;
};

} // namespace

Executions count_executions(const Ir& ir, StmtId program, Evaluator& values, const std::stop_token& stop) {
    return ExecutionCounter(ir, values, stop).count(program);
}

} // namespace lw
