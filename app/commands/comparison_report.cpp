#include "app/commands/comparison_report.h"

#include "app/commands/disturbance_report.h"
#include "app/commands/json_line.h"
#include "engine/analysis/figures.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lw {
namespace {

constexpr size_t time_column = 11;

const Diff& diff_named(const Explanation& explanation, const std::string& name) {
    return name == "text" ? explanation.text : name == "loops" ? explanation.nest : explanation.lowered;
}

std::string verdict_sentence(const TimeChange& total) {
    if (total.verdict == TimeChange::Verdict::WithinNoise) {
        return fmt::format("B is within noise of A: it takes {:.2f} to {:.2f} times as long{}", total.low, total.high,
                           is_conclusive(total) ? "" : ". The times vary, and a quieter machine would tell more");
    }
    const bool is_faster = total.verdict == TimeChange::Verdict::Faster;
    return fmt::format("B is {} than A: between {} and {}", to_string(total),
                       ratio_text(is_faster ? 1 / total.high : total.low),
                       ratio_text(is_faster ? 1 / total.low : total.high));
}

std::string heading_of(const ComparedResult& compared) {
    const std::string& before = compared.before.lowered->request.path;
    const std::string& after = compared.after.lowered->request.path;
    const size_t width = std::max(character_count(before), character_count(after)) + 3;
    const Shape& size = compared.after.lowered->parameters.outputs.front().shape;
    const Profile& profile = compared.after.profile;
    return fmt::format("A  {}{}\nB  {}{}\n\n{}\n{} in turns{} on {}\n", padded(before, width),
                       time_text(compared.total.before_ms), padded(after, width), time_text(compared.total.after_ms),
                       verdict_sentence(compared.total), count_text(compared.rounds, "round"),
                       size.empty() ? "" : fmt::format(", at {}", to_string(size)),
                       profile.device.empty() ? count_text(profile.threads, "thread") : profile.device);
}

std::string table_row(const std::string& name, size_t width, const std::array<std::string, 4>& cells) {
    return fmt::format("{}{}{}{}{}\n", padded(name, width), padded(cells[0], time_column),
                       padded(cells[1], time_column), padded(cells[2], time_column), cells[3]);
}

std::array<std::string, 4> cells_of(const TimeChange& change) {
    const double lost = change.lost_ms();
    return {time_text(change.before_ms), time_text(change.after_ms),
            fmt::format("{}{}", lost < 0 ? "-" : "+", time_text(std::abs(lost))), to_string(change)};
}

/// It has no verdict.
TimeChange copies_of(const ComparedResult& compared) {
    return {compared.before.profile.copy_ms, compared.after.profile.copy_ms};
}

std::string count_line(const Explanation::Count& count) {
    return fmt::format("{}: {} → {}\n", count.label, count.before, count.after);
}

std::string stage_text(const Explanation::Stage& stage, size_t width) {
    std::array<std::string, 4> cells = cells_of(stage.time.change);
    if (!stage.remark.empty()) {
        cells.at(stage.time.before ? 1 : 0).clear();
        cells[3] = stage.remark;
    }
    std::string text = table_row(stage.time.name, width, cells);
    for (const Explanation::Item& directive : stage.directives) {
        text += fmt::format("    {} {}\n", directive.added ? '+' : '-', directive.text);
    }
    for (const Explanation::Count& count : stage.counts) {
        text += fmt::format("      {}", count_line(count));
    }
    for (const Explanation::Item& advice : stage.advice) {
        text += fmt::format("    {} advice: {}\n", advice.added ? '+' : '-', advice.text);
    }
    return text;
}

/// What is infinite comes out as null.
void add_change(Json& json, const TimeChange& change) {
    json["verdict"] = verdict_word(change.verdict);
    json["ratio"] = change.ratio;
    json["low"] = change.low;
    json["high"] = change.high;
    json["a_ms"] = change.before_ms;
    json["b_ms"] = change.after_ms;
}

Json items_json(const std::vector<Explanation::Item>& items) {
    Json list = Json::array();
    for (const Explanation::Item& item : items) {
        list.push_back({{"only_in", item.added ? "b" : "a"}, {"text", item.text}});
    }
    return list;
}

Json changed_counts_json(const std::vector<Explanation::Count>& counts) {
    Json list = Json::array();
    for (const Explanation::Count& count : counts) {
        list.push_back({{"name", count.label}, {"a", count.before}, {"b", count.after}});
    }
    return list;
}

Json changed_stage_json(const Explanation::Stage& stage) {
    Json json;
    json["name"] = stage.time.name;
    add_change(json, stage.time.change);
    if (!stage.remark.empty()) {
        json["only_in"] = stage.time.before ? "a" : "b";
        json["remark"] = stage.remark;
    }
    json["directives"] = items_json(stage.directives);
    json["counts"] = changed_counts_json(stage.counts);
    json["advice"] = items_json(stage.advice);
    return json;
}

} // namespace

const std::vector<std::string>& diff_names() {
    static const std::vector<std::string> names{"text", "loops", "stmt"};
    return names;
}

std::string comparison_text(const ComparedResult& compared, const Explanation& explanation,
                            const std::vector<std::string>& diffs) {
    std::string text = heading_of(compared) + disturbance_line(compared.disturbance);
    for (const Explanation::Count& setting : explanation.settings) {
        text += count_line(setting);
    }
    size_t width = character_count("copies");
    for (const Explanation::Stage& stage : explanation.stages) {
        width = std::max(width, character_count(stage.time.name));
    }
    width += 3;
    text += '\n';
    text += table_row("stage", width, {"A", "B", "lost", "B is"});
    for (const Explanation::Stage& stage : explanation.stages) {
        text += stage_text(stage, width);
    }
    if (const TimeChange copies = copies_of(compared); copies.before_ms + copies.after_ms > 0) {
        std::array<std::string, 4> cells = cells_of(copies);
        cells[3] = "between host and device";
        text += table_row("copies", width, cells);
    }
    if (compared.idle.before_ms + compared.idle.after_ms > 0) {
        text += table_row("idle", width, cells_of(compared.idle));
    }
    for (const std::string& name : diffs) {
        const std::string hunks = unified_text(diff_named(explanation, name));
        text += fmt::format("\n--- A, {0}\n+++ B, {0}\n{1}", name, hunks.empty() ? "no difference\n" : hunks);
    }
    return text;
}

std::string comparison_json(const ComparedResult& compared, const Explanation& explanation,
                            const std::vector<std::string>& diffs) {
    Json json;
    add_change(json, compared.total);
    json["rounds"] = compared.rounds;
    json["disturbance"] = disturbance_word(compared.disturbance);
    json["threads"] = compared.after.profile.threads;
    json["settings"] = changed_counts_json(explanation.settings);
    json["stages"] = Json::array();
    for (const Explanation::Stage& stage : explanation.stages) {
        json["stages"].push_back(changed_stage_json(stage));
    }
    add_change(json["idle"], compared.idle);
    json["copies"] = {{"a_ms", copies_of(compared).before_ms}, {"b_ms", copies_of(compared).after_ms}};
    for (const std::string& name : diffs) {
        json["diffs"][name] = unified_text(diff_named(explanation, name));
    }
    return json_line(json);
}

} // namespace lw
