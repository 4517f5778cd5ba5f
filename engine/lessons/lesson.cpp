#include "engine/lessons/lesson.h"

#include "engine/lessons/checks/traced_text.h"
#include "engine/lessons/reading/built_in_files.h"
#include "engine/lessons/reading/live_text.h"
#include "engine/lessons/reading/references.h"
#include "engine/lessons/saved_text.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace lw {
namespace {

using grading::LessonFile;

struct LessonFiles {
    LessonFile text;
    LessonFile task;
    LessonFile start;
    std::optional<LessonFile> solution;
};

/// `03-split` gives `split`.
std::string without_number(const std::string& folder) {
    const size_t digits = folder.find_first_not_of("0123456789");
    const size_t name = folder.find_first_not_of("-_. ", digits);
    return digits == 0 || name == digits || name == std::string::npos ? folder : folder.substr(name);
}

void read_markdown(const LessonFile& file, Lesson& lesson) {
    std::string text = file.text;
    const size_t first = std::min(text.find_first_not_of(" \t\n"), text.size());
    // Where `#` needs the Alt key, the space after it easily becomes a no-break one.
    if (constexpr std::string_view slip = "#\u00A0"; text.compare(first, slip.size(), slip) == 0) {
        text.replace(first, slip.size(), "# ");
    }
    const size_t end = std::min(text.find('\n', first), text.size());
    const size_t title = text.find_first_not_of(" \t", first + 1);
    if (text.compare(first, 2, "# ") != 0 || title >= end) {
        file.refuse(file.line_at(first), "the first line must be the title, as '# Tiles'");
    }
    lesson.title = text.substr(title, text.find_last_not_of(" \t", end - 1) + 1 - title);
    lesson.text = text.substr(std::min(text.find_first_not_of('\n', end), text.size()));
}

void check_table_line(const LessonFiles& files, int table_line, const Lesson& lesson) {
    const size_t at = files.text.text.find("\n{{table}}");
    if (at != std::string::npos && !lesson.table) {
        files.text.refuse(files.text.line_at(at + 1), "{{table}} has nothing to show, as task.toml has no [table]");
    }
    if (at == std::string::npos && lesson.table) {
        files.task.refuse(table_line, "the table is never shown, as lesson.md has no line {{table}}");
    }
}

[[noreturn]] void refuse_start(const LessonFile& start, const grading::TextFailure& failure) {
    start.refuse(failure.line, "the starting text cannot be marked: " + failure.cause);
}

Lesson lesson_from(const std::string& folder_name, const LessonFiles& files) {
    Lesson lesson{.name = without_number(folder_name), .start = files.start.text};
    if (files.solution) {
        lesson.solution = files.solution->text;
    }
    read_markdown(files.text, lesson);
    grading::TaskReferences references = grading::read_task(files.task, lesson);
    lesson.variants["start"] = lesson.start;
    const FrontResult start = grading::read_start(lesson);
    if (!start.pipeline) {
        refuse_start(files.start, grading::first_error(start.diagnostics.all(), start.sources));
    }
    for (const auto& [name, schedule] : references.schedules) {
        lesson.variants[name] = grading::with_schedule(files.start, schedule);
    }
    grading::check_links(files.text, lesson);
    grading::check_links(files.task, lesson);
    check_table_line(files, references.lines["table"], lesson);
    for (const GoalCheck& check : references.checks) {
        grading::check_references(files.task, check, *start.pipeline);
    }
    grading::settle_sizes(files.task, references, *start.pipeline, lesson);
    return lesson;
}

LessonFile read_lesson_file(const std::filesystem::path& path) {
    LessonFile file{path};
    try {
        file.text = read_saved_text(path);
    } catch (const DataError& error) {
        file.refuse(0, fmt::format("cannot be read: {}", error.what()));
    }
    if (const size_t stray = file.text.find("\uFFFD"); stray != std::string::npos) {
        file.refuse(file.line_at(stray), "this line is not UTF-8 text; save the file as UTF-8");
    }
    return file;
}

void require_folder(const std::string& folder) {
    std::error_code error;
    if (!std::filesystem::is_directory(folder, error)) {
        throw LessonError(fmt::format("{}: {}", folder, error ? error.message() : "this is not a folder"));
    }
}

} // namespace

bool is_lesson_folder(const std::string& folder) {
    std::error_code unreadable;
    const std::filesystem::path path(folder);
    return std::filesystem::exists(path / "task.toml", unreadable) ||
           std::filesystem::exists(path / "lesson.md", unreadable);
}

Lesson read_lesson(const std::string& folder) {
    require_folder(folder);
    const std::filesystem::path path(folder);
    LessonFiles files{read_lesson_file(path / "lesson.md"), read_lesson_file(path / "task.toml"),
                      read_lesson_file(path / "start.cpp")};
    if (std::error_code unreadable; std::filesystem::exists(path / "solution.cpp", unreadable)) {
        files.solution = read_lesson_file(path / "solution.cpp");
    }
    // Progress goes by this, however the folder is spelt.
    const std::filesystem::path whole = std::filesystem::canonical(path);
    Lesson lesson = lesson_from(whole.filename(), files);
    lesson.folder = whole;
    if (const auto failure = grading::trace_text(lesson, files.start.path, lesson.start, {}).failure) {
        refuse_start(files.start, *failure);
    }
    return lesson;
}

std::vector<Lesson> read_course(const std::string& folder) {
    require_folder(folder);
    if (is_lesson_folder(folder)) {
        return {read_lesson(folder)};
    }
    std::vector<std::string> folders;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (!entry.path().filename().string().starts_with('.') && is_lesson_folder(entry.path())) {
            folders.push_back(entry.path());
        }
    }
    if (folders.empty()) {
        const std::string none =
            "there is no lesson here: a lesson is a folder with lesson.md, task.toml and start.cpp";
        throw LessonError(fmt::format("{}: {}", folder, error ? error.message() : none));
    }
    // So that 9-fuse comes before 10-unroll.
    std::ranges::sort(folders, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    std::vector<Lesson> lessons;
    for (const std::string& path : folders) {
        Lesson lesson = read_lesson(path);
        if (const auto twin = std::ranges::find(lessons, lesson.name, &Lesson::name); twin != lessons.end()) {
            throw LessonError(fmt::format("{}: '{}' is also the name of {}, and progress goes by the name", path,
                                          lesson.name, twin->folder));
        }
        lessons.push_back(std::move(lesson));
    }
    return lessons;
}

const std::vector<Lesson>& built_in_lessons() {
    static const std::vector<Lesson> lessons = [] {
        std::map<std::string, std::map<std::string, LessonFile>> folders;
        for (const auto& [name, bytes] : grading::built_in_files()) {
            const std::filesystem::path path(name);
            folders[path.parent_path()][path.filename()] = {path, decode_saved_text(std::string(bytes))};
        }
        std::vector<Lesson> all;
        all.reserve(folders.size());
        for (auto& [name, files] : folders) {
            const auto solution = files.contains("solution.cpp") ? std::optional(files["solution.cpp"]) : std::nullopt;
            all.push_back(lesson_from(name, {files["lesson.md"], files["task.toml"], files["start.cpp"], solution}));
        }
        return all;
    }();
    return lessons;
}

} // namespace lw
