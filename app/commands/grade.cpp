#include "app/commands/grade_submission.h"
#include "app/commands/terminal.h"
#include "engine/analysis/figures.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

namespace lw {
namespace {

struct Submission {
    std::string path;
    /// Why there is nothing to mark, if that is known beforehand.
    std::string problem;
};

std::string lesson_list(const std::vector<Lesson>& lessons, bool by_folder) {
    std::string list;
    for (int number = 1; const Lesson& lesson : lessons) {
        list += by_folder ? fmt::format("\n  {}", lesson.folder)
                          : fmt::format("\n  {:2}  {}{}", number++, padded(lesson.name, 14), lesson.title);
    }
    return list;
}

/// By its name, its number or both, as in `tile`, `4`, `04` and `04-tile`.
const Lesson* built_in_named(const std::string& word) {
    for (int number = 1; const Lesson& lesson : built_in_lessons()) {
        for (const std::string& digits : {fmt::format("{}", number), fmt::format("{:02}", number)}) {
            if (word == lesson.name || word == digits || word == digits + "-" + lesson.name) {
                return &lesson;
            }
        }
        number++;
    }
    return nullptr;
}

Lesson chosen_lesson(const std::string& word) {
    // A folder of submissions may well be named after its lesson.
    if (const Lesson* lesson = is_lesson_folder(word) ? nullptr : built_in_named(word)) {
        return *lesson;
    }
    if (std::error_code missing; !std::filesystem::is_directory(word, missing)) {
        std::vector<std::string> names;
        std::ranges::transform(built_in_lessons(), std::back_inserter(names), &Lesson::name);
        const std::optional<std::string> nearest = nearest_name(word, names);
        const std::string cause = fmt::format("'{}' is neither a folder nor a built-in lesson{}", word,
                                              nearest ? fmt::format("; did you mean '{}'?", *nearest) : "");
        throw UsageError(fmt::format("{}\nThe built-in lessons are:{}", word.empty() ? "no LESSON is given" : cause,
                                     lesson_list(built_in_lessons(), false)));
    }
    try {
        std::vector<Lesson> course = read_course(word);
        if (course.size() > 1) {
            throw UsageError(
                fmt::format("'{}' is a course; name one of its lessons:{}", word, lesson_list(course, true)));
        }
        return std::move(course.front());
    } catch (const LessonError& error) {
        throw DataError(error.what());
    }
}

bool is_source_file(const std::filesystem::path& path) {
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    return std::set<std::string>{".cpp", ".cc", ".cxx", ".c++", ".sketch"}.contains(extension);
}

/// What a learner wrote must not move the cursor, start a line of its own or fill the screen.
std::string for_terminal(std::string text) {
    constexpr size_t longest = 400;
    if (text.size() > longest) {
        size_t end = longest;
        while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) {
            end--;
        }
        text = text.substr(0, end) + "…";
    }
    std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
    return text;
}

void note_left_out(const std::filesystem::path& path, std::string_view reason) {
    Diagnostics notices;
    notices.notice({}, "'{}' is left out, as it is {}", for_terminal(path), reason);
    print_messages({}, notices.all(), {});
}

/// In the order of their names. Hidden ones are passed over, such as those that macOS puts in an archive.
void find_submissions(const std::filesystem::path& folder, std::vector<Submission>& found) {
    std::error_code error;
    std::set<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (!entry.path().filename().string().starts_with('.')) {
            paths.insert(entry.path());
        }
    }
    if (error) {
        found.push_back({folder, error.message() + "."});
    }
    for (const std::filesystem::path& path : paths) {
        if (!std::filesystem::is_directory(path, error)) {
            is_source_file(path) ? found.push_back({path}) : note_left_out(path, "not named as a C++ source");
        } else if (std::filesystem::is_symlink(path, error)) {
            note_left_out(path, "a link to a folder");
        } else {
            find_submissions(path, found);
        }
    }
}

std::vector<Submission> submissions_in(const std::vector<std::string>& words) {
    std::vector<Submission> found;
    for (const std::string& word : words) {
        const size_t before = found.size();
        if (std::error_code missing; !std::filesystem::is_directory(word, missing)) {
            found.push_back({word});
        } else if (find_submissions(word, found); found.size() == before) {
            found.push_back({word, "The folder holds no C++ source."});
        }
    }
    return found;
}

std::string without_markdown(std::string text) {
    for (size_t at = text.find("**"); at != std::string::npos; at = text.find("**", at)) {
        text.erase(at, 2);
    }
    std::erase(text, '`');
    return text;
}

std::string submission_lines(const Json& record, size_t width) {
    const bool has_problem = !record["problem"].is_null();
    std::string text =
        fmt::format("{}  {} of {}  {}\n", padded(for_terminal(record["file"]), width), record["met"].get<int>(),
                    record["total"].get<int>(), record["passes"].get<bool>() ? "passes" : "fails");
    if (has_problem) {
        return text + fmt::format("    Not run. {}\n", for_terminal(record["problem"]));
    }
    for (const Json& goal : record["goals"]) {
        if (!goal["met"].get<bool>()) {
            text += fmt::format("    Not met: {}\n        {}\n", for_terminal(without_markdown(goal["text"])),
                                for_terminal(goal["reason"]));
        }
    }
    return text;
}

} // namespace

int grade_command(const Invocation& invocation) {
    const Lesson lesson = chosen_lesson(invocation.lesson);
    if (invocation.submissions.empty()) {
        throw UsageError("no FILE is given: after the lesson, name the submissions or a folder of them");
    }
    const std::vector<Submission> submissions = submissions_in(invocation.submissions);
    const auto print_text = [&](const std::string& text) { print_result(invocation.json ? "" : text); };
    size_t width = 0;
    for (const Submission& submission : submissions) {
        width = std::max(width, character_count(for_terminal(submission.path)));
    }
    print_text(fmt::format("{} ({})\n\n", lesson.title, lesson.folder.empty() ? "built in" : lesson.folder));
    Json records = Json::array();
    int passed = 0;
    bool is_our_fault = false;
    for (const auto& [path, problem] : submissions) {
        Graded graded =
            problem.empty() ? grade_apart(lesson, path, invocation.time_limit) : graded_zero(lesson, path, problem);
        print_text(submission_lines(graded.record, width));
        passed += graded.record["passes"].get<bool>() ? 1 : 0;
        is_our_fault |= graded.is_our_fault;
        records.push_back(std::move(graded.record));
    }
    print_text(fmt::format("\n{} of {} passed.\n", passed, count_text(std::ssize(submissions), "submission")));
    if (invocation.json) {
        print_result(json_line({{"lesson", lesson.name},
                                {"title", lesson.title},
                                {"passed", passed},
                                {"failed", std::ssize(submissions) - passed},
                                {"submissions", records}}));
    }
    return is_our_fault ? exit_our_fault : passed == std::ssize(submissions) ? exit_done : exit_bad_input;
}

} // namespace lw
