#include "engine/analysis/nest_text.h"

#include "engine/analysis/figures.h"

#include <fmt/core.h>

namespace lw {

namespace {

NestLine line_of(const Nest::Node& node, const Nest::Loop& loop) {
    NestLine line{fmt::format("{} {}", loop_word(loop.kind), loop.name)};
    line.text += loop.trips || !node.skipped ? " ×" + extents_text({loop.trips}) : "";
    line.add_remark(loop.outermost ? "of " + node.name : "");
    line.add_remark(loop_remark(loop));
    return line;
}

NestLine line_of(const Nest::Node& node, const Nest::Allocation& storage) {
    NestLine line{fmt::format("{} {}: {}", storage.callers ? "buffer" : "allocate", node.name, storage.type)};
    line.text += storage.extents.empty() ? "" : " " + extents_text(storage.extents);
    line.add_remark(storage.bytes ? bytes_text(*storage.bytes) : "");
    line.add_remark(storage.callers ? "the caller's" : "");
    line.add_remark(home_remark(storage));
    if (storage.folded) {
        line.add_remark(storage.folded_from ? fmt::format("folded from {}", *storage.folded_from) : "folded");
    }
    line.add_remark(list_text(storage.notes));
    return line;
}

NestLine line_of(const Nest::Node&, const Nest::Mark& mark) {
    return {mark.keyword, mark.text};
}

NestLine line_of(const Nest::Node& node, const Nest::Branch& branch) {
    NestLine line{branch.keyword + (branch.condition.empty() ? "" : " ") + branch.condition, "of " + node.name};
    line.add_remark(branch_remark(branch));
    line.add_remark(branch.failure ? "fails: " + *branch.failure : "");
    return line;
}

NestLine line_of(const Nest::Node& node, const Nest::Compute& compute) {
    constexpr size_t most_named = 3;
    NestLine line{"compute " + node.name, compute.remark};
    for (const Nest::Mark& mark : compute.marks) {
        line.add_remark(mark.keyword + (mark.keyword == "where" ? " " : ": ") + mark.text);
    }
    if (compute.inlined.size() > most_named) {
        line.add_remark(fmt::format("inlines {} Funcs", compute.inlined.size()));
    } else {
        for (const std::string& name : compute.inlined) {
            line.add_remark(&name == compute.inlined.data() ? "inlines " + name : name);
        }
    }
    return line;
}

NestLine line_of(const Nest::Node& node, const Nest::Kernel& kernel) {
    return {"kernel " + node.name, list_text(launch_clauses(kernel))};
}

NestLine line_of(const Nest::Node&, const Nest::Barrier& barrier) {
    return {"barrier", std::string(barrier_remark(barrier))};
}

NestLine line_of(const Nest::Node& node, const Nest::Copy& copy) {
    NestLine line{fmt::format("copy {} {}", node.name, copy_direction(copy))};
    line.add_remark(copy.bytes ? bytes_text(*copy.bytes) : "");
    line.add_remark(copy.outside_total ? "timed apart" : "");
    return line;
}

std::string grid_text(const std::vector<Nest::Count>& extents, std::string_view noun) {
    if (extents.size() <= 1 && (extents.empty() || extents[0])) {
        return count_text(extents.empty() ? 1 : *extents[0], noun);
    }
    return fmt::format("{} {}s", extents_text(extents, " × "), noun);
}

void add_lines(const std::vector<Nest::Node>& nodes, size_t depth, std::vector<NestLine>& lines) {
    for (const Nest::Node& node : nodes) {
        lines.push_back(nest_line(node));
        lines.back().text.insert(0, 2 * depth, ' ');
        add_lines(node.children, depth + 1, lines);
    }
}

} // namespace

NestLine nest_line(const Nest::Node& node) {
    return std::visit([&](const auto& what) { return line_of(node, what); }, node.what);
}

std::string extents_text(const std::vector<Nest::Count>& extents, std::string_view times) {
    std::string text;
    for (const Nest::Count& extent : extents) {
        text.append(text.empty() ? "" : times).append(extent ? std::to_string(*extent) : "?");
    }
    return text;
}

std::string_view loop_word(LoopKind kind) {
    constexpr std::string_view words[] = {"for", "parallel", "vector", "unrolled", "blocks", "threads", "lanes"};
    return words[static_cast<int>(kind)];
}

std::string_view branch_remark(const Nest::Branch& branch) {
    return branch.taken ? "taken" : "not taken";
}

std::vector<std::string> launch_clauses(const Nest::Kernel& kernel) {
    std::vector<std::string> clauses{grid_text(kernel.blocks, "block"), grid_text(kernel.threads, "thread")};
    if (kernel.shared_bytes != 0) {
        clauses.push_back(kernel.shared_bytes ? bytes_text(*kernel.shared_bytes) + " shared" : "shared memory");
    }
    return clauses;
}

std::string_view copy_direction(const Nest::Copy& copy) {
    return copy.to == MemorySide::Device ? "to device" : "to host";
}

std::string home_remark(const Nest::Allocation& storage) {
    constexpr const char* remarks[] = {"", "on the device", "on host and device", "in shared memory", "in registers"};
    return remarks[static_cast<int>(storage.home)];
}

std::string_view barrier_remark(const Nest::Barrier& barrier) {
    return barrier.fences_device_memory ? "all threads wait, for device memory too" : "all threads wait";
}

std::string list_text(const std::vector<std::string>& clauses) {
    NestLine line;
    for (const std::string& clause : clauses) {
        line.add_remark(clause);
    }
    return line.remark;
}

std::string loop_remark(const Nest::Loop& loop) {
    return list_text({loop.guests.empty() ? "" : "shared with " + list_text(loop.guests), loop.remark});
}

std::string to_text(const Nest& nest) {
    std::vector<NestLine> lines;
    add_lines(nest.roots, 0, lines);
    size_t width = 0;
    for (const NestLine& line : lines) {
        width = std::max(width, character_count(line.text));
    }
    std::string text;
    for (const NestLine& line : lines) {
        text += (line.remark.empty() ? line.text : padded(line.text, width + 3) + line.remark) + '\n';
    }
    return text;
}

} // namespace lw
