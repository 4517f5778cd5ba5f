#include "engine/analysis/pictures/read_boxes.h"

#include "engine/analysis/nest.h"
#include "engine/ir/evaluate.h"
#include "engine/ir/interval.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/pipeline/pipeline.h"

#include <algorithm>
#include <cstdlib>
#include <map>

namespace lw {
namespace {

/// Two places well inside any likely domain. Each is tried with a few neighbours, for the phases of a division.
constexpr int64_t near_point = 16;
constexpr int64_t far_point = 40;
constexpr int64_t phases = 4;

struct Reads {
    Box box;
    bool depends_on_data = false;
};

using ReadsByProducer = std::map<std::pair<FuncId, BufferId>, Reads>;

void add_reads(const Stage& stage, ReadsByProducer& all) {
    IntervalFinder::Scope scope;
    for (const ReductionVar& rvar : stage.domain) {
        scope[rvar.var] = to_interval({simplify(rvar.range.min), simplify(rvar.range.extent)});
    }
    IntervalFinder ends_of(std::move(scope));
    for_each_node(expressions_of(stage), [&](Expr e) {
        const bool is_call = e->op == Op::Call;
        if (is_call ? e->func() == stage.func : !e->is_load()) {
            return;
        }
        Reads& reads = all[is_call ? std::pair(e->func(), BufferId()) : std::pair(FuncId(), e->buffer())];
        Box box;
        for (const Expr coordinate : e->coordinates()) {
            box.push_back(ends_of(simplify(coordinate)));
            reads.depends_on_data |= coordinate->reads_memory;
        }
        include(reads.box, box);
    });
}

/// Tries the ends of an interval at chosen points of the consumer.
class PointTrial {
public:
    PointTrial(const std::vector<VarId>& vars, Evaluator& values) : vars_(vars), values_(values) {}

    ReadBox::Dimension measure(const Interval& interval) {
        if (!interval.bounded()) {
            return {};
        }
        const std::optional<int64_t> extent = widest_from(near_point, interval);
        return {extent == widest_from(far_point, interval) ? extent : std::nullopt, step_of(interval.min)};
    }

private:
    void move_to(int64_t coordinate) {
        for (const VarId var : vars_) {
            values_.set(var, Scalar::from_int(Type::index(), coordinate));
        }
    }

    std::optional<int64_t> widest_from(int64_t first, const Interval& interval) {
        int64_t widest = 0;
        for (int64_t coordinate = first; coordinate < first + phases; coordinate++) {
            move_to(coordinate);
            const std::optional<int64_t> min = values_.integer(interval.min);
            const std::optional<int64_t> max = values_.integer(interval.max);
            if (!min || !max) {
                return std::nullopt;
            }
            widest = std::max(widest, *max - *min + 1);
        }
        return widest;
    }

    /// How far an end moves as one variable goes from one coordinate to another.
    int64_t travel(Expr end, VarId var, int64_t from, int64_t to) {
        move_to(near_point);
        values_.set(var, Scalar::from_int(Type::index(), from));
        const std::optional<int64_t> before = values_.integer(end);
        values_.set(var, Scalar::from_int(Type::index(), to));
        const std::optional<int64_t> after = values_.integer(end);
        return before && after ? std::abs(*after - *before) : 0;
    }

    double step_of(Expr end) {
        constexpr int64_t distance = far_point - near_point;
        for (const VarId var : vars_) {
            const int64_t moved = travel(end, var, near_point, far_point);
            const bool is_whole = moved > 0 && (moved % distance == 0 || distance % moved == 0);
            // An end that has met a clamp on its way does not go as far again.
            if (is_whole && moved != distance && moved == travel(end, var, far_point, far_point + distance)) {
                return static_cast<double>(moved) / distance;
            }
        }
        return 1;
    }

    const std::vector<VarId>& vars_;
    Evaluator& values_;
};

} // namespace

std::string ReadBox::text() const {
    std::vector<Nest::Count> extents;
    double step = 1;
    for (const Dimension& dimension : dimensions) {
        extents.push_back(dimension.extent);
        step = step == 1 ? dimension.step : step;
    }
    std::string words = extents.empty() ? "1" : extents_text(extents);
    if (step != 1) {
        words += step > 1 ? fmt::format(" ↓{:.0f}", step) : fmt::format(" ↑{:.0f}", 1 / step);
    }
    return depends_on_data ? words + " by data" : words;
}

std::vector<ReadBox> read_boxes_of(Pipeline& pipeline, FuncId consumer, Evaluator& values) {
    ReadsByProducer all;
    for (const StageId definition : pipeline.funcs[consumer].stages) {
        for (const StageId variant : variants_of(pipeline, definition)) {
            add_reads(pipeline.stages[variant], all);
        }
    }
    PointTrial trial(pipeline.funcs[consumer].args, values);
    std::vector<ReadBox> boxes;
    for (const auto& [producer, reads] : all) {
        ReadBox& box = boxes.emplace_back(ReadBox{producer.first, producer.second, {}, reads.depends_on_data});
        for (const Interval& interval : reads.box) {
            box.dimensions.push_back(trial.measure(interval));
        }
    }
    return boxes;
}

} // namespace lw
