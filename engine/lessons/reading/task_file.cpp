// The only file with the headers of toml++, which are slow to compile.

#include "engine/lessons/reading/task_file.h"

#include "engine/lessons/reading/loop_pattern.h"
#include "engine/target/target.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

namespace lw::grading {
namespace {

using Names = std::vector<std::string>;

constexpr int task_format = 1;

const Names& top_keys() {
    static const Names keys{"format",     "task",     "hints",         "summary", "minutes", "size",
                            "check_size", "run_size", "scale_factors", "clock",   "target",  "threads",
                            "cache",      "view",     "overlay",       "goal",    "table",   "variants"};
    return keys;
}

/// A value of the file. Each way of reading it refuses one of another type.
class Entry {
public:
    Entry(const LessonFile& file, const toml::node& node, std::string name)
        : file_(&file), node_(&node), name_(std::move(name)) {}

    int line() const { return name_.empty() ? 0 : static_cast<int>(node_->source().begin.line); }
    bool is_list() const { return node_->is_array(); }
    [[noreturn]] void refuse(const std::string& cause) const { file_->refuse(line(), cause); }

    std::string text() const {
        require(node_->is_string(), "text in quotes");
        return node_->as_string()->get();
    }

    bool flag() const {
        require(node_->is_boolean(), "true or false, without quotes");
        return node_->as_boolean()->get();
    }

    int64_t number(int64_t least, int64_t most = INT64_MAX) const {
        require(node_->is_integer(), "a whole number, without quotes");
        const int64_t value = node_->as_integer()->get();
        require(value >= least, fmt::format("at least {}", least));
        require(value <= most, fmt::format("at most {}", most));
        return value;
    }

    std::string choice(const Names& names) const {
        std::string name = text();
        if (std::ranges::count(names, name) == 0) {
            refuse(fmt::format("{} cannot be '{}'{}", name_, name, suggestion(name, names)));
        }
        return name;
    }

    /// `each` names an element in messages.
    std::vector<Entry> list(const std::string& each, const std::string& example) const {
        require(is_list(), "a list, written as " + example);
        std::vector<Entry> entries;
        for (const toml::node& element : *node_->as_array()) {
            entries.emplace_back(*file_, element, each);
        }
        return entries;
    }

    Names keys() const {
        Names keys;
        for (const auto& [key, value] : table()) {
            keys.emplace_back(key.str());
        }
        return keys;
    }

    std::optional<Entry> find(const std::string& key) const {
        const toml::node* value = table().get(key);
        return value != nullptr ? std::optional(Entry(*file_, *value, "'" + key + "'")) : std::nullopt;
    }

    Entry at(const std::string& key) const {
        std::optional<Entry> entry = find(key);
        if (!entry) {
            refuse(name_.empty() ? fmt::format("'{}' is missing", key) : fmt::format("{} needs '{}'", name_, key));
        }
        return *entry;
    }

    std::string text_at(const std::string& key, const std::string& otherwise = {}) const {
        const std::optional<Entry> entry = find(key);
        return entry ? entry->text() : otherwise;
    }

    void allow_only(const Names& known) const {
        for (const std::string& key : keys()) {
            if (std::ranges::count(known, key) > 0) {
                continue;
            }
            const bool is_misplaced = std::ranges::count(top_keys(), key) > 0;
            at(key).refuse(
                fmt::format("{} has no key '{}'{}", name_.empty() ? "a task" : name_, key,
                            is_misplaced ? "; move it above the first heading in brackets" : suggestion(key, known)));
        }
    }

private:
    void require(bool holds, const std::string& wanted) const {
        if (!holds) {
            refuse(fmt::format("{} must be {}", name_, wanted));
        }
    }

    const toml::table& table() const {
        require(node_->is_table(), "a table of keys and values");
        return *node_->as_table();
    }

    const LessonFile* file_;
    const toml::node* node_;
    /// For messages. Empty for the whole file.
    std::string name_;
};

Shape read_size(const Entry& task, const std::string& key) {
    Shape shape;
    if (const std::optional<Entry> size = task.find(key)) {
        for (const Entry& extent : size->list("an extent of '" + key + "'", "[8, 8]")) {
            shape.push_back({0, extent.number(1, INT32_MAX)});
        }
    }
    return shape;
}

void read_number(const Entry& table, const std::string& key, int32_t most, int32_t& value) {
    if (const std::optional<Entry> entry = table.find(key)) {
        value = static_cast<int32_t>(entry->number(1, most));
    }
}

void read_settings(const Entry& task, Lesson& lesson) {
    const auto flag = [&](const std::string& key) { return task.find(key) && task.at(key).flag(); };
    const auto choice = [&](const std::string& key, const Names& names) {
        return task.find(key) ? task.at(key).choice(names) : names.front();
    };
    lesson.size = read_size(task, "size");
    lesson.check_size = read_size(task, "check_size");
    lesson.run_size = read_size(task, "run_size");
    lesson.scales_factors = flag("scale_factors");
    lesson.is_timed = flag("clock");
    lesson.view = choice("view", {"playback", "steps", "image", "stages"});
    lesson.overlay = choice("overlay", overlay_names());
    read_number(task, "minutes", 10'000, lesson.minutes);
    read_number(task, "threads", 64, lesson.threads);
    if (const std::optional<Entry> cache = task.find("cache")) {
        cache->allow_only({"line_bytes", "lines"});
        read_number(*cache, "line_bytes", 4096, lesson.cache_line_bytes);
        read_number(*cache, "lines", 1'000'000, lesson.cache_lines);
    }
    lesson.target = task.text_at("target");
    if (!lesson.target.empty()) {
        if (const ParsedTarget parsed = parse_target(lesson.target); !parsed.target) {
            task.at("target").refuse(parsed.error);
        }
    }
}

const CountInfo* read_count_name(const Entry& entry) {
    Names names;
    names.reserve(count_table.size());
    for (const CountInfo& info : count_table) {
        names.emplace_back(info.name);
    }
    return find_count(entry.choice(names));
}

CountCheck read_count(const Entry& goal) {
    const auto limit = [&](const std::string& key) {
        return goal.find(key) ? std::optional(goal.at(key).number(0)) : std::nullopt;
    };
    CountCheck check{read_count_name(goal.at("count")), limit("at_least"), limit("at_most")};
    if (const std::optional<int64_t> exactly = limit("exactly")) {
        if (check.at_least || check.at_most) {
            goal.at("exactly").refuse("'exactly' cannot stand with 'at_least' or 'at_most'");
        }
        check.at_least = check.at_most = exactly;
    }
    if (!check.at_least && !check.at_most) {
        goal.at("count").refuse("'count' needs 'exactly', 'at_least' or 'at_most'");
    }
    if (check.at_least && check.at_most && *check.at_least > *check.at_most) {
        goal.at("at_least").refuse("'at_least' is more than 'at_most', so the goal can never be met");
    }
    return check;
}

LoopsCheck read_loops(const Entry& loops) {
    LoopsCheck check;
    for (const Entry& pattern : loops.is_list() ? loops.list("a pattern", "") : std::vector{loops}) {
        const std::string text = pattern.text();
        try {
            check.patterns.push_back(parse_loop_pattern(text));
        } catch (const LessonError& error) {
            pattern.refuse(fmt::format("in the loops '{}', {}", text, error.what()));
        }
    }
    if (check.patterns.empty()) {
        loops.refuse("'loops' needs at least one pattern");
    }
    return check;
}

ComputedCheck read_computed(const Entry& entry) {
    constexpr std::string_view inside = "inside ";
    const std::string text = entry.text();
    if (const size_t name = text.find_first_not_of(' ', inside.size());
        text.starts_with(inside) && name != std::string::npos) {
        return {ComputedCheck::Where::Inside, text.substr(name)};
    }
    const bool is_root = entry.choice({"inline", "root", "inside CONSUMER"}) == "root";
    return {is_root ? ComputedCheck::Where::Root : ComputedCheck::Where::Inline};
}

/// The key of a goal's one check.
std::string check_key(const Entry& goal) {
    const Names checks{"count", "loops", "computed", "slides", "folds", "race_free"};
    Names known = checks;
    known.insert(known.end(), {"text", "of", "exactly", "at_least", "at_most"});
    goal.allow_only(known);
    Names given;
    std::ranges::copy_if(checks, std::back_inserter(given), [&](const auto& key) { return !!goal.find(key); });
    if (given.empty()) {
        goal.refuse(fmt::format("this goal checks nothing; give it one of {}", fmt::join(checks, ", ")));
    }
    if (given.size() > 1) {
        goal.refuse(fmt::format("this goal has both '{}' and '{}'; make a goal for each", given[0], given[1]));
    }
    for (const std::string limit : {"exactly", "at_least", "at_most"}) {
        if (given[0] != "count" && goal.find(limit)) {
            goal.at(limit).refuse(fmt::format("'{}' goes only with 'count'", limit));
        }
    }
    return given[0];
}

GoalCheck check_at(const Entry& owner, const std::string& key) {
    return {
        .of = owner.text_at("of"), .of_line = owner.find("of").value_or(owner).line(), .line = owner.at(key).line()};
}

GoalCheck read_check(const Entry& goal) {
    using Trait = TraitCheck::Trait;
    const std::string key = check_key(goal);
    GoalCheck check = check_at(goal, key);
    if (key == "count") {
        check.what = read_count(goal);
    } else if (key == "loops") {
        check.what = read_loops(goal.at(key));
    } else if (key == "computed") {
        check.what = read_computed(goal.at(key));
    } else {
        const Trait trait = key == "slides" ? Trait::Slides : key == "folds" ? Trait::Folds : Trait::RaceFree;
        check.what = TraitCheck{trait, goal.at(key).flag()};
    }
    if (check.of.empty() && key != "count" && key != "race_free") {
        goal.at(key).refuse(fmt::format("'{}' needs 'of', to say which Func it is about", key));
    }
    return check;
}

void read_variants(const Entry& variants, TaskReferences& references) {
    for (const std::string& name : variants.keys()) {
        if (name == "start" || name.empty()) {
            variants.at(name).refuse(fmt::format("'{}' stands for start.cpp itself, so no variant can have it", name));
        }
        if (std::ranges::count(top_keys(), name) > 0 && variants.at(name).is_list()) {
            variants.at(name).refuse(fmt::format("'{}' is no variant; move it above the first heading", name));
        }
        references.schedules[name] = variants.text_at(name);
    }
}

Lesson::Table read_table(const Entry& entry, TaskReferences& references) {
    entry.allow_only({"heading", "rows", "columns"});
    Names variants{"start"};
    for (const auto& [name, schedule] : references.schedules) {
        variants.push_back(name);
    }
    Lesson::Table table{entry.text_at("heading")};
    for (const Entry& row : entry.at("rows").list("a row", R"([{ title = "at root", variant = "root" }])")) {
        row.allow_only({"title", "variant"});
        table.rows.push_back({row.at("title").text(), row.find("variant") ? row.at("variant").choice(variants) : ""});
    }
    for (const Entry& column : entry.at("columns").list("a column", R"([{ title = "Points", count = "stores" }])")) {
        column.allow_only({"title", "count", "of"});
        GoalCheck& check = references.checks.emplace_back(check_at(column, "count"));
        check.what = CountCheck{read_count_name(column.at("count"))};
        table.columns.push_back({column.at("title").text(), {column.text_at("count"), check.of}});
    }
    if (table.rows.empty() || table.columns.empty()) {
        entry.refuse("the table needs at least one row and one column");
    }
    return table;
}

toml::table parse_task(const LessonFile& file) {
    try {
        return toml::parse(file.text);
    } catch (const toml::parse_error& error) {
        file.refuse(static_cast<int>(error.source().begin.line), std::string(error.description()));
    }
}

} // namespace

const std::vector<std::string>& overlay_names() {
    static const Names names{"state", "order", "recomputation", "thread", "reuse"};
    return names;
}

TaskReferences read_task(const LessonFile& file, Lesson& lesson) {
    const toml::table root = parse_task(file);
    const Entry task(file, root, "");
    // A later format may have any keys, so it is told before those are.
    if (const std::optional<Entry> format = task.find("format"); format && format->number(1) > task_format) {
        format->refuse(fmt::format("format {} needs a later release of Loopwright; this one reads format {}",
                                   format->number(1), task_format));
    }
    task.allow_only(top_keys());
    if (!task.find("format")) {
        task.refuse(fmt::format("'format' is missing; begin the file with format = {}", task_format));
    }
    TaskReferences references;
    for (const std::string& key : task.keys()) {
        references.lines[key] = task.at(key).line();
    }
    read_settings(task, lesson);
    lesson.summary = task.text_at("summary");
    if (const std::optional<Entry> hints = task.find("hints")) {
        for (const Entry& hint : hints->list("a hint", R"(["first", "second"])")) {
            lesson.hints.push_back(hint.text());
        }
    }
    if (!task.find("goal")) {
        task.refuse("the task has no [[goal]], so the starting text would pass");
    }
    for (const Entry& goal : task.at("goal").list("a goal", "[[goal]], with two brackets, above each")) {
        const GoalCheck& check = references.checks.emplace_back(read_check(goal));
        lesson.goals.push_back({goal.at("text").text(), std::make_shared<const GoalCheck>(check)});
    }
    if (const std::optional<Entry> variants = task.find("variants")) {
        read_variants(*variants, references);
    }
    if (const std::optional<Entry> table = task.find("table")) {
        lesson.table = read_table(*table, references);
    }
    lesson.task = task.at("task").text();
    return references;
}

} // namespace lw::grading
