#include "engine/live/system/files.h"
#include "tests/unit/lessons/lesson_folder.h"

namespace lw {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

std::string refusal_of(const std::function<void()>& reading) {
    try {
        reading();
    } catch (const LessonError& error) {
        return error.what();
    }
    return "it is accepted";
}

std::string refusal_of(const LessonDraft& draft) {
    return refusal_of([&] { draft.read(); });
}

std::string refusal_of_task(const std::string& task) {
    const Scratch scratch;
    const std::string folder = LessonDraft().write(scratch);
    scratch.write("lesson/task.toml", task);
    return refusal_of([&] { read_lesson(folder); });
}

const std::string counted = "count = 'stores'\nexactly = 0\n";

TEST(ReadingALesson, TakesEveryKey) {
    const Lesson lesson =
        LessonDraft{
            .settings =
                "summary = 'Short'\nminutes = 7\nhints = ['one', 'two']\nsize = [6, 4]\ncheck_size = [12, 10]\n"
                "run_size = [640, 480]\nscale_factors = true\nclock = true\ntarget = 'host-vulkan'\nthreads = 3\n"
                "cache = { line_bytes = 16, lines = 5 }\nview = 'steps'\noverlay = 'reuse'",
            .goal = counted + "[variants]\nroot = 'blur_x.compute_root();'\n[table]\nheading = 'It is'\n"
                              "rows = [{ title = 'at root', variant = 'root' }, { title = 'yours' }]\n"
                              "columns = [{ title = 'Points', count = 'stores', of = 'blur_x' }]",
            .markdown = "\n#\u00A0 Blurs \n\nSee [this](try:root).\n{{table}}\n"}
            .read();
    EXPECT_EQ(lesson.title, "Blurs");
    EXPECT_EQ(lesson.text, "See [this](try:root).\n{{table}}\n");
    EXPECT_EQ(std::tie(lesson.task, lesson.summary, lesson.minutes), std::tuple("Do it.", "Short", 7));
    EXPECT_THAT(lesson.hints, ElementsAre("one", "two"));
    EXPECT_EQ(to_string(lesson.size) + to_string(lesson.check_size) + to_string(lesson.run_size),
              "6 × 412 × 10640 × 480");
    EXPECT_TRUE(lesson.scales_factors && lesson.is_timed);
    EXPECT_EQ(std::tie(lesson.threads, lesson.cache_line_bytes, lesson.cache_lines), std::tuple(3, 16, 5));
    EXPECT_EQ(std::tie(lesson.target, lesson.view, lesson.overlay), std::tuple("host-vulkan", "steps", "reuse"));
    EXPECT_EQ(lesson.variants.at("root"), blur_start + "blur_x.compute_root();\n");
    EXPECT_FALSE(lesson.solution);
    // 12 × 12 points at the size of the checks, none while it is inlined, and no figure for a broken text.
    EXPECT_THAT(table_figures(lesson, blur_start), ElementsAre(ElementsAre("144"), ElementsAre("0")));
    EXPECT_THAT(table_figures(lesson, "broken"), ElementsAre(ElementsAre("144"), ElementsAre("")));
}

TEST(ReadingALesson, GivesDefaultsThatSuitTheOutput) {
    const Lesson lesson = LessonDraft().read();
    EXPECT_EQ(to_string(lesson.size), "8 × 8");
    EXPECT_EQ(lesson.check_size, lesson.size);
    EXPECT_EQ(std::tie(lesson.view, lesson.overlay, lesson.threads), std::tuple("playback", "state", 4));
    EXPECT_EQ(to_string(LessonDraft{.start = tally_start}.read().size), "8");
}

TEST(ReadingALesson, NamesTheLineAndCauseOfAMistakeInTheSettings) {
    for (const auto& [settings, message] : std::vector<std::pair<std::string, std::string>>{
             {"chek_size = [8, 8]", "a task has no key 'chek_size'; did you mean 'check_size'?"},
             {"minutes = '5'", "'minutes' must be a whole number"},
             {"threads = 0", "'threads' must be at least 1"},
             {"size = 8", "'size' must be a list, written as [8, 8]"},
             {"size = [8, -1]", "an extent of 'size' must be at least 1"},
             {"size = [8, 8, 3]", "'size' has 3 extents, but the output 'blur_y' has 2 dimensions"},
             {"hints = 'one'", "'hints' must be a list"},
             {"hints = [1]", "a hint must be text in quotes"},
             {"scale_factors = 'yes'", "'scale_factors' must be true or false"},
             {"view = 'step'", "'view' cannot be 'step'; did you mean 'steps'?"},
             {"overlay = 'heat'", "'overlay' cannot be 'heat'; the choices are state, order,"},
             {"cache = { line = 4 }", "'cache' has no key 'line'; did you mean 'lines'?"},
             {"target = 'host-vulcan'", ""},
             {"summary = \"unclosed", "Error while parsing string"},
         }) {
        EXPECT_THAT(refusal_of({.settings = settings}), HasSubstr("lesson/task.toml:3: " + message));
    }
}

TEST(ReadingALesson, NamesTheLineAndCauseOfAMistakeInAGoal) {
    for (const auto& [goal, message] : std::vector<std::pair<std::string, std::string>>{
             {"of = 'blur_x'", "4: this goal checks nothing"},
             {counted + "folds = true", "4: this goal has both 'count' and 'folds'"},
             {"count = 'store'\nexactly = 1", "6: 'count' cannot be 'store'; did you mean 'stores'?"},
             {"count = 'stores'", "6: 'count' needs 'exactly', 'at_least' or 'at_most'"},
             {"count = 'stores'\natmost = 1", "7: a goal has no key 'atmost'; did you mean 'at_most'?"},
             {counted + "at_most = 2", "7: 'exactly' cannot stand with"},
             {"count = 'stores'\nat_least = 3\nat_most = 2", "7: 'at_least' is more than 'at_most'"},
             {"folds = true\nof = 'blur_x'\nexactly = 1", "8: 'exactly' goes only with 'count'"},
             {counted + "hints = ['late']", "8: a goal has no key 'hints'; move it above the first heading"},
             {"slides = true", "6: 'slides' needs 'of'"},
             {counted + "of = 'blurx'", "8: the pipeline of start.cpp has no Func or input 'blurx'; did you mean"},
             {counted + "of = 'blur_x.update(0)'", "8: there is no 'blur_x.update(0)'"},
             {counted + "of = 'photo'", "8: 'photo' is an input"},
             {"computed = 'roots'\nof = 'blur_x'", "6: 'computed' cannot be 'roots'; did you mean 'root'?"},
             {"computed = 'inside blur'\nof = 'blur_x'", "6: the pipeline of start.cpp has no Func or input 'blur'"},
             {"loops = 'for y > vectr x'\nof = 'blur_y'", "6: in the loops 'for y > vectr x', 'vectr' is no kind of"},
             {"loops = 'for y for x'\nof = 'blur_y'", "6: in the loops 'for y for x', 'for x' is out of place"},
             {"loops = 'for y 0'\nof = 'blur_y'", "6: in the loops 'for y 0', '0' is out of place"},
             {"loops = 'for x+'\nof = 'blur_y'", "6: in the loops 'for x+', '+' is out of place"},
             {"loops = 'for y >'\nof = 'blur_y'", "6: in the loops 'for y >', a loop is missing"},
             {"loops = 'for xi'\nof = 'blur_y'", "6: in the loops 'for xi', 'xi' is not in the definition of"},
             {"loops = []\nof = 'blur_y'", "6: 'loops' needs at least one pattern"},
             {counted + "[variants]\nstart = ''", "9: 'start' stands for start.cpp itself"},
             {counted + "[table]\nrows = [{ title = 'a', variant = 'root' }]", "9: 'variant' cannot be 'root'"},
             {counted + "[table]\nrows = [{ title = 'a' }]", "8: 'table' needs 'columns'"},
             {counted + "[table]\nrows = [{ title = 'a' }]\ncolumns = [{ title = 'b', count = 'ticks' }]",
              "8: the table is never shown"},
         }) {
        EXPECT_THAT(refusal_of({.goal = goal}), HasSubstr("lesson/task.toml:" + message));
    }
    EXPECT_THAT(refusal_of({.goal = "count = 'bytes'\nexactly = 0\nof = 'tally.update()'", .start = tally_start}),
                HasSubstr("task.toml:8: this is checked for a whole Func, so write 'tally'"));
}

TEST(ReadingALesson, RefusesATaskThatIsNotWhole) {
    EXPECT_THAT(refusal_of_task("format = 2\nnew_key = 1"), HasSubstr("task.toml:1: format 2 needs a later release"));
    EXPECT_THAT(refusal_of_task("task = 'a'"), HasSubstr("task.toml: 'format' is missing"));
    EXPECT_THAT(refusal_of_task("format = 1\ntask = 'a'"), HasSubstr("task.toml: the task has no [[goal]]"));
    EXPECT_THAT(refusal_of_task("format = 1\n[goal]\ntext = 'a'"),
                HasSubstr(":2: 'goal' must be a list, written as [["));
    EXPECT_THAT(refusal_of_task("format = 1\n[[goal]]\ntext = 'a'\n" + counted), HasSubstr("'task' is missing"));
}

TEST(ReadingALesson, RefusesTextThatLeadsNowhere) {
    for (const auto& [markdown, message] : std::vector<std::pair<std::string, std::string>>{
             {"Tiles\n", "1: the first line must be the title"},
             {"", "1: the first line must be the title"},
             {"# A\n\n[it](try:root)", "3: there is no variant 'root'"},
             {"# A\n[it](race:strat)",
              "2: there is no variant 'strat' for the link 'race:strat'; did you mean 'start'"},
             {"# A\n[it](show:loop)", "2: there is no pane 'loop'"},
             {"# A\n[it](overlay:)", "2: there is no overlay ''"},
             {"# A\n[it](play:root)", "2: 'play:' takes no name"},
             {"# A\n[it](shw:loops)", "2: no link begins with 'shw:'; did you mean 'show'?"},
             {"# A\n\n{{table}}\n", "3: {{table}} has nothing to show"},
             {"# A\ncaf\xE9\n", "2: this line is not UTF-8 text"},
         }) {
        EXPECT_THAT(refusal_of({.markdown = markdown}), HasSubstr("lesson/lesson.md:" + message));
    }
    EXPECT_THAT(refusal_of({.settings = "hints = ['[it](try:none)']"}), HasSubstr("task.toml:3: there is no variant"));
    EXPECT_EQ(refusal_of({.markdown = "# A\n`[a](try:b)` [c](https://example.org)\n```\n[d](try:e)\n```\n"}),
              "it is accepted");
}

TEST(ReadingALesson, RefusesAStartThatCannotBeMarked) {
    EXPECT_THAT(refusal_of({.start = blur_start + "blur_y.splt(x);"}),
                HasSubstr("start.cpp:7: the starting text cannot be marked: "));
    EXPECT_THAT(refusal_of({.start = blur_start + "blur_x.compute_at(blur_y, xi);"}), HasSubstr("start.cpp:7: "));
    EXPECT_THAT(refusal_of({.start = blur_start + "blur_y.bound(x, 0, 32);"}),
                HasSubstr("the task is checked with 'blur_y' at 8 × 8"));
    EXPECT_THAT(refusal_of({.goal = counted + "[variants]\na = ''", .start = replaced(blur_start, "// Schedule", "")}),
                HasSubstr("start.cpp: there is no line '// Schedule'"));
    const Scratch scratch;
    const std::string folder = LessonDraft().write(scratch);
    std::filesystem::remove(folder + "/start.cpp");
    EXPECT_THAT(refusal_of([&] { read_lesson(folder); }), HasSubstr("start.cpp: cannot be read: No such file"));
}

TEST(ReadingALesson, PutsAVariantInsideAMainOrAGenerator) {
    const std::string program = R"(#include "Halide.h"
using namespace Halide;
int main() {
    Var x, y;
    Func ramp;
    ramp(x, y) = x + y;
    // Schedule
    if (true) { ramp.unroll(x, 2); } // }
    ramp.realize({100, 100});
    return 0;
}
)";
    const std::string generator = R"(#include "Halide.h"
class Ramp : public Halide::Generator<Ramp> {
public:
    Output<Buffer<int, 2>> ramp{"ramp"};
    void generate() {
        Var x, y;
        ramp(x, y) = x + y;
        // Schedule
        ramp.unroll(x, 2);
    }
};
HALIDE_REGISTER_GENERATOR(Ramp, ramp)
)";
    for (const std::string& start : {program, generator}) {
        const Lesson lesson =
            LessonDraft{.goal = "of = 'ramp'\nloops = 'for x 8 > for y 8'\n[variants]\ndown = 'ramp.reorder(y, x);'",
                        .start = start}
                .read();
        EXPECT_EQ(mark(lesson, "own.cpp", start).met(), 2);
        const Marks marks = mark(lesson, "own.cpp", lesson.variants.at("down"));
        EXPECT_TRUE(marks.passes()) << lesson.variants.at("down") << marks_text(marks);
    }
}

std::string as_utf16(const std::string& latin1, bool is_big_endian) {
    std::string bytes = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : latin1) {
        bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    }
    return bytes;
}

TEST(ReadingALesson, TakesFilesAsPeopleSaveThem) {
    const auto with_endings = [](const std::string& text, const std::string& ending) {
        std::string saved;
        for (const char c : text) {
            saved += c == '\n' ? ending : std::string(1, c);
        }
        return saved;
    };
    const LessonDraft draft{.goal = counted + "[variants]\nroot = '''\nblur_x\n.compute_root();'''"};
    const Lesson clean = draft.read();
    for (const auto& save : std::vector<std::function<std::string(std::string)>>{
             [&](const std::string& text) { return "\xEF\xBB\xBF" + with_endings(text, "\r\n"); },
             [&](const std::string& text) { return with_endings(text, "\r"); },
             [&](const std::string& text) { return as_utf16(with_endings(text, "\r\n"), false); },
             [](const std::string& text) { return as_utf16(text, true); },
             [](const std::string& text) { return text.substr(0, text.size() - 1); },
         }) {
        const Scratch scratch;
        const std::string folder = draft.write(scratch, "03 leçon d'été");
        for (const std::string name : {"/lesson.md", "/task.toml", "/start.cpp"}) {
            write_atomically(folder + name, {save(read_file(folder + name))});
        }
        const Lesson lesson = read_lesson(folder + "/");
        EXPECT_EQ(lesson.name, "leçon d'été");
        EXPECT_EQ(lesson.title, clean.title);
        EXPECT_EQ(lesson.variants.at("root"), clean.variants.at("root"));
    }
}

TEST(ReadingACourse, OrdersLessonsByTheirNumbersAndTellsWhatIsNoCourse) {
    const Scratch scratch;
    for (const char* folder : {"course/10-last", "course/9-middle", "course/1-first", "course/.hidden"}) {
        LessonDraft().write(scratch, folder);
    }
    std::filesystem::create_directories(scratch.path("course/pictures"));
    std::vector<std::string> names;
    std::ranges::transform(read_course(scratch.path("course")), std::back_inserter(names), &Lesson::name);
    EXPECT_THAT(names, ElementsAre("first", "middle", "last"));
    EXPECT_THAT(read_course(scratch.path("course/9-middle")).at(0).folder, EndsWith("course/9-middle"));
    EXPECT_THAT(refusal_of([&] { read_course(scratch.path("course/pictures")); }), HasSubstr("no lesson here"));
    EXPECT_THAT(refusal_of([&] { read_course(scratch.path("none")); }), HasSubstr("none: No such file"));
    LessonDraft().write(scratch, "course/11-last");
    EXPECT_THAT(refusal_of([&] { read_course(scratch.path("course")); }), HasSubstr("'last' is also the name of"));
}

} // namespace
} // namespace lw
