#include "app/confirm/plan.h"

#include "engine/ir/rewrite.h"
#include "engine/live/bindings/layout_choices.h"
#include "engine/live/readings/counts_of.h"
#include "engine/live/sizes/size_trial.h"
#include "engine/live/system/files.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/schedule/source/source_names.h"
#include "engine/target/registry.h"

#include <bit>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

namespace lw {
namespace {

namespace fs = std::filesystem;

/// The inputs that the Funcs speak of, which are those that Halide finds for a program's pipeline.
struct UsedInputs {
    explicit UsedInputs(const LoweredResult& version) {
        const Pipeline& pipeline = *version.pipeline;
        std::vector<Expr> roots = pipeline.preconditions;
        for (const FuncId func : version.lowered->order) {
            for (const StageId stage : pipeline.funcs[func].stages) {
                std::ranges::copy(expressions_of(pipeline.stages[stage]), std::back_inserter(roots));
            }
        }
        for (const Place& place : version.lowered->tree) {
            roots.insert(roots.end(), {place.condition, place.range.min, place.range.extent});
        }
        for (const Expr e : nodes_behind(*pipeline.ir, std::move(roots))) {
            if (e->op == Op::Var) {
                vars.insert(e->var());
            } else if (e->is_load()) {
                buffers.insert(e->buffer());
            }
        }
    }

    bool has(BufferId id, const BufferInfo& buffer) const {
        return buffers.contains(id) || std::ranges::any_of(buffer.dimensions, [&](const BufferInfo::Dimension& d) {
                   return vars.contains(d.extent->var()) || vars.contains(d.min->var());
               });
    }

    std::set<VarId> vars;
    std::set<BufferId> buffers;
};

/// As the first bytes of a word hold it.
uint64_t bits_in_memory(Scalar value) {
    return value.type == Type::floating(32) ? std::bit_cast<uint32_t>(static_cast<float>(value.to_double()))
                                            : static_cast<uint64_t>(value.payload);
}

void write_argument(std::ostream& plan, std::string_view kind, const std::string& name, Scalar value,
                    const fs::path& file, const std::vector<Buffer::Dimension>& layout) {
    // The numbers of halide_type_code_t.
    const int code = value.type.is_float() ? 2 : value.type.is_int() ? 0 : 1;
    plan << kind << ' ' << std::quoted(name.substr(0, name.find('$'))) << ' ' << code << ' '
         << (value.type.is_bool() ? 1 : int{value.type.bits}) << ' ' << bits_in_memory(value) << ' '
         << std::quoted(file.string()) << ' ' << layout.size();
    for (const Buffer::Dimension& dimension : layout) {
        plan << ' ' << dimension.min << ' ' << dimension.extent << ' ' << dimension.stride;
    }
    plan << '\n';
}

void write_choices(std::ostream& plan, const LoweredResult& version) {
    const Pipeline& pipeline = *version.pipeline;
    plan << target_for_halide(version) << ' ' << std::quoted(pipeline.source_names->is_generator ? pipeline.name : "")
         << ' ' << std::max(version.request.pipeline, 1) << '\n';
    for (const Parameters::GeneratorParam& param : version.parameters.generator_params) {
        if (version.request.bindings.contains(param.name) && !names_a_layout(pipeline, param.name)) {
            plan << "param " << std::quoted(param.name) << ' ' << std::quoted(param.value) << '\n';
        }
    }
}

fs::path output_file(const fs::path& folder, size_t index) {
    return folder / fmt::format("output{}", index);
}

} // namespace

std::string target_for_halide(const LoweredResult& version) {
    return halide_string(parse_target(version.target).target.value());
}

void write_plan(const MeasuredResult& ours, const fs::path& folder) {
    const LoweredResult& version = *ours.lowered;
    const Pipeline& pipeline = *version.pipeline;
    const bool takes_all = pipeline.source_names->is_generator;
    const UsedInputs used(version);
    std::ostringstream plan;
    write_choices(plan, version);
    for (size_t index = 0; const Parameters::ScalarParam& scalar : version.parameters.scalars) {
        if (const VarId var = pipeline.scalar_inputs[index++].var; takes_all || used.vars.contains(var)) {
            write_argument(plan, "scalar", scalar.name, scalar.value, {}, {});
        }
    }
    Evaluator values = values_of(version);
    const std::vector<BufferId> buffers = argument_buffers(pipeline);
    for (size_t index = 0; index < buffers.size(); index++) {
        const BufferInfo& buffer = pipeline.ir->buffers[buffers[index]];
        if (index >= ours.inputs.size()) {
            write_argument(plan, "output", buffer.name, {buffer.type}, output_file(folder, index - ours.inputs.size()),
                           layout_of(buffer, values));
        } else if (takes_all || used.has(buffers[index], buffer)) {
            const Array& data = *ours.inputs[index].array;
            const fs::path file = folder / fmt::format("input{}", index);
            write_atomically(file, {{reinterpret_cast<const char*>(data.data()), data.bytes()}}, Durability::Unsynced);
            write_argument(plan, "input", buffer.name, {buffer.type}, file, layout_of(buffer, values));
        }
    }
    write_atomically(folder / "plan", {plan.str()}, Durability::Unsynced);
}

NativeRun read_answer(const MeasuredResult& ours, const fs::path& folder) {
    NativeRun run;
    double low = 0;
    double high = 0;
    if (!(std::ifstream(folder / "answer") >> run.compile_ms >> run.run_ms >> low >> high >> run.runs)) {
        throw DataError("the program ended before it reached the pipeline");
    }
    run.spread = run.run_ms > 0 ? (high - low) / 2 / run.run_ms : 0;
    for (const NamedArray& like : ours.outputs) {
        const std::string bytes = read_file(output_file(folder, run.outputs.size()));
        const auto output = std::make_shared<Array>(like.array->type(), like.array->shape());
        if (bytes.size() != output->bytes()) {
            throw DataError(
                fmt::format("Halide's '{}' has {} bytes, not {}", like.name, bytes.size(), output->bytes()));
        }
        std::memcpy(output->data(), bytes.data(), bytes.size());
        run.outputs.push_back(output);
    }
    return run;
}

} // namespace lw
