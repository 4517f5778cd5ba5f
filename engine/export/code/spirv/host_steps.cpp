#include "engine/export/code/spirv/host_steps.h"

#include "engine/ir/kernel.h"
#include "engine/runtime/device/device_plan.h"

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

class StepWriter {
public:
    StepWriter(const Pipeline& pipeline, StmtId program, std::span<const NamedKernel> kernels, JsonValues& values)
        : pipeline_(pipeline), ir_(*pipeline.ir), plan_(ir_, program), kernels_(kernels), values_(values) {}

    Json steps_of(StmtId id) {
        Json steps = Json::array();
        add(id, steps);
        return steps;
    }

    std::vector<StageId> stages;

private:
    void add(StmtId id, Json& steps) {
        if (!id) {
            return;
        }
        const auto add_node = [&](const auto& node) {
            if constexpr (requires { step(id, node); }) {
                steps.push_back(step(id, node));
            } else {
                // One thread may do all, so an Atomic is only its body. Prefetching and memoizing change no result.
                for (const StmtId child : children(ir_[id])) {
                    add(child, steps);
                }
            }
        };
        std::visit(add_node, ir_[id].node);
    }

    Json step(StmtId, const Let& let) {
        return {{"do", "let"}, {"name", values_.name_of(let.var)}, {"value", values_.of(let.value)}};
    }

    Json step(StmtId, const For& loop) {
        return {{"do", "for"},
                {"name", values_.name_of(loop.var)},
                {"min", values_.of(loop.min)},
                {"extent", values_.of(loop.extent)},
                {"parallel", loop.kind == LoopKind::Parallel},
                {"steps", steps_of(loop.body)}};
    }

    Json step(StmtId, const If& branch) {
        return {{"do", "if"},
                {"condition", values_.of(branch.condition)},
                {"then", steps_of(branch.then)},
                {"else", steps_of(branch.otherwise)}};
    }

    Json step(StmtId, const Check& check) {
        return {{"do", "check"},
                {"condition", values_.of(check.condition)},
                {"code", static_cast<int>(check.fault)},
                {"message", check.message},
                {"values", values_.of(check.values)}};
    }

    Json step(StmtId, const Print& print) {
        return {{"do", "print"}, {"message", print.message}, {"values", values_.of(print.values)}};
    }

    Json step(StmtId id, const Store& store) {
        const StageId stage = ir_[id].site.stage;
        if (stage && std::ranges::count(stages, stage) == 0) {
            stages.push_back(stage);
        }
        Json json{{"do", "store"},
                  {"stage", stage ? pipeline_.name_of(stage) : ""},
                  {"buffer", values_.name_of(store.buffer)},
                  {"at", values_.of(store.coordinates)},
                  {"value", values_.of(store.value)}};
        if (store.mask) {
            json["mask"] = values_.of(store.mask);
        }
        return json;
    }

    Json step(StmtId, const Allocate& allocate) {
        std::vector<int> order = allocate.order;
        if (order.empty()) {
            order.resize(allocate.shape.size());
            std::iota(order.begin(), order.end(), 0);
        }
        Json dimensions = Json::array();
        for (const auto& [min, extent] : allocate.shape) {
            dimensions.push_back({{"min", values_.of(min)}, {"extent", values_.of(extent)}});
        }
        return {{"do", "allocate"},
                {"buffer", values_.name_of(allocate.buffer)},
                {"dimensions", dimensions},
                {"order", order}};
    }

    Json step(StmtId, const Free& free) { return {{"do", "free"}, {"buffer", values_.name_of(free.buffer)}}; }

    /// The other side of a Fork may be in the middle of its next rows, and will not say so again.
    bool meets_a_writer(StmtId id, const Transfer& transfer) const {
        const auto own = plan_.fork_sides.find(id);
        const auto writes_it = [&](const auto& entry) {
            const Transfer& other = *ir_[entry.first].template as<Transfer>();
            return entry.second != own->second && other.buffer == transfer.buffer && other.to == MemorySide::Host &&
                   other.will_write;
        };
        return own != plan_.fork_sides.end() && transfer.to == MemorySide::Device && !transfer.will_write &&
               std::ranges::any_of(plan_.fork_sides, writes_it);
    }

    Json step(StmtId id, const Transfer& transfer) {
        Json json{{"do", "copy"},
                  {"buffer", values_.name_of(transfer.buffer)},
                  {"to", transfer.to == MemorySide::Host ? "host" : "device"},
                  {"will_write", transfer.will_write}};
        if (meets_a_writer(id, transfer)) {
            json["stays_stale"] = true;
        }
        return json;
    }

    Json extents_of(std::span<const StmtId> loops) {
        Json extents{1, 1, 1};
        for (size_t axis = 0; axis < loops.size(); axis++) {
            extents[axis] = values_.of(ir_[loops[axis]].as<For>()->extent);
        }
        return extents;
    }

    Json step(StmtId id, const Kernel&) {
        const auto is_it = [&](const NamedKernel& kernel) { return kernel.glsl.code.kernel == id; };
        const NamedKernel& kernel = *std::ranges::find_if(kernels_, is_it);
        const KernelParts parts = parts_of(ir_, id);
        Json arguments = Json::array();
        for (const KernelCode::Argument& argument : kernel.glsl.code.arguments) {
            arguments.push_back(values_.of(argument.value));
        }
        Json constants = Json::array();
        for (const HostValue& constant : kernel.glsl.code.specialization_constants) {
            constants.push_back(Json::array({"max", "int32", values_.of(constant), 1}));
        }
        return {{"do", "launch"},
                {"kernel", kernel.name},
                {"groups", extents_of(parts.blocks)},
                {"group_size", extents_of(parts.threads)},
                {"arguments", arguments},
                {"specialization_constants", constants}};
    }

    Json step(StmtId, const Fork& fork) {
        return {{"do", "fork"}, {"producer", steps_of(fork.producer)}, {"consumer", steps_of(fork.consumer)}};
    }

    Json step(StmtId, const Semaphore& semaphore) {
        return {{"do", "semaphore"}, {"name", values_.name_of(semaphore.var)}, {"count", values_.of(semaphore.count)}};
    }

    Json step(StmtId, const Signal& signal) {
        return {{"do", signal.kind == Signal::Kind::Acquire ? "acquire" : "release"},
                {"name", values_.name_of(signal.semaphore->var())},
                {"count", values_.of(signal.count)}};
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    DevicePlan plan_;
    std::span<const NamedKernel> kernels_;
    JsonValues& values_;
};

} // namespace

HostSteps host_steps(const Pipeline& pipeline, StmtId program, std::span<const NamedKernel> kernels,
                     JsonValues& values) {
    StepWriter writer(pipeline, program, kernels, values);
    Json steps = writer.steps_of(program);
    return {std::move(steps), std::move(writer.stages)};
}

} // namespace lw
