#include "engine/backend/llvm/listing_loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

namespace lw {
namespace {

using LabelLines = std::unordered_map<std::string_view, int>;

/// The earliest label that a line jumps to, which for a loop's last line is its head.
int jump_of(std::string_view text, const LabelLines& labels) {
    const auto line_of = [&](std::string_view name) {
        const auto found = labels.find(name);
        return found != labels.end() ? found->second : -1;
    };
    if (!text.starts_with("br ")) {
        return text.find(' ') != std::string_view::npos ? line_of(text.substr(text.rfind(' ') + 1)) : -1;
    }
    constexpr std::string_view mark = "label %";
    int earliest = -1;
    for (size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark)) {
        text.remove_prefix(at + mark.size());
        std::string_view name = text.substr(0, text.find(','));
        name = name.starts_with('"') ? name.substr(1, name.size() - 2) : name;
        const int line = line_of(name);
        earliest = earliest < 0 ? line : std::min(earliest, line);
    }
    return earliest;
}

std::string count_of_instructions(std::span<const Listing::Line> loop) {
    int instructions = 0;
    int accesses = 0;
    int spills = 0;
    for (const Listing::Line& line : loop) {
        const bool spill = line.remark.starts_with("spill") || line.remark.starts_with("reload");
        instructions += line.address.position >= 0 ? 1 : 0;
        spills += spill ? 1 : 0;
        accesses += !spill && line.address.position >= 0 && touches_memory(line.text) ? 1 : 0;
    }
    std::string text = fmt::format("{} instructions, {} with memory", instructions, accesses);
    return spills == 0 ? text : fmt::format("{}, {} for spills", text, spills);
}

} // namespace

// An address stands in brackets on x86 and ARM, and in parentheses on RISC-V and POWER. WebAssembly has neither.
bool touches_memory(std::string_view code) {
    const std::string_view mnemonic = code.substr(0, code.find(' '));
    const bool has_address = code.find_first_of("[(") != std::string_view::npos && mnemonic != "lea";
    return has_address || mnemonic.find(".load") != std::string_view::npos ||
           mnemonic.find(".store") != std::string_view::npos;
}

void link_jumps(Listing& listing, size_t begin) {
    std::vector<Listing::Line>& lines = listing.lines;
    LabelLines labels;
    for (size_t at = begin; at < lines.size(); at++) {
        if (const std::string_view text = lines[at].text; text.ends_with(':') && !lines[at].starts_folded) {
            labels.emplace(text.substr(0, text.size() - 1), static_cast<int>(at));
        }
    }
    for (size_t at = begin; at < lines.size(); at++) {
        const int target = lines[at].jump = jump_of(lines[at].text, labels);
        // Code that is seldom run lies at the end and jumps back too, but to no label of a loop's.
        if (target >= 0 && std::cmp_less(target, at) && !lines[target].text.starts_with(".LBB") &&
            !lines[target].text.starts_with("LBB")) {
            lines[target].kind = Listing::Kind::Loop;
        }
    }
}

void describe_inner_loops(Listing& listing, size_t begin) {
    std::vector<Listing::Line>& lines = listing.lines;
    int head = -1;
    for (size_t at = begin; at < lines.size(); at++) {
        head = lines[at].kind == Listing::Kind::Loop ? static_cast<int>(at) : head;
        if (head >= 0 && lines[at].jump == head) {
            lines[head].remark = count_of_instructions(std::span(lines).subspan(head, at + 1 - head));
        }
    }
}

} // namespace lw
