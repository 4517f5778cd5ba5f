#include "engine/live/project/request_files.h"

#include "engine/base/cancel.h"
#include "engine/live/deadline.h"
#include "engine/live/preparation.h"
#include "engine/live/system/files.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace lw {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds longest_reading{500};

fs::path in_full(const fs::path& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored).lexically_normal();
}

fs::path folder_of(const std::string& document) {
    return in_full(document).parent_path();
}

bool lies_under(const fs::path& path, const fs::path& folder) {
    const fs::path way = path.lexically_relative(folder);
    return !way.empty() && *way.begin() != "..";
}

/// By their paths from the document. One that both versions read is known by the same name in both.
std::map<std::string, std::string_view> other_texts(const Request& request, const Request& rival) {
    std::map<std::string, std::string_view> texts;
    for (const auto& [path, text] : request.files) {
        const bool is_shared = rival.files.contains(path);
        texts[path_from_document(path, is_shared ? std::max(request.path, rival.path) : request.path)] = text;
    }
    return texts;
}

std::vector<std::string> project_lines(const Request& request, const Request& rival) {
    std::vector<std::string> lines;
    const auto add_paths = [&](std::vector<std::string> Project::* list, const std::string& flag) {
        for (const std::string& path : request.project.*list) {
            const bool is_shared = std::ranges::count(rival.project.*list, path) > 0;
            lines.push_back(flag +
                            path_from_document(path, is_shared ? std::max(request.path, rival.path) : request.path));
        }
    };
    add_paths(&Project::sources, "");
    add_paths(&Project::include_folders, "-I ");
    for (const std::string& define : request.project.defines) {
        lines.push_back("-D " + define);
    }
    return lines;
}

void add_under_heading(Diff& all, const std::string& name, const Diff& part) {
    if (has_changes(part)) {
        all.push_back({.kind = DiffLine::Kind::Heading, .text = name});
        all.insert(all.end(), part.begin(), part.end());
    }
}

std::vector<std::string> paths_beside(const std::vector<std::string>& paths, const fs::path& own,
                                      const fs::path& other) {
    std::vector<std::string> found;
    std::set<fs::path> seen;
    for (const std::string& path : paths) {
        const fs::path whole = in_full(path);
        // Where one folder holds the other, a path belongs to the inner.
        const bool is_others = lies_under(whole, in_full(other)) &&
                               (!lies_under(whole, in_full(own)) || !lies_under(in_full(own), in_full(other)));
        const fs::path counterpart = (own / whole.lexically_relative(in_full(other))).lexically_normal();
        std::error_code ignored;
        const std::string taken = is_others && fs::exists(counterpart, ignored) ? counterpart.string() : path;
        if (seen.insert(in_full(taken)).second) {
            found.push_back(taken);
        }
    }
    return found;
}

} // namespace

bool is_source_file(const std::string& path) {
    constexpr std::string_view extensions[] = {".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP"};
    return std::ranges::count(extensions, std::filesystem::path(path).extension().string()) > 0;
}

void set_text(Request& request, const std::string& path, std::string text) {
    (path == request.path ? request.text : request.files[path]) = std::move(text);
}

bool has_same_source(const Request& a, const Request& b) {
    return a.text == b.text && a.files == b.files && a.project == b.project;
}

std::string path_from_document(const std::string& path, const std::string& document) {
    const std::string way = in_full(path).lexically_relative(folder_of(document));
    return way.empty() || way.starts_with("../../../") ? in_full(path).string() : way;
}

Diff diff_sources(const Request& before, const Request& after) {
    std::map<std::string, std::pair<std::string_view, std::string_view>> pairs;
    for (const auto& [name, text] : other_texts(before, after)) {
        pairs[name].first = text;
    }
    for (const auto& [name, text] : other_texts(after, before)) {
        pairs[name].second = text;
    }
    Diff others;
    for (const auto& [name, texts] : pairs) {
        if (texts.first != texts.second) {
            add_under_heading(others, name, diff_texts(texts.first, texts.second));
        }
    }
    add_under_heading(others, "project settings",
                      diff_lines(project_lines(before, after), project_lines(after, before)));
    Diff own = diff_texts(before.text, after.text);
    if (others.empty()) {
        return own;
    }
    Diff all;
    add_under_heading(all, fs::path(after.path).filename(), own);
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

bool retrace_reading(const Request& request, const Sources& known,
                     const std::function<void(const std::string& path)>& on_seeking, const std::stop_token& stop) {
    const FileReader telling_reader = [&](const std::string& path) -> std::optional<std::string> {
        on_seeking(path);
        try {
            return request.files.contains(path) ? request.files.at(path) : read_file(path);
        } catch (const DataError&) {
            return std::nullopt;
        }
    };
    const auto is_known = [&](const SourceFile& file) {
        const auto same = std::ranges::find(known, file.path(), &SourceFile::path);
        return same != known.end() && same->text() == file.text();
    };
    const Recipe recipe{.path = request.path,
                        .text = request.text,
                        .bindings = request.bindings,
                        .target = target_or_default(request.target),
                        .generator = request.generator,
                        .pipeline = request.pipeline,
                        .project = request.project};
    try {
        const Deadline deadline(stop, longest_reading);
        return !std::ranges::all_of(read_program(recipe, telling_reader, deadline.token())->front.sources, is_known);
    } catch (const Cancelled&) {
        return false;
    }
}

Project project_beside(const Project& project, const std::string& document, const std::string& sibling) {
    const fs::path own = fs::path(document).parent_path() / ".";
    const fs::path other = fs::path(sibling).parent_path() / ".";
    if (in_full(own) == in_full(other)) {
        return project;
    }
    return {paths_beside(project.sources, own, other), paths_beside(project.include_folders, own, other),
            project.defines};
}

} // namespace lw
