#include "app/window/target/target_facts.h"

#include "engine/target/registry.h"
#include "views/common/text/format.h"

#include <QStringList>

namespace lw {
namespace {

QString widest_vectors(const Target& target) {
    const std::pair<const char*, const char*> sets[] = {
        {"avx512", "AVX-512"}, {"avx2", "AVX2"}, {"avx", "AVX"}, {"sse41", "SSE4.1"}};
    for (const auto& [feature, name] : sets) {
        if (target.implies(feature)) {
            return name;
        }
    }
    if (target.arch == "x86") {
        return "SSE2";
    }
    return target.arch == "arm" ? "NEON" : "";
}

QString machine_name(const Target& target) {
    const Target& host = host_target();
    if (target.arch != host.arch || target.bits != host.bits || target.os != host.os) {
        return QString::fromStdString(target.arch + '-' + std::to_string(target.bits) + '-' + target.os);
    }
    return short_string(target).starts_with("host") ? "host" : QString::fromStdString(target.arch);
}

} // namespace

TargetFacts facts_of_target(const std::string& text) {
    const std::string preset = qEnvironmentVariable("HL_TARGET").toStdString();
    TargetFacts facts{.text = !text.empty() ? text : preset.empty() ? "host" : preset};
    facts.target = parse_target(facts.text).target;
    if (!facts.target) {
        return facts;
    }
    facts.why_not_run = as_sentence(why_cannot_run(*facts.target).value_or(""));
    facts.why_not_listed = as_sentence(why_cannot_list(*facts.target).value_or(""));
    facts.on_vulkan = facts.target->runs_on_vulkan();
    if (const std::vector<DeviceApi> apis = facts.target->device_apis(); !apis.empty()) {
        facts.api = QString::fromStdString(std::string(to_string(apis.front())));
    }
    return facts;
}

QString TargetFacts::summary() const {
    if (!target) {
        return QString::fromStdString(text);
    }
    const QString machine = machine_name(*target);
    QStringList parts;
    if (api.isEmpty()) {
        parts << machine << widest_vectors(*target);
    } else {
        parts << (machine == "host" ? "" : machine) << (has_stand_in() ? api + " on Vulkan" : api);
    }
    parts << (target->has("strict_float") ? "strict float" : "");
    if (!target->host.options.empty()) {
        parts << format_count(std::ssize(target->host.options), "option");
    }
    parts.removeAll(QString());
    return parts.join(" · ");
}

} // namespace lw
