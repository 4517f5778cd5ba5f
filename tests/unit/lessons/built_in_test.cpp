#include "engine/front/front.h"
#include "tests/unit/lessons/lesson_folder.h"

namespace lw {
namespace {

const std::string course_folder = LOOPWRIGHT_SOURCE_DIR "/resources/lessons";

/// The text with an operation added to the value of its first or its last definition.
std::string with_value_changed(const Lesson& lesson, bool is_last, const std::string& change) {
    std::string text = *lesson.solution;
    const FrontResult front =
        read_document({.text = text, .target = *parse_target(lesson.target.empty() ? "host" : lesson.target).target});
    std::vector<uint32_t> starts;
    for (const Stage& stage : front.pipeline->stages) {
        if (!front.pipeline->funcs[stage.func].made_by && !front.pipeline->funcs[stage.func].input) {
            starts.push_back(front.pipeline->ir->span(stage.origin).begin);
        }
    }
    const size_t value = text.find("= ", is_last ? starts.back() : starts.front()) + 2;
    text.insert(text.find(';', value), ")" + change);
    return text.insert(value, "Expr(");
}

class BuiltInLesson : public testing::TestWithParam<size_t> {
protected:
    const Lesson& lesson = built_in_lessons()[GetParam()];
};

TEST_P(BuiltInLesson, HasAllItsParts) {
    EXPECT_FALSE(lesson.summary.empty());
    EXPECT_FALSE(lesson.hints.empty());
    EXPECT_GT(lesson.minutes, 0);
    EXPECT_TRUE(lesson.solution);
}

TEST_P(BuiltInLesson, StartFailsItsTask) {
    const Marks marks = mark(lesson, "start.cpp", lesson.start);
    EXPECT_TRUE(marks.items[0].is_met && marks.items[1].is_met) << marks_text(marks);
    EXPECT_FALSE(marks.passes()) << marks_text(marks);
}

TEST_P(BuiltInLesson, SolutionPasses) {
    const Marks marks = mark(lesson, "solution.cpp", lesson.solution.value());
    EXPECT_TRUE(marks.passes()) << marks_text(marks);
}

TEST_P(BuiltInLesson, ChangedAlgorithmFails) {
    // The last leaves every value as it was, so only the definitions can tell.
    for (const auto& [is_last, change] : {std::pair(false, " / 2"), {true, " + 1"}, {true, " * 1"}}) {
        const std::string text = with_value_changed(lesson, is_last, change);
        const Marks marks = mark(lesson, "changed.cpp", text);
        EXPECT_TRUE(marks.problem.empty() && marks.items[1].is_met) << text << marks_text(marks);
        EXPECT_FALSE(marks.items[0].is_met) << text;
        EXPECT_THAT(marks.items[0].reason, testing::HasSubstr("where the starting text has")) << text;
        EXPECT_FALSE(marks.passes());
    }
}

TEST_P(BuiltInLesson, MarksTheSameAsHomeworkWithoutItsSolution) {
    const Scratch scratch;
    for (const auto& entry : std::filesystem::directory_iterator(course_folder)) {
        if (entry.path().filename().string().substr(2) == "-" + lesson.name) {
            std::filesystem::copy(entry.path(), scratch.path("homework"));
        }
    }
    ASSERT_TRUE(std::filesystem::remove(scratch.path("homework/solution.cpp")));
    const Lesson homework = read_lesson(scratch.path("homework"));
    EXPECT_FALSE(homework.solution);
    EXPECT_EQ(homework.text, lesson.text);
    for (const std::string& text : {lesson.start, lesson.solution.value()}) {
        EXPECT_EQ(marks_text(mark(homework, "own.cpp", text)), marks_text(mark(lesson, "own.cpp", text)));
    }
}

TEST_P(BuiltInLesson, EveryVariantRuns) {
    for (const auto& [name, text] : lesson.variants) {
        const Marks marks = mark(lesson, name, text);
        EXPECT_TRUE(marks.items[0].is_met) << name << ": " << marks_text(marks);
    }
}

TEST_P(BuiltInLesson, EveryFigureOfItsTableIsWorkedOut) {
    for (const std::string& text : {lesson.start, lesson.solution.value()}) {
        const auto rows = table_figures(lesson, text);
        ASSERT_EQ(rows.size(), lesson.table ? lesson.table->rows.size() : 0);
        EXPECT_THAT(rows, testing::Each(testing::Each(testing::Ne(""))));
    }
}

INSTANTIATE_TEST_SUITE_P(Course, BuiltInLesson, testing::Range(size_t{0}, built_in_lessons().size()),
                         [](const testing::TestParamInfo<size_t>& row) {
                             std::string name = built_in_lessons()[row.param].name;
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

TEST(BuiltInCourse, TheRaceThatItShowsLosesCounts) {
    const Lesson& lesson = *std::ranges::find(built_in_lessons(), "parallel", &Lesson::name);
    EXPECT_FALSE(mark(lesson, "race.cpp", lesson.variants.at("race")).items[1].is_met);
}

TEST(BuiltInCourse, IsThatOfTheResources) {
    const auto names = [](const std::vector<Lesson>& lessons) {
        std::vector<std::string> all;
        std::ranges::transform(lessons, std::back_inserter(all), &Lesson::name);
        return all;
    };
    EXPECT_GE(built_in_lessons().size(), 13);
    EXPECT_EQ(names(built_in_lessons()), names(read_course(course_folder)));
}

} // namespace
} // namespace lw
