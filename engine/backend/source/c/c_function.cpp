#include "engine/backend/source/c/c_function.h"

#include "engine/backend/source/c/host_language.h"
#include "engine/backend/source/printer.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw::source::c {

CFunction::CFunction(Module& of, const machine::Program& translated, StmtId stmt)
    : module(of), program(translated), stmt_(stmt) {
    draft.stmt = stmt;
    run = draft.symbol("run");
    arguments = draft.symbol("arguments");
}

Value CFunction::given(std::string_view name, Type type, std::string pattern, std::vector<Value> operands) {
    const Value value = draft.read(type, Binding::Unary, std::move(pattern), std::move(operands), draft.size());
    draft[value].declaration = fmt::format("const {} ", module.library.use(type));
    draft.name(value, name);
    return value;
}

Value CFunction::given_pointer(std::string_view name, std::string type, std::string pattern,
                               std::vector<Value> operands) {
    const Value value = given(name, {}, std::move(pattern), std::move(operands));
    draft[value].declaration = std::move(type);
    draft[value].is_buffer = true;
    return value;
}

Value CFunction::descriptor(BufferId buffer) {
    Value& known = descriptors_[buffer];
    if (!known) {
        const std::span<const Parameter> parameters = module.request.parameters;
        const auto position = std::ranges::find(parameters, buffer, &Parameter::buffer) - parameters.begin();
        known = draft.pure({}, Binding::Unary, fmt::format("(struct halide_buffer_t *)@0[{}]", position), {arguments});
        draft[known].declaration = "struct halide_buffer_t *";
        draft.name(known, module.ir.buffers[buffer].name + "_buffer");
    }
    return known;
}

std::string CFunction::new_label(std::string_view stem) {
    return fmt::format("{}_{}", stem, ++labels_);
}

void CFunction::announce_stage() {
    const StageId stage = module.ir[draft.stmt].site.stage;
    if (stage && std::exchange(announced_, stage) != stage) {
        draft.comment(module.request.pipeline.name_of(stage));
    }
}

void CFunction::begin_task(std::string_view head, std::vector<Value> operands, bool needs_label) {
    const Value counter = operands[0];
    // A loop in a parallel one makes tasks for the threads that are there already.
    const std::string_view pragma = is_in_task() ? "taskloop default(shared) num_tasks(4 * lw_threads())"
                                                 : "parallel for schedule(dynamic) num_threads(lw_threads())";
    draft.open(fmt::format("#ifdef _OPENMP\n#pragma omp {}\n#endif\n{}", pragma, head), std::move(operands),
               Draft::Nesting::Loop, counter);
    draft.copy_outer_values(1);
    module.uses_openmp = true;
    task_labels_.push_back(needs_label ? new_label("task_failed") : "");
    // C++ does not jump past declarations.
    if (needs_label) {
        draft.open("{", {});
    }
}

void CFunction::end_task() {
    if (!task_labels_.back().empty()) {
        draft.close();
        draft.line(task_labels_.back() + ":;");
    }
    task_labels_.pop_back();
    draft.close();
}

void CFunction::leave() {
    if (!is_in_task()) {
        draft.line("return lw_failure($0);", {run});
    } else {
        draft.line(task_labels_.back().empty() ? "continue;" : fmt::format("goto {};", task_labels_.back()));
    }
}

void CFunction::leave_if(const std::string& condition, std::vector<Value> operands) {
    draft.open(fmt::format("if ({}) {{", condition), std::move(operands));
    leave();
    draft.close();
}

Listing CFunction::print(std::string_view head, Value second) {
    const HostLanguage language;
    Printer printer(module.ir, draft, language, false);
    printer.line(0, stmt_, fmt::format("{} {{", head), {run, second});
    for (const Value parameter : {run, second}) {
        if (!printer.is_used(parameter)) {
            printer.line(1, stmt_, "(void)$0;", {parameter});
        }
    }
    printer.body(1);
    printer.line(1, stmt_, "return 0;");
    printer.line(0, stmt_, "}");
    return printer.take();
}

} // namespace lw::source::c
