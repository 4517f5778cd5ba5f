#include "engine/analysis/cost/sheet.h"
#include "engine/analysis/figures.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

/// Leaves out the columns and rows that would be empty.
std::string cost_table(const CostSheet& sheet, std::span<const CostItemInfo> items) {
    std::vector<const CostSheet::Row*> rows;
    size_t name_width = std::string_view("Stage").size();
    for (const CostSheet::Row& row : sheet.rows) {
        if (std::ranges::any_of(items, [&](const CostItemInfo& info) { return row.find(info.item); })) {
            rows.push_back(&row);
        }
    }
    const auto name_of = [](const CostSheet::Row* row) { return row->stage ? row->name : row->name + " (inlined)"; };
    for (const CostSheet::Row* row : rows) {
        name_width = std::max(name_width, character_count(name_of(row)));
    }
    std::vector<std::string> lines{padded("Stage", name_width)};
    for (const CostSheet::Row* row : rows) {
        lines.push_back(padded(name_of(row), name_width));
    }
    for (const CostItemInfo& info : items) {
        std::vector<std::string> cells{info.title};
        for (const CostSheet::Row* row : rows) {
            cells.push_back(row->find(info.item) ? row->find(info.item)->value : "");
        }
        const size_t width = character_count(std::ranges::max(cells, {}, character_count));
        const bool is_empty = std::ranges::count(cells, "") == std::ssize(rows);
        for (size_t line = 0; line < lines.size() && !is_empty; line++) {
            lines[line] += std::string(2 + width - character_count(cells[line]), ' ') + cells[line];
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return rows.empty() ? "" : text + '\n';
}

} // namespace

std::span<const CostItemInfo> cost_items() {
    using enum CostSheet::Item;
    static constexpr CostItemInfo infos[] = {
        {Work, "Work",
         "Points computed over points needed. Above 1, tiles overlap, tails overshoot, or a Func is "
         "computed again at each use."},
        {Lanes, "Lanes", "How many points one step computes, on average."},
        {Tasks, "Tasks", "The turns of the parallel loops that it runs in."},
        {Memory, "Memory", "The most bytes that are allocated at once, on all threads together."},
        {WorkingSet, "Working set",
         "What it reads and writes in one turn of the innermost loop in which a Func is "
         "computed, or else in the whole run, and the first cache that holds so much."},
        {Allocations, "Allocations", "How often storage is allocated in one run. On the stack that costs nothing."},
        {Accesses, "Accesses",
         "How the lanes of its loads and stores lie in memory. Dense is cheapest; a gather or "
         "scatter works lane by lane."},
        {Arithmetic, "Arithmetic",
         "Operations on values per second, one for each lane, beside this machine's peak "
         "for 32-bit floats. Narrower types can pass that."},
        {CacheTraffic, "Loads, stores", "Bytes loaded and stored per second, beside the peak of the first cache."},
        {MemoryTraffic, "Root traffic",
         "Bytes of inputs, outputs and storage at the root per second, each once, "
         "beside the peak of main memory. Data that stay in a cache can pass that."},
        {Code, "Code", "The size of its code, with every copy that partitioning, unrolling and specializing made."},
        {Spills, "Spills", "Instructions in its worst loop that move values between registers and the stack."},
        {CompileTime, "Compile", "Its part of the time that the back end took."},
    };
    return infos;
}

std::string to_text(const CostSheet& sheet) {
    const auto counted = static_cast<size_t>(CostSheet::Item::Arithmetic);
    std::string text =
        cost_table(sheet, cost_items().first(counted)) + cost_table(sheet, cost_items().subspan(counted));
    text += sheet.whole.name + '\n';
    for (const CostSheet::Figure& figure : sheet.whole.figures) {
        text += fmt::format("  {:13} {:>11}{}{}\n", cost_items()[static_cast<size_t>(figure.item)].title, figure.value,
                            figure.remark.empty() ? "" : "  ", figure.remark);
    }
    text += sheet.notes.empty() ? "" : "\n";
    for (const std::string& note : sheet.notes) {
        text += note + '\n';
    }
    return text;
}

} // namespace lw
