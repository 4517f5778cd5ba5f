#include "engine/live/worker/chores.h"

namespace lw {

std::shared_ptr<Program> read_recipe(const Recipe& recipe, const std::stop_token& stop) {
    return read_program(recipe, {}, stop);
}

std::shared_ptr<Program> lower_recipe(const Recipe& recipe, const std::stop_token& stop) {
    std::shared_ptr<Program> program = read_recipe(recipe, stop);
    return program->front.pipeline && lower_program(*program, stop) ? program : nullptr;
}

void keep_to_shared_expressions(Samples& samples, int32_t count) {
    for (Samples::Count& found : samples.counts) {
        found.expr = found.expr.index < count ? found.expr : ExprId{};
    }
}

FailedReply describe_current_exception(const Program* program) {
    try {
        throw;
    } catch (const RunError& error) {
        if (program == nullptr || !error.stmt) {
            return {{}, error.what()};
        }
        const Ir& ir = *program->pipeline().ir;
        return {ir.span(ir[error.stmt].site.origin), error.what()};
    } catch (const std::bad_alloc&) {
        return {{}, "there is not enough memory to compile and run this pipeline"};
    } catch (const std::exception& error) {
        return {{}, error.what(), true};
    }
}

} // namespace lw
