#include "engine/export/code/spirv/description.h"

#include "engine/export/code/spirv/host_steps.h"
#include "engine/ir/rewrite.h"
#include "engine/runtime/device/survey.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

/// It goes up when a host that was written for the last could go wrong.
constexpr int description_version = 1;

Json message_form(const std::string& message, std::span<const Expr> values) {
    Json types = Json::array();
    for (const Expr value : values) {
        types.push_back(to_string(value->type));
    }
    return {{"message", message}, {"types", types}};
}

class Describer {
public:
    Describer(const Subject& subject, std::span<const NamedKernel> kernels)
        : subject_(subject), pipeline_(subject.program.pipeline()), lowered_(*subject.program.lowered),
          ir_(*pipeline_.ir), kernels_(kernels), values_(ir_) {}

    Json describe() {
        Json json{{"about", export_mark},
                  {"format", "loopwright-spirv"},
                  {"version", description_version},
                  {"name", subject_.name},
                  {"target", to_string(subject_.program.target)},
                  {"parameters", parameters()},
                  {"buffers", Json::array()},
                  {"kernels", Json::array()}};
        for (const NamedKernel& kernel : kernels_) {
            json["kernels"].push_back(kernel_of(kernel));
        }
        HostSteps host = host_steps(pipeline_, lowered_.program, kernels_, values_);
        json["host_stages"] = report_host_stages(host.stages);
        json["steps"] = std::move(host.steps);
        // Describing one may name another.
        for (size_t done = 0; done < values_.buffers().size();) {
            json["buffers"].push_back(buffer_of(values_.buffers()[done++]));
        }
        json["shared"] = values_.shared();
        return json;
    }

private:
    Json parameters() {
        Json all = Json::array();
        for (const Parameter& parameter : subject_.parameters) {
            if (parameter.kind == Parameter::Kind::Scalar) {
                all.push_back(scalar_of(parameter));
            } else if (parameter.is_buffer()) {
                all.push_back(buffer_parameter(parameter));
            }
        }
        return all;
    }

    Json scalar_of(const Parameter& parameter) {
        const ScalarInput& scalar = parameter.scalar;
        Json json{{"name", values_.name_of(scalar.var)}, {"kind", "scalar"}, {"type", to_string(parameter.type)}};
        for (const auto& [key, value] : {std::pair("default", scalar.initial),
                                         {"estimate", scalar.estimate},
                                         {"min", scalar.min},
                                         {"max", scalar.max}}) {
            if (value) {
                json[key] = json_of(value->cast_to(parameter.type));
            }
        }
        return json;
    }

    Json buffer_parameter(const Parameter& parameter) {
        Json estimates = Json::array();
        for (const std::optional<Estimate>& estimate : parameter.estimates) {
            estimates.push_back(estimate ? Json{{"min", estimate->min}, {"extent", estimate->extent}} : Json());
        }
        // So that the caller's shapes keep their plain names.
        dimensions_of(ir_.buffers[parameter.buffer]);
        return {{"name", values_.name_of(parameter.buffer, parameter.name)},
                {"kind", parameter.kind == Parameter::Kind::Input ? "input" : "output"},
                {"type", to_string(parameter.type)},
                {"estimates", estimates}};
    }

    Json dimensions_of(const BufferInfo& buffer) {
        Json all = Json::array();
        for (const auto& [min, extent, stride] : buffer.dimensions) {
            all.push_back({{"min", values_.of(min)}, {"extent", values_.of(extent)}, {"stride", values_.of(stride)}});
        }
        return all;
    }

    /// In the parameters alone, so that a host can size its buffers before it takes a step.
    Json region_of(const Requirement& requirement) {
        Json all = Json::array();
        for (const auto& [min, max] : requirement.region) {
            all.push_back(
                {{"min", min ? values_.of(opener_(min)) : Json()}, {"max", max ? values_.of(opener_(max)) : Json()}});
        }
        return all;
    }

    Json buffer_of(BufferId id) {
        constexpr std::string_view kinds[] = {"input", "output", "internal", "constant"};
        const BufferInfo& buffer = ir_.buffers[id];
        Json json{{"name", values_.name_of(id)},
                  {"kind", kinds[static_cast<int>(buffer.kind)]},
                  {"type", to_string(buffer.type)}};
        if (buffer.kind != BufferKind::Internal) {
            json["dimensions"] = dimensions_of(buffer);
        }
        if (const auto touched = std::ranges::find(lowered_.requirements, id, &Requirement::buffer);
            touched != lowered_.requirements.end()) {
            json["touched"] = region_of(*touched);
        }
        if (buffer.kind == BufferKind::Constant) {
            const auto* bytes = reinterpret_cast<const uint8_t*>(buffer.contents.data());
            json["contents"] = fmt::format("{:02x}", fmt::join(bytes, bytes + buffer.contents.size(), ""));
        }
        return json;
    }

    static Json argument_block(const KernelCode& code) {
        if (code.arguments.empty()) {
            return {};
        }
        Json json{{"in", code.has_push_constants ? "push_constants" : "uniform_block"}};
        if (!code.has_push_constants) {
            json["binding"] = KernelCode::arguments_binding;
        }
        json["bytes"] = code.argument_bytes;
        for (const auto& [value, offset] : code.arguments) {
            json["members"].push_back({{"offset", offset}, {"type", to_string(value.type)}});
        }
        return json;
    }

    Json report_of(StmtId stmt) const {
        if (const auto* check = ir_[stmt].as<Check>()) {
            Json json = message_form(check->message, check->values);
            json["code"] = static_cast<int>(check->fault);
            return json;
        }
        return message_form("the device cut a loop short, so the result would be wrong", {});
    }

    Json status_block(const KernelCode& code) const {
        if (code.status_words == 0) {
            return {};
        }
        Json json{{"binding", KernelCode::status_binding},
                  {"words", code.status_words},
                  {"first_value_word", KernelCode::first_value_word},
                  {"reports", Json::array()}};
        for (const StmtId stmt : code.reports) {
            json["reports"].push_back(report_of(stmt));
        }
        for (const StmtId stmt : code.prints) {
            json["print_word"] = code.print_word;
            json["words_per_print"] = code.words_per_print;
            json["prints"].push_back(message_form(ir_[stmt].as<Print>()->message, ir_[stmt].as<Print>()->values));
        }
        return json;
    }

    Json kernel_of(const NamedKernel& kernel) {
        const KernelCode& code = kernel.glsl.code;
        Json features = Json::array();
        for (const KernelCode::Need& need : code.needs) {
            features.push_back(name_of(need.feature).word);
        }
        Json bindings = Json::array();
        for (int number = KernelCode::first_buffer_binding; const auto& [buffer, reads, writes] : code.buffers) {
            bindings.push_back(
                {{"binding", number++}, {"buffer", values_.name_of(buffer)}, {"reads", reads}, {"writes", writes}});
        }
        return {{"name", kernel.name},
                {"module", file_stem(subject_, kernel) + ".spv"},
                {"entry_point", "main"},
                {"source", file_stem(subject_, kernel) + ".comp"},
                {"stages", kernel.stages},
                {"features", features},
                {"bindings", bindings},
                {"arguments", argument_block(code)},
                {"specialization_constants", code.specialization_constants.size()},
                {"status", status_block(code)}};
    }

    std::vector<std::string> report_host_stages(std::span<const StageId> stages) const {
        std::vector<std::string> names;
        for (const StageId stage : stages) {
            if (std::ranges::count(names, pipeline_.name_of(stage)) == 0) {
                names.push_back(pipeline_.name_of(stage));
            }
        }
        if (!names.empty()) {
            subject_.program.front.diagnostics.notice(
                ir_.span(pipeline_.stages[stages.front()].origin),
                "'{}' {} on the CPU and in no module: a host must take the 'store' steps of {}.json itself",
                fmt::join(names, "', '"), names.size() == 1 ? "runs" : "run", subject_.name);
        }
        return names;
    }

    const Subject& subject_;
    const Pipeline& pipeline_;
    const Lowered& lowered_;
    const Ir& ir_;
    std::span<const NamedKernel> kernels_;
    JsonValues values_;
    Opener opener_{[this](VarId var) { return static_cast<bool>(ir_[var].definition); }};
};

} // namespace

std::string file_stem(const Subject& subject, const NamedKernel& kernel) {
    return subject.name + "." + kernel.name;
}

std::string describe_launches(const Subject& subject, std::span<const NamedKernel> kernels) {
    return laid_out(Describer(subject, kernels).describe());
}

} // namespace lw
