#include "engine/analysis/figures.h"
#include "engine/analysis/profile.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

std::string name_of_stage(const Profile& profile, StageId stage) {
    const auto found = std::ranges::find(profile.stages, stage, &Profile::Stage::stage);
    return found == profile.stages.end() ? "" : found->name;
}

std::string title_of_work(const Profile& profile, const Profile::DeviceWork& work) {
    using Kind = Profile::DeviceWork::Kind;
    if (work.kind != Kind::Dispatch) {
        return fmt::format("copy {} to the {}", work.name, work.kind == Kind::CopyToDevice ? "device" : "host");
    }
    std::vector<std::string> others;
    for (const StageId stage : work.stages) {
        if (stage != work.stage) {
            others.push_back(name_of_stage(profile, stage));
        }
    }
    if (others.size() > 3) {
        return fmt::format("dispatch {}, with {} more stages", work.name, others.size());
    }
    return fmt::format("dispatch {}{}{}", work.name, others.empty() ? "" : ", with ", fmt::join(others, ", "));
}

std::string inlined_table(const Profile& profile) {
    size_t width = 0;
    for (const Profile::Inlined& func : profile.inlined) {
        width = std::max(width, character_count(func.name));
    }
    std::string text = "\nInlined, and so a part of the times above:\n";
    for (const Profile::Inlined& func : profile.inlined) {
        std::vector<std::string> consumers;
        consumers.reserve(func.time.parts.size());
        for (const Profile::Part& part : func.time.parts) {
            consumers.push_back(name_of_stage(profile, part.stage));
        }
        text += fmt::format("{} {:>9} {:>6.1f}%  in {}\n", padded(func.name, width), time_text(func.time.ms),
                            100 * profile.share(func.time.ms), fmt::join(consumers, ", "));
    }
    return text;
}

std::string device_table(const Profile& profile) {
    size_t width = 0;
    for (const Profile::DeviceWork& work : profile.device_work) {
        width = std::max(width, character_count(title_of_work(profile, work)));
    }
    std::string text =
        fmt::format("\nOn {}{}:\n", profile.device,
                    profile.device_is_software ? ", a software device, whose times say little of a GPU's" : "");
    for (const Profile::DeviceWork& work : profile.device_work) {
        text += fmt::format("{} {:>9}", padded(title_of_work(profile, work), width), time_text(work.ms));
        text += work.count != 1 ? fmt::format("  {:g} times", work.count) : "";
        text += work.bytes > 0 ? "  " + bytes_text(work.bytes) : "";
        text += work.outside_total ? ", not in the total\n" : "\n";
    }
    return text;
}

} // namespace

std::string to_text(const Profile& profile) {
    constexpr double bar_cells = 30;
    std::vector<std::pair<std::string, double>> rows;
    rows.reserve(profile.stages.size() + 3);
    for (const Profile::Stage& stage : profile.stages) {
        rows.emplace_back(stage.name, stage.ms);
    }
    if (profile.copy_ms > 0) {
        rows.emplace_back("(copies)", profile.copy_ms);
    }
    if (profile.idle_ms > 0) {
        rows.emplace_back("(idle)", profile.idle_ms);
    }
    if (profile.unattributed_ms > 0) {
        rows.emplace_back("(unattributed)", profile.unattributed_ms);
    }
    size_t width = std::string_view("Stage").size();
    for (const auto& [name, ms] : rows) {
        width = std::max(width, character_count(name));
    }

    std::string text = fmt::format("{} {:>9} {:>7}\n", padded("Stage", width), "Time", "Share");
    for (size_t row = 0; row < rows.size(); row++) {
        const auto& [name, ms] = rows[row];
        if (const StageId host = row < profile.stages.size() ? profile.stages[row].timed_with : StageId{}) {
            text += fmt::format("{}   in the kernel of {}\n", padded(name, width), name_of_stage(profile, host));
            continue;
        }
        text += fmt::format("{} {:>9} {:>6.1f}%", padded(name, width), time_text(ms), 100 * profile.share(ms));
        for (int cell = 0; cell < std::lround(bar_cells * profile.share(ms)); cell++) {
            text += cell == 0 ? "  █" : "█";
        }
        text += '\n';
    }
    text += fmt::format("{} {:>9}\n", padded("Total", width), time_text(profile.total_ms));
    text += profile.inlined.empty() ? "" : inlined_table(profile);
    return profile.device.empty() ? text : text + device_table(profile);
}

} // namespace lw
