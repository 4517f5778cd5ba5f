#include "engine/analysis/advice/advice.h"
#include "engine/analysis/cost/sheet.h"
#include "engine/analysis/figures.h"
#include "engine/base/diff.h"
#include "engine/export/report/sections.h"

#include <algorithm>
#include <filesystem>

namespace lw::report {
namespace {

/// One row of the profile.
struct TimeRow {
    std::string name;
    FuncId func;
    double ms = 0;
    /// A class.
    std::string_view kind;
    /// In place of its figures.
    std::string excuse;
};

std::vector<TimeRow> time_rows(const Profile& profile) {
    std::vector<TimeRow> rows;
    for (const Profile::Stage& stage : profile.stages) {
        const auto host = std::ranges::find(profile.stages, stage.timed_with, &Profile::Stage::stage);
        rows.push_back({stage.name, stage.func, stage.ms, "own",
                        host == profile.stages.end() ? "" : "in the kernel of " + host->name});
    }
    for (const TimeRow& rest :
         {TimeRow{"copies", {}, profile.copy_ms, "other"}, TimeRow{"other", {}, profile.unattributed_ms, "other"},
          TimeRow{"idle", {}, profile.idle_ms, "idle"}}) {
        if (rest.ms > 0) {
            rows.push_back(rest);
        }
    }
    for (const Profile::Inlined& inlined : profile.inlined) {
        rows.push_back({inlined.name, inlined.func, inlined.time.ms, "inlined"});
    }
    return rows;
}

std::string time_row_html(const Page& page, const TimeRow& row, const Profile& profile, double longest_ms) {
    std::string html = fmt::format(R"(<tr class="{} {}"{}><th>{}{}{}</th>)", row.kind, page.colour_class(row.func),
                                   page.links({row.func}), page.swatch(row.func), escaped(row.name),
                                   in_span("note", row.kind == "inlined" ? "inlined, and counted above" : ""));
    if (!row.excuse.empty()) {
        return html + fmt::format("<td colspan=\"3\" class=\"words\">{}</td></tr>\n", escaped(row.excuse));
    }
    return html + fmt::format("<td>{}</td><td>{}</td><td class=\"wide\"><i class=\"bar\"><i "
                              "style=\"width:{:.1f}%\"></i></i></td></tr>\n",
                              time_text(row.ms), percent(profile.share(row.ms)),
                              longest_ms > 0 ? 100 * row.ms / longest_ms : 0);
}

std::string device_table(const Page& page, const Profile& profile) {
    using Kind = Profile::DeviceWork::Kind;
    std::string rows;
    for (const Profile::DeviceWork& work : profile.device_work) {
        const std::string_view what = work.kind == Kind::Dispatch       ? "dispatch"
                                      : work.kind == Kind::CopyToDevice ? "copy to the device"
                                                                        : "copy to the host";
        const std::string remark =
            list_text({work.count != 1 ? fmt::format("{:g} times", work.count) : "",
                       work.bytes > 0 ? bytes_text(work.bytes) : "", work.outside_total ? "not in the total" : ""});
        rows += fmt::format("<tr{}><th>{}{}{}</th><td>{}</td><td class=\"wide words\">{}</td></tr>\n",
                            page.links({work.func}), page.swatch(work.func), escaped(work.name), in_span("note", what),
                            time_text(work.ms), remark);
    }
    return rows.empty() ? rows : fmt::format("<h3>On {}</h3>\n<table>\n{}</table>\n", escaped(profile.device), rows);
}

std::string cost_cell(const CostSheet::Figure* figure) {
    if (figure == nullptr) {
        return "<td></td>";
    }
    return fmt::format(R"(<td{} title="{}">{}</td>)", figure->stands_out ? R"( class="stands-out")" : "",
                       escaped(figure->remark), escaped(figure->value));
}

std::string cost_table(const Page& page, const CostSheet& sheet, std::span<const CostItemInfo> items) {
    std::vector<CostItemInfo> columns;
    std::ranges::copy_if(items, std::back_inserter(columns), [&](const CostItemInfo& info) {
        return std::ranges::any_of(sheet.rows,
                                   [&](const CostSheet::Row& row) { return row.find(info.item) != nullptr; });
    });
    if (columns.empty()) {
        return "";
    }
    std::string html = "<thead><tr><th>Stage</th>";
    for (const CostItemInfo& column : columns) {
        html += fmt::format(R"(<td title="{}">{}</td>)", escaped(column.meaning), escaped(column.title));
    }
    html += "</tr></thead>\n";
    for (const CostSheet::Row& row : sheet.rows) {
        html += fmt::format(R"(<tr class="{}"{}><th>{}{}</th>)", row.stage ? "own" : "inlined", page.links({row.func}),
                            page.swatch(row.func), escaped(row.name));
        for (const CostItemInfo& column : columns) {
            html += cost_cell(row.find(column.item));
        }
        html += "</tr>\n";
    }
    return fmt::format("<div class=\"scrolls\"><table>\n{}</table></div>\n", html);
}

std::string figures_table(const CostSheet::Row& row) {
    std::string html;
    for (const CostSheet::Figure& figure : row.figures) {
        const CostItemInfo& info = cost_items()[static_cast<size_t>(figure.item)];
        html += fmt::format("<tr><td class=\"words\" title=\"{}\">{}</td>{}<td class=\"wide words\">{}</td></tr>\n",
                            escaped(info.meaning), escaped(info.title), cost_cell(&figure), escaped(figure.remark));
    }
    return fmt::format("<table class=\"figures\">\n{}</table>\n", html);
}

std::string fix_html(const Page& page, const Advice::Fix& fix) {
    const std::string& source = (*page.result().sources)[fix.edit.file].text();
    const std::string fixed = edited(source, fix.edit);
    std::string lines;
    for (const DiffLine& line : diff_texts(source, fixed)) {
        const size_t indent = line.text.find_first_not_of(" \t\r");
        if (line.kind != DiffLine::Kind::Same && indent != std::string::npos) {
            lines += in_span(line.kind == DiffLine::Kind::Added ? "added" : "removed", line.text.substr(indent));
        }
    }
    return fmt::format("<p class=\"fix\">{}:</p><pre>{}</pre>", escaped(fix.summary), lines);
}

} // namespace

std::string profile_html(const Page& page, const Profile& profile) {
    const std::vector<TimeRow> rows = time_rows(profile);
    const double longest_ms = rows.empty() ? 0 : std::ranges::max(rows, {}, &TimeRow::ms).ms;
    std::string html = "<table>\n<thead><tr><th>Stage</th><td>Time</td><td>Share</td><td></td></tr></thead>\n";
    for (const TimeRow& row : rows) {
        html += time_row_html(page, row, profile, longest_ms);
    }
    html += fmt::format("<tfoot><tr><th>Total</th><td>{}</td><td></td><td></td></tr></tfoot>\n</table>\n",
                        time_text(profile.total_ms));
    return html + device_table(page, profile);
}

std::string cost_html(const Page& page, const CostSheet& sheet) {
    std::string notes;
    for (const std::string& note : sheet.notes) {
        notes += fmt::format("<p class=\"note\">{}</p>\n", escaped(note));
    }
    // What the schedule asks for, then what comes of it. One table would not fit half a screen.
    const auto counted = static_cast<size_t>(CostSheet::Item::Arithmetic);
    const std::string tables =
        cost_table(page, sheet, cost_items().first(counted)) + cost_table(page, sheet, cost_items().subspan(counted));
    std::string details;
    for (const CostSheet::Row& row : sheet.rows) {
        details += fmt::format("<details><summary>{}<code>{}</code></summary>{}</details>\n", page.swatch(row.func),
                               escaped(row.name), figures_table(row));
    }
    return block("The whole run", "", figures_table(sheet.whole) + notes) + block("Each stage", "", tables) +
           block("In detail", "", details);
}

std::string advice_html(const Page& page, std::span<const Advice> advice) {
    std::string html;
    for (const Advice& one : advice) {
        html += fmt::format(R"(<div class="advice"{}><h3>{}{})", page.links({one.func, one.place, one.span}),
                            escaped(title_of(one.kind)), in_span("stake", stake_text(one)));
        if (one.span) {
            const SourceFile& file = (*page.result().sources)[one.span.file];
            const std::string name = std::filesystem::path(file.path()).filename();
            html += fmt::format(R"(<a href="#{}">{}{}</a>)", page.line_id(one.span),
                                one.span.file == FileId{0} ? "line " : escaped(name) + ':',
                                file.position(one.span.begin).line);
        }
        html += fmt::format("</h3><p>{}</p>", escaped(one.message));
        for (const Diagnostic::Note& note : one.notes) {
            html += fmt::format("<p class=\"note\">{}</p>", escaped(note.message));
        }
        html += fmt::format("{}</div>\n", one.fix ? fix_html(page, *one.fix) : "");
    }
    return html.empty() ? "<p class=\"note\">Nothing in this schedule is known to cost much time.</p>\n" : html;
}

} // namespace lw::report
