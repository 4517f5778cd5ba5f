#include "tests/unit/cost/counted.h"

#include "engine/live/bindings/layout.h"
#include "engine/live/readings/counts_of.h"
#include "engine/lower/lower.h"
#include "engine/runtime/interpreter.h"

#include <algorithm>

namespace lw {

const std::string two_stage_blur = R"(ImageParam input(Float(32), 2, "input");
Var x, y, xo, xi, yo, yi, t;
Func across, down;
across(x, y) = input(x, y) + input(x + 1, y) + input(x + 2, y);
down(x, y) = across(x, y) + across(x, y + 1) + across(x, y + 2);
)";

void Counted::count(const std::string& text, const std::string& size, const std::string& target) {
    recorder.submit({.text = text, .target = target, .size = parse_size(size).value(), .goal = Goal::Lower});
    lowered = recorder.await<LoweredResult>();
    counts = counts_of(*lowered);
}

std::shared_ptr<const MeasuredResult> Counted::measure(const std::string& text, const std::string& size,
                                                       const std::string& target) {
    recorder.submit({.text = text, .target = target, .size = parse_size(size).value(), .runs = 3});
    auto result = recorder.await_settled();
    lowered = result->lowered;
    counts = counts_of(*lowered);
    return result;
}

const Counts::Stage& Counted::stage(const std::string& name) const {
    return counts->stages.at(std::ranges::find(counts->stages, name, &Counts::Stage::name) - counts->stages.begin());
}

StatementTrace Counted::interpret() const {
    const auto arrays = [](const std::vector<Parameters::Buffer>& buffers) {
        std::vector<SharedArray> made(buffers.size());
        std::ranges::transform(buffers, made.begin(),
                               [](const auto& buffer) { return std::make_shared<Array>(buffer.type, buffer.shape); });
        return made;
    };
    const Parameters& parameters = lowered->parameters;
    std::vector<Scalar> scalars(parameters.scalars.size());
    std::ranges::transform(parameters.scalars, scalars.begin(), &Parameters::ScalarParam::value);
    const LaidOut laid_out(*lowered->pipeline, scalars, arrays(parameters.inputs), arrays(parameters.outputs));
    StatementTrace trace(*lowered->pipeline->ir);
    Interpreter(*lowered->pipeline->ir, std::ref(trace)).run(lowered->lowered->program, laid_out.arguments());
    return trace;
}

} // namespace lw
