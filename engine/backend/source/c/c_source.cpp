#include "engine/backend/source/c/c_source.h"

#include "engine/backend/source/c/units/unit_writer.h"
#include "engine/base/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw::source {
namespace c {
namespace {

constexpr std::string_view no_contraction = R"(// Each operation on floats is rounded by itself.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

)";

/// Names for all that the caller passes. Those that are not used are not printed.
class Inputs {
public:
    explicit Inputs(CFunction& function) : function_(function), ir_(function.module.ir) {
        int position = 0;
        for (const Parameter& parameter : function.module.request.parameters) {
            if (parameter.is_buffer()) {
                add_buffer(parameter);
            } else if (parameter.kind == Parameter::Kind::Scalar) {
                const std::string pattern = fmt::format("*(const {} *)@0[{}]", type_name(parameter.type), position);
                variables_[parameter.scalar.var] = {
                    function.given(parameter.name, parameter.type, pattern, {function.arguments})};
            }
            ++position;
        }
        Held& shapes = buffers_[function.module.request.query.shapes];
        shapes.value = function.given_pointer("shapes", pointer_type(shapes), "$0->shapes", {function.run});
    }

    Held operator[](const machine::Entry::Slot& slot) {
        if (slot.var ? variables_.contains(slot.var) : buffers_.contains(slot.buffer)) {
            return slot.var ? variables_.at(slot.var) : buffers_.at(slot.buffer);
        }
        if (slot.var || ir_.buffers[slot.buffer].kind != BufferKind::Constant) {
            throw InternalError(fmt::format("'{}' is used, but is no parameter",
                                            slot.var ? ir_[slot.var].name : ir_.buffers[slot.buffer].name));
        }
        const Value array = function_.draft.pure({}, Binding::Atom, function_.module.constant(slot.buffer));
        function_.draft.suggest(array, ir_.buffers[slot.buffer].name);
        return {.value = array, .element = in_memory(ir_.buffers[slot.buffer].type), .is_read_only = true};
    }

private:
    void add_buffer(const Parameter& parameter) {
        const Value descriptor = function_.descriptor(parameter.buffer);
        Held& host = buffers_[parameter.buffer] = {.element = in_memory(parameter.type),
                                                   .is_read_only = parameter.kind == Parameter::Kind::Input};
        const std::string type = pointer_type(host);
        host.value = function_.given_pointer(parameter.name, type, fmt::format("({})@0->host", type), {descriptor});
        int number = 0;
        for (const auto& [min, extent, stride] : ir_.buffers[parameter.buffer].dimensions) {
            for (const auto& [field, shape] : {std::pair{"min", min}, {"extent", extent}, {"stride", stride}}) {
                // Nearly all their uses are in indices, which are wide.
                const Value wide =
                    function_.given(fmt::format("{}_{}_{}", parameter.name, field, number), machine::wide,
                                    fmt::format("@0->dim[{}].{}", number, field), {descriptor});
                variables_[shape->var()] = {
                    .value = function_.terms.repeated(function_.terms.convert(Type::index(), wide)), .wide = wide};
            }
            ++number;
        }
    }

    CFunction& function_;
    const Ir& ir_;
    std::map<VarId, Held> variables_;
    std::map<BufferId, Held> buffers_;
};

Listing write_root(Module& module, std::string_view name, StmtId root) {
    const machine::Program program =
        machine::translate(module.ir, root,
                           {.strict_float = !module.floats.reorders,
                            .compiles_root = true,
                            .keeps_form = true,
                            .device_values = [&](StmtId kernel) { return module.request.device->values_for(kernel); }});
    const machine::Entry& entry = program.entry.value();
    CFunction function(module, program, root);
    Inputs inputs(function);
    Frame frame;
    for (const machine::Entry::Slot& slot : entry.slots) {
        frame[slot.offset] = inputs[slot];
    }
    write_unit(function, entry.instance, frame);
    module.define(function.print(fmt::format("static int {}(lw_run *$0, void **$1)", name), function.arguments));
    module.definitions.lines.pop_back();
    return std::exchange(module.definitions, {});
}

} // namespace
} // namespace c

CSource write_c(const CRequest& request) {
    const bool is_strict = request.pipeline.strict_float || request.target.has("strict_float");
    const bool fuses = !is_strict && request.target.flag("fast-math-contract");
    c::Module module{request, *request.pipeline.ir, {.fuses = fuses, .reorders = !is_strict}};
    CSource source;
    source.compute = c::write_root(module, "lw_compute", request.lowered.program);
    source.query = c::write_root(module, "lw_query", request.query.program);
    source.operations = std::string(fuses ? "" : c::no_contraction) + module.library.text();
    source.uses_openmp = module.uses_openmp;
    return source;
}

} // namespace lw::source
