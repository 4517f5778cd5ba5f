#include "engine/live/probes/stage_values.h"

#include "engine/live/compiler.h"
#include "engine/live/probes/plain_schedule.h"
#include "engine/live/worker/chores.h"

#include <algorithm>

namespace lw {
namespace {

/// A Func may have this many points, or as many as the largest input or output if that is more, and a border.
constexpr int64_t usual_most_points = int64_t{1} << 25;

/// The same text, with a plain schedule in place of its own.
std::shared_ptr<Program> read_plainly(const Probed& probed, FuncId stored) {
    std::shared_ptr<Program> program = read_recipe(probed.recipe, probed.stop);
    apply_plain_schedule(*program->front.pipeline, stored);
    return program;
}

void lower_or_throw(Program& program, const std::stop_token& stop) {
    if (!lower_program(program, stop)) {
        const std::vector<Diagnostic>& all = program.front.diagnostics.all();
        throw DataError(std::ranges::find(all, Severity::Error, &Diagnostic::severity)->message);
    }
}

/// What is computed of the Func when it is computed once, at the root.
Shape needed_of(const ProbeTask& task, const Probed& probed) {
    const std::shared_ptr<Program> program = read_plainly(probed, task.probe.func);
    lower_or_throw(*program, probed.stop);
    const LoopTree& tree = program->lowered->tree;
    const auto production = std::ranges::find_if(
        tree, [&](const Place& place) { return place.kind == PlaceKind::Production && place.func == task.probe.func; });
    if (production == tree.end()) {
        throw DataError("only a specialization uses it");
    }
    Evaluator values = evaluator_for(program->pipeline(), task.scalars, task.sizes);
    Shape shape;
    for (const Range& range : production->region) {
        const std::optional<int64_t> min = values.integer(range.min);
        const std::optional<int64_t> extent = values.integer(range.extent);
        if (!min || !extent || *extent < 1) {
            throw DataError(min && extent ? "no point of it is needed" : "the part that is needed depends on the data");
        }
        shape.push_back({*min, *extent});
    }
    return shape;
}

int64_t most_points_for(const Sizes& sizes) {
    int64_t most = usual_most_points;
    for (const std::vector<Shape>* shapes : {&sizes.inputs, &sizes.outputs}) {
        for (const Shape& shape : *shapes) {
            most = std::max(most, element_count(shape) + element_count(shape) / 4);
        }
    }
    return most;
}

} // namespace

Shape cropped_to(Shape shape, int64_t most) {
    while (element_count(shape) > most) {
        const auto has_spare = [](const Axis& axis) { return axis.extent > 4; };
        const auto outer = shape.begin() + std::min<ptrdiff_t>(2, std::ssize(shape));
        const auto first = std::any_of(outer, shape.end(), has_spare) ? outer : shape.begin();
        Axis& longest = *std::ranges::max_element(first, shape.end(), {}, &Axis::extent);
        longest.extent = (longest.extent + 1) / 2;
    }
    return shape;
}

ProbedReply compute_stage_values(const ProbeTask& task, const Probed& probed) {
    ProbedReply reply{.probe = task.probe, .needed = needed_of(task, probed)};
    const Shape shape = cropped_to(reply.needed, most_points_for(task.sizes));

    const std::shared_ptr<Program> program = read_plainly(probed, {});
    Pipeline& pipeline = *program->front.pipeline;
    // The former outputs stay among the arguments, since the algorithm may speak of their sizes.
    const LaidOut usual(pipeline, task.scalars, task.inputs, task.outputs);
    Arguments arguments = usual.arguments();
    for (const BufferId buffer : make_only_output(pipeline, task.probe.func)) {
        const auto array = std::make_shared<Array>(pipeline.ir->buffers[buffer].type, shape);
        arguments.buffers[buffer] = dense_view(*array);
        reply.values.push_back(array);
    }
    lower_or_throw(*program, probed.stop);
    const Compiled code = probed.compiler.compile(pipeline, *program->lowered, program->target, probed.stop);
    code.executable->run_quietly(arguments, probed.stop);
    return reply;
}

} // namespace lw
