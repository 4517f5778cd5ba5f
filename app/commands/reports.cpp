#include "app/commands/reports.h"

#include "app/commands/disturbance_report.h"
#include "app/commands/json_line.h"
#include "engine/analysis/figures.h"
#include "engine/pipeline/pipeline.h"
#include "engine/runtime/samples.h"

#include <array>

namespace lw {
namespace {

std::string stage_name(const MeasuredResult& result, StageId stage) {
    return result.lowered->pipeline->name_of(stage);
}

Json device_json(const MeasuredResult& result) {
    constexpr std::array kinds{"dispatch", "copy_to_device", "copy_to_host"};
    Json json;
    json["name"] = result.profile.device;
    json["software"] = result.profile.device_is_software;
    Json& rows = json["work"] = Json::array();
    for (const Profile::DeviceWork& work : result.profile.device_work) {
        Json& row = rows.emplace_back();
        row["kind"] = kinds.at(static_cast<size_t>(work.kind));
        row["name"] = work.name;
        row["count"] = work.count;
        row["ms"] = work.ms;
        row["in_total"] = !work.outside_total;
        if (work.kind != Profile::DeviceWork::Kind::Dispatch) {
            row["bytes"] = work.bytes;
        }
        for (const StageId stage : work.stages) {
            row["stages"].push_back(stage_name(result, stage));
        }
    }
    return json;
}

void add_figures(Json& json, const MeasuredResult& result) {
    json["lower_ms"] = result.lowered->lower_ms;
    json["compile_ms"] = result.compiled.compile_ms;
    json["run_ms"] = result.run_ms;
    json["best_ms"] = result.best_ms;
    json["spread"] = result.spread;
    json["disturbance"] = disturbance_word(result.disturbance);
    json["runs"] = result.runs;
    json["threads"] = result.threads;
    Json& stages = json["stages"] = Json::array();
    for (const Profile::Stage& stage : result.profile.stages) {
        Json& row = stages.emplace_back();
        row["name"] = stage.name;
        row["ms"] = stage.ms;
        if (stage.timed_with) {
            row["timed_with"] = stage_name(result, stage.timed_with);
        }
    }
    json["idle_ms"] = result.profile.idle_ms;
    json["unattributed_ms"] = result.profile.unattributed_ms;
    json["heap_bytes"] = result.samples->heap_bytes;
    json["live_bytes"] = result.samples->live_bytes;
    json["stack_bytes"] = result.samples->stack_bytes;
    if (!result.profile.device.empty()) {
        json["copy_ms"] = result.profile.copy_ms;
        json["device"] = device_json(result);
    }
}

Json event_named(std::string_view name, Revision revision) {
    Json json;
    json["event"] = name;
    json["revision"] = revision;
    return json;
}

Json event_of(const LoweredResult& result) {
    Json json = event_named("lowered", result.revision);
    json["lower_ms"] = result.lower_ms;
    json["diagnostics"] = diagnostics_json(result.diagnostics, *result.sources);
    return json;
}

Json event_of(const CompiledResult& result) {
    Json json = event_named("compiled", result.revision);
    json["compile_ms"] = result.compile_ms;
    json["units"] = result.units;
    json["units_compiled"] = result.units_compiled;
    json["kernels"] = result.kernels;
    json["kernels_compiled"] = result.kernels_compiled;
    return json;
}

Json event_of(const MeasuredResult& result) {
    Json json = event_named("measured", result.revision);
    add_figures(json, result);
    json["settled"] = result.settled;
    return json;
}

Json event_of(const FailedResult& result) {
    Json json = event_named("error", result.revision);
    json["diagnostics"] = diagnostics_json(result.diagnostics, *result.sources);
    return json;
}

Json event_of(const VerifiedResult&) {
    return {};
}

Json event_of(const TimelineResult&) {
    return {};
}

Json event_of(const StageImageResult&) {
    return {};
}

Json event_of(const ComparedResult&) {
    return {};
}

Json event_of(const ListingResult&) {
    return {};
}

std::string place_of_run(const MeasuredResult& result) {
    std::string threads = count_text(result.threads, "thread");
    if (result.profile.device.empty()) {
        return threads;
    }
    const std::string device = result.profile.device_is_software ? "a software device" : "the device";
    return result.compiled.units > 0 ? fmt::format("{} and {}", threads, device) : device;
}

std::string compiled_text(const CompiledResult& result) {
    const std::string units = fmt::format("{} of {}", result.units_compiled, count_text(result.units, "unit"));
    const std::string kernels = fmt::format("{} of {}", result.kernels_compiled, count_text(result.kernels, "kernel"));
    return result.kernels == 0 ? units : result.units == 0 ? kernels : fmt::format("{} and {}", units, kernels);
}

} // namespace

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics, const Sources& sources) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        const SourceFile& file = sources[diagnostic.span ? diagnostic.span.file : FileId{0}];
        const Position position = file.position(diagnostic.span.begin);
        Json& entry = list.emplace_back();
        entry["file"] = file.path();
        entry["line"] = position.line;
        entry["column"] = position.column;
        entry["severity"] = to_string(diagnostic.severity);
        entry["message"] = diagnostic.message;
    }
    return list;
}

std::string bench_text(const MeasuredResult& result) {
    const LoweredResult& lowered = *result.lowered;
    std::string text;
    for (const Parameters::Buffer& output : lowered.parameters.outputs) {
        text += fmt::format("{}: {}, {}\n", output.name, to_string(output.type), to_string(output.shape));
    }
    text += fmt::format("{} ±{:.1f}%, the median of {} on {}; best {}\n{}\n", time_text(result.run_ms),
                        result.spread * 100, count_text(result.runs, "run"), place_of_run(result),
                        time_text(result.best_ms), disturbance_line(result.disturbance));
    text += to_text(result.profile);
    return text + fmt::format("\nlowered in {}; compiled {} in {}\n", time_text(lowered.lower_ms),
                              compiled_text(result.compiled), time_text(result.compiled.compile_ms));
}

std::string bench_json(const MeasuredResult& result) {
    Json json;
    add_figures(json, result);
    return json_line(json);
}

std::string event_json(const Result& result) {
    const Json json = std::visit([](const auto& kind) { return event_of(*kind); }, result);
    return json.is_null() ? "" : json_line(json);
}

} // namespace lw
