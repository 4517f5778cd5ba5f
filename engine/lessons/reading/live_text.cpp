#include "engine/lessons/reading/live_text.h"

#include "engine/front/syntax/token.h"
#include "engine/lessons/reading/task_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>

namespace lw::grading {
namespace {

bool is_schedule_line(std::string line) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t' || c == ':' || c == '.'; });
    std::ranges::transform(line, line.begin(), [](unsigned char c) { return std::tolower(c); });
    return line == "//schedule";
}

/// Where the block that holds `offset` is closed: before its brace, and the indentation of that.
size_t end_of_block(const std::string& text, size_t offset) {
    int depth = 0;
    for (const front::Token& token : front::lex(text, FileId{0})) {
        if (token.span.begin >= offset && (token.is("{") || token.is("}"))) {
            depth += token.is("{") ? 1 : -1;
        }
        if (depth < 0) {
            return std::max(text.find_last_not_of(" \t", token.span.begin - 1) + 1, offset);
        }
    }
    return text.size();
}

std::vector<std::string> link_targets(const std::string& scheme, const Lesson& lesson) {
    if (scheme == "show") {
        return {"playback", "steps", "image", "stages", "loops", "lowered", "counts", "cell", "profile", "advice"};
    }
    if (scheme == "overlay") {
        return overlay_names();
    }
    std::vector<std::string> names;
    names.reserve(lesson.variants.size());
    for (const auto& [name, text] : lesson.variants) {
        names.push_back(name);
    }
    return names;
}

/// Empty if nothing is wrong with it.
std::string fault_of_link(const std::string& scheme, const std::string& target, const Lesson& lesson) {
    const std::vector<std::string> schemes{"try", "race", "play", "show", "overlay", "https", "http", "mailto"};
    const auto known = std::ranges::find(schemes, scheme) - schemes.begin();
    if (known == std::ssize(schemes)) {
        return fmt::format("no link begins with '{}:'{}", scheme, suggestion(scheme, schemes));
    }
    if (scheme == "play") {
        return target.empty() ? "" : fmt::format("'play:' takes no name; to play a variant, write 'try:{}'", target);
    }
    const std::vector<std::string> targets = link_targets(scheme, lesson);
    if (scheme.starts_with("http") || scheme == "mailto" || std::ranges::count(targets, target) > 0) {
        return {};
    }
    const std::string noun = scheme == "show" ? "pane" : scheme == "overlay" ? "overlay" : "variant";
    return fmt::format("there is no {} '{}' for the link '{}:{}'{}", noun, target, scheme, target,
                       suggestion(target, targets));
}

/// Whether Markdown shows what stands at `offset` as code, in a span or between fences.
bool is_in_code(std::string_view text, size_t offset) {
    const std::string_view before = text.substr(0, offset);
    size_t fences = before.starts_with("```") ? 1 : 0;
    for (size_t at = before.find("\n```"); at != std::string_view::npos; at = before.find("\n```", at + 1)) {
        fences++;
    }
    return fences % 2 == 1 || std::ranges::count(before.substr(before.rfind('\n') + 1), '`') % 2 == 1;
}

} // namespace

std::string with_schedule(const LessonFile& start, const std::string& schedule) {
    std::istringstream lines(start.text);
    std::string head;
    std::string line;
    while (!is_schedule_line(line)) {
        if (!std::getline(lines, line)) {
            start.refuse(0, "there is no line '// Schedule', after which a variant puts its schedule");
        }
        head += line + '\n';
    }
    const std::string indentation = line.substr(0, line.find('/'));
    const std::string rest = start.text.substr(end_of_block(start.text, head.size()));
    std::istringstream added(schedule);
    while (std::getline(added, line)) {
        head += (line.empty() ? "" : indentation) + line + '\n';
    }
    return head + rest;
}

void check_links(const LessonFile& file, const Lesson& lesson) {
    const std::string& text = file.text;
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
        const size_t scheme = at + 2;
        const size_t colon = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", scheme);
        if (colon == std::string::npos || colon == scheme || text[colon] != ':' || is_in_code(text, at) ||
            text.compare(colon, 2, "::") == 0) {
            continue;
        }
        const std::string target = text.substr(colon + 1, text.find_first_of(") \n", colon) - colon - 1);
        if (const std::string fault = fault_of_link(text.substr(scheme, colon - scheme), target, lesson);
            !fault.empty()) {
            file.refuse(file.line_at(at), fault);
        }
    }
}

} // namespace lw::grading
