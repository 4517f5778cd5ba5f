#include "engine/lessons/progress.h"

#include "engine/live/system/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

namespace lw {
namespace {

constexpr int progress_format = 1;

std::string progress_text(const Progress& progress) {
    nlohmann::json json{{"format", progress_format}, {"courses", nlohmann::json::object()}};
    if (progress.last_course) {
        json["last_course"] = *progress.last_course;
    }
    for (const auto& [folder, course] : progress.courses) {
        nlohmann::json lessons = nlohmann::json::object();
        for (const auto& [name, lesson] : course.lessons) {
            lessons[name] = {{"done", lesson.is_done},
                             {"helped", lesson.was_helped},
                             {"hints_seen", lesson.hints_seen},
                             {"saw_solution", lesson.saw_solution}};
            if (lesson.text) {
                lessons[name]["text"] = *lesson.text;
            }
        }
        json["courses"][folder] = {{"last_lesson", course.last_lesson}, {"lessons", lessons}};
    }
    return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::optional<std::string> optional_text(const nlohmann::json& json, const char* key) {
    return json.contains(key) ? std::optional(json.at(key).get<std::string>()) : std::nullopt;
}

Progress progress_from(const nlohmann::json& json) {
    using Members = const nlohmann::json::object_t&;
    Progress progress{.last_course = optional_text(json, "last_course")};
    for (const auto& [folder, stored] : json.at("courses").get_ref<Members>()) {
        CourseProgress& course = progress.courses[folder];
        stored.at("last_lesson").get_to(course.last_lesson);
        for (const auto& [name, lesson] : stored.at("lessons").get_ref<Members>()) {
            course.lessons[name] = {.is_done = lesson.at("done").get<bool>(),
                                    .was_helped = lesson.at("helped").get<bool>(),
                                    .hints_seen = std::max(lesson.at("hints_seen").get<int>(), 0),
                                    .saw_solution = lesson.at("saw_solution").get<bool>(),
                                    .text = optional_text(lesson, "text")};
        }
    }
    return progress;
}

/// `theirs`, with the changes that lead from `base` to `ours`.
Progress merged_progress(Progress theirs, Progress base, const Progress& ours) {
    for (const auto& [folder, course] : ours.courses) {
        CourseProgress& before = base.courses[folder];
        for (const auto& [name, lesson] : course.lessons) {
            if (!before.lessons.contains(name) || lesson != before.lessons[name]) {
                theirs.courses[folder].lessons[name] = lesson;
            }
        }
        if (course.last_lesson != before.last_lesson) {
            theirs.courses[folder].last_lesson = course.last_lesson;
        }
    }
    if (ours.last_course != base.last_course) {
        theirs.last_course = ours.last_course;
    }
    return theirs;
}

/// The file itself is replaced by each write, so its folder takes the lock.
Descriptor lock_folder_of(const std::filesystem::path& file) {
    const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    Descriptor lock(error ? -1 : open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock || TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX)) != 0) {
        const std::string cause = error ? error.message() : std::generic_category().message(errno);
        throw DataError(fmt::format("cannot use the folder '{}': {}", folder.string(), cause));
    }
    return lock;
}

/// It may hold the only copy of the learner's texts, so it replaces no earlier one.
std::string set_progress_aside(const std::filesystem::path& file) {
    std::string aside = file.string() + ".damaged";
    for (int number = 2; std::filesystem::exists(aside); number++) {
        aside = fmt::format("{}.damaged-{}", file.string(), number);
    }
    std::filesystem::rename(file, aside);
    return aside;
}

} // namespace

LessonProgress Progress::of(const Lesson& lesson) const {
    const auto course = courses.find(course_of(lesson));
    const bool is_known = course != courses.end() && course->second.lessons.contains(lesson.name);
    return is_known ? course->second.lessons.at(lesson.name) : LessonProgress{};
}

std::string course_of(const Lesson& lesson) {
    return std::filesystem::path(lesson.folder).parent_path();
}

std::filesystem::path ProgressStore::default_file() {
    const std::filesystem::path data = own_folder("XDG_DATA_HOME", ".local/share");
    return data.empty() ? data : data / "progress.json";
}

Progress ProgressStore::load() {
    return update([](Progress&) {});
}

Progress ProgressStore::change(const Lesson& lesson, const std::function<void(LessonProgress&)>& edit) {
    return update([&](Progress& progress) { edit(progress.courses[course_of(lesson)].lessons[lesson.name]); });
}

Progress ProgressStore::visit(const Lesson& lesson) {
    return update([&](Progress& progress) {
        progress.last_course = course_of(lesson);
        progress.courses[course_of(lesson)].last_lesson = lesson.name;
    });
}

std::string ProgressStore::notice() const {
    const std::scoped_lock guard(mutex_);
    return failure_.empty() ? damage_ : failure_;
}

bool ProgressStore::is_stored() const {
    const std::scoped_lock guard(mutex_);
    return !file_.empty() && failure_.empty();
}

Progress ProgressStore::update(const std::function<void(Progress&)>& edit) {
    const std::scoped_lock guard(mutex_);
    failure_.clear();
    const auto on_disk = [&](const auto& work) {
        try {
            if (!file_.empty() && failure_.empty()) {
                work();
            }
        } catch (const std::runtime_error& error) {
            failure_ = fmt::format("Progress is not being saved: {}.", error.what());
        }
    };
    Descriptor lock;
    on_disk([&] {
        lock = lock_folder_of(file_);
        take_in_file();
    });
    edit(progress_);
    on_disk([&] {
        if (progress_ != filed_) {
            write_atomically(file_, {progress_text(progress_)});
            filed_ = progress_;
        }
    });
    return progress_;
}

void ProgressStore::take_in_file() {
    if (!std::filesystem::exists(file_)) {
        filed_ = {};
        return;
    }
    try {
        const nlohmann::json json = nlohmann::json::parse(read_file(file_));
        if (json.at("format").get<int64_t>() > progress_format) {
            throw DataError(fmt::format("'{}' was written by a later release of Loopwright", file_.string()));
        }
        Progress theirs = progress_from(json);
        progress_ = merged_progress(theirs, filed_, progress_);
        filed_ = std::move(theirs);
    } catch (const nlohmann::json::exception&) {
        damage_ = fmt::format("The file of progress was damaged, and is set aside as '{}'.", set_progress_aside(file_));
        filed_ = {};
    }
}

} // namespace lw
