#include "engine/lessons/names.h"

#include "engine/live/bindings/numbers.h"

#include <algorithm>
#include <set>

namespace lw::grading {

StageName split_stage_name(const std::string& text) {
    constexpr std::string_view call = ".update(";
    const size_t dot = text.find(call);
    if (dot == std::string::npos || !text.ends_with(')')) {
        return {text};
    }
    const std::string digits = text.substr(dot + call.size(), text.size() - dot - call.size() - 1);
    const int update = digits.empty() ? 0 : parse_coordinate(digits).value_or(-1);
    return update >= 0 && update < INT32_MAX ? StageName{text.substr(0, dot), update + 1} : StageName{text};
}

std::vector<FuncId> algorithm_funcs(const Pipeline& pipeline) {
    std::vector<FuncId> funcs = data_flow_order(pipeline);
    std::set<FuncId> seen(funcs.begin(), funcs.end());
    // A Func whose consumers all read clones of it is still part of the algorithm.
    for (size_t next = 0; next < funcs.size(); next++) {
        if (pipeline.funcs[funcs[next]].made_by && seen.insert(made_from(pipeline, funcs[next])).second) {
            funcs.push_back(made_from(pipeline, funcs[next]));
        }
    }
    std::ranges::sort(funcs, {}, [&](FuncId func) { return pipeline.funcs[func].stages.front(); });
    return funcs;
}

FuncId func_named(const Pipeline& pipeline, const std::string& name) {
    for (const FuncId func : algorithm_funcs(pipeline)) {
        if (pipeline.funcs[func].name == name) {
            return func;
        }
    }
    return {};
}

BufferId input_named(const Pipeline& pipeline, const std::string& name) {
    for (BufferId id{0}; id.index < pipeline.ir->buffers.size(); id.index++) {
        const BufferInfo& buffer = pipeline.ir->buffers[id];
        if (buffer.name == name && (buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Constant)) {
            return id;
        }
    }
    return {};
}

} // namespace lw::grading
