#include "engine/live/history/history.h"

#include "engine/analysis/figures.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/results.h"

#include <algorithm>

namespace lw {
namespace {

std::string sizes_text(const Parameters& parameters) {
    std::vector<std::string> sizes;
    for (const Parameters::Buffer& output : parameters.outputs) {
        if (const std::string size = to_string(output.shape); std::ranges::count(sizes, size) == 0) {
            sizes.push_back(size);
        }
    }
    return list_text(sizes);
}

/// A binding that changes nothing, such as a slider that is back at its default, is left out.
std::string inputs_text(const Parameters& parameters) {
    std::vector<std::string> bound;
    const auto note = [&](const std::string& name, const std::string& value, const std::string& unbound) {
        if (value != unbound) {
            bound.push_back(fmt::format("{} = {}", name, value));
        }
    };
    for (const Parameters::Buffer& input : parameters.inputs) {
        note(input.name, input.binding, "");
    }
    for (const Parameters::ScalarParam& scalar : parameters.scalars) {
        note(scalar.name, to_binding(scalar.value), to_binding(scalar.unbound));
    }
    for (const Parameters::GeneratorParam& param : parameters.generator_params) {
        note(param.name, param.value, param.unbound);
    }
    // Moving a declaration changes no condition.
    std::ranges::sort(bound);
    return list_text(bound);
}

} // namespace

RunConditions conditions_of(const MeasuredResult& measured) {
    const LoweredResult& lowered = *measured.lowered;
    const Request& request = lowered.request;
    return {.size = sizes_text(lowered.parameters),
            .inputs = inputs_text(lowered.parameters),
            .target = list_text({lowered.target, count_text(measured.threads, "thread")}),
            .pipeline = request.pipeline > 1 ? std::to_string(request.pipeline) : request.generator};
}

std::shared_ptr<const Version> History::find(int number) const {
    const auto found = std::ranges::find(versions, number, &Version::number);
    return found != versions.end() ? *found : nullptr;
}

std::shared_ptr<const Version> History::best(const RunConditions& conditions) const {
    std::shared_ptr<const Version> fastest;
    for (const std::shared_ptr<const Version>& version : versions) {
        if (version->conditions == conditions && (!fastest || version->run_ms < fastest->run_ms)) {
            fastest = version;
        }
    }
    return fastest;
}

std::vector<std::string> History::marks(size_t index) const {
    std::vector<std::string> changed;
    const auto check = [&](const char* word, std::string RunConditions::* field) {
        if (index > 0 && versions.at(index)->conditions.*field != versions.at(index - 1)->conditions.*field) {
            changed.emplace_back(word);
        }
    };
    check("size", &RunConditions::size);
    check("inputs", &RunConditions::inputs);
    check("target", &RunConditions::target);
    check("pipeline", &RunConditions::pipeline);
    return changed;
}

} // namespace lw
