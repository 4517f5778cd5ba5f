#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string ramp_start = "Var x, y;\nFunc ramp;\nramp(x, y) = x + y;\n// Schedule\n";
const std::string ramp_answer = ramp_start + "ramp.reorder(y, x);\n";

class Grade : public testing::Test {
protected:
    Grade() {
        write("course/01-down/lesson.md", "# Down\n");
        write("course/01-down/start.cpp", ramp_start);
        write("course/01-down/task.toml", "format = 1\ntask = 'Go down.'\n[[goal]]\ntext = '`y` is **innermost**'\n"
                                          "of = 'ramp'\nloops = 'for x > for y'\n");
    }

    void write(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
        scratch.write(name, bytes);
    }

    Outcome grade(std::vector<std::string> words) const {
        words.insert(words.begin(), "grade");
        return run_loopwright(scratch, std::move(words));
    }

    Scratch scratch;
};

TEST_F(Grade, MarksAFolderInOrderWithReasons) {
    write("in/b é.cpp", ramp_start);
    write("in/a/answer.CPP", "printf(\"PRINTED\");\n" + ramp_answer);
    write("in/c.cpp", replaced(ramp_answer, "x + y", "print(x + y, \"PRINTED\")"));
    write("in/._a.cpp", "hidden");
    write("in/d.zip", "packed");
    const Outcome outcome = grade({"course/01-down", "in"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("in/a/answer.CPP  3 of 3  passes\n"
                                       "in/b é.cpp       2 of 3  fails\n"
                                       "    Not met: y is innermost\n"
                                       "        The loops of 'ramp' are for y 8 > for x 8.\n"
                                       "in/c.cpp         2 of 3  fails\n"
                                       "    Not met: The algorithm is unchanged\n"));
    EXPECT_THAT(outcome.out, testing::EndsWith("\n1 of 3 submissions passed.\n"));
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("PRINTED")));
    EXPECT_THAT(outcome.err, HasSubstr("'in/d.zip' is left out"));
    EXPECT_EQ(grade({"course/01-down", "in/a"}).status, 0);
}

TEST_F(Grade, GivesBadSubmissionsTheirCauseAndGoesOn) {
    std::string utf16 = "\xFF\xFE";
    for (const char c : replaced(ramp_answer, "\n", "\r\n")) {
        utf16 += {c, '\0'};
    }
    write("in/1.cpp", ramp_start + "ramp.reorder(y, x)\nramp.parallel(x);");
    write("in/2.cpp", " \n");
    write("in/3.cpp", std::string("\177ELF\0\0\1", 7));
    write("in/4.cpp", std::string(5'000'000, ';'));
    write("in/5.cpp", "while (true) {}");
    write("in/6.cpp", std::string(endless_sketch));
    write("in/7.cpp", utf16);
    std::filesystem::create_directory(scratch.path("none"));
    const Outcome outcome = grade({"course/01-down", "gone.cpp", "none", "in", "--json"});
    EXPECT_EQ(outcome.status, 1);
    const nlohmann::json json = nlohmann::json::parse(outcome.out);
    const nlohmann::json& all = json.at("submissions");
    ASSERT_EQ(all.size(), 9);
    for (size_t index = 0; const char* cause : {"No such file", "holds no C++ source", "Line 5: ", "empty",
                                                "not a text file", "larger than 4 MB", "Line 1: ", "'endless'"}) {
        EXPECT_THAT(all[index].at("problem").get<std::string>(), HasSubstr(cause));
        EXPECT_EQ(all[index].at("met"), 0);
        EXPECT_EQ(all[index++].at("goals").size(), 3);
    }
    EXPECT_EQ(all[2].at("diagnostics").at(0).at("line"), 5);
    EXPECT_EQ(all[8], nlohmann::json::parse(R"({"file": "in/7.cpp", "passes": true, "met": 3, "total": 3,
        "problem": null, "diagnostics": [], "goals": [
            {"text": "The algorithm is unchanged", "met": true, "now": "", "reason": ""},
            {"text": "The result is unchanged", "met": true, "now": "", "reason": ""},
            {"text": "`y` is **innermost**", "met": true, "now": "", "reason": ""}]})"));
    EXPECT_EQ(json.at("lesson"), "down");
    EXPECT_EQ(json.at("passed"), 1);
    EXPECT_EQ(json.at("failed"), 8);
}

TEST_F(Grade, StopsASubmissionAtTheTimeLimit) {
    ASSERT_EQ(mkfifo(scratch.path("waits.cpp").c_str(), 0600), 0);
    const Outcome outcome = grade({"course/01-down", "waits.cpp", "gone.cpp", "--time-limit", "0.2"});
    EXPECT_THAT(outcome.out, HasSubstr("stopped at the time limit of 200 ms"));
    EXPECT_THAT(outcome.out, HasSubstr("0 of 2 submissions passed"));
}

TEST_F(Grade, LetsNoSubmissionWriteALineOfItsOwn) {
    write("sly.cpp", replaced(ramp_start, "Func ramp", R"(Func ramp("a\nsly.cpp  3 of 3  passes\033[2J"))"));
    const Outcome outcome = grade({"course/01-down", "sly.cpp"});
    EXPECT_THAT(outcome.out, HasSubstr("The loops of 'a sly.cpp  3 of 3  passes [2J' are"));
}

TEST_F(Grade, FindsABuiltInLessonByNameOrNumber) {
    const std::string solution = LOOPWRIGHT_SOURCE_DIR "/resources/lessons/04-tile/solution.cpp";
    std::filesystem::create_directory(scratch.path("tile"));
    for (const char* word : {"tile", "4", "04", "04-tile"}) {
        EXPECT_EQ(grade({word, solution}).status, 0) << word;
    }
    const Outcome wrong = grade({"tiles", solution});
    EXPECT_EQ(wrong.status, 2);
    EXPECT_THAT(wrong.err, HasSubstr("did you mean 'tile'?"));
    EXPECT_THAT(wrong.err, HasSubstr("11  sliding"));
    EXPECT_EQ(grade({"tile"}).status, 2);
    EXPECT_THAT(grade({}).err, HasSubstr("no LESSON is given"));
}

TEST_F(Grade, TellsATeacherWhatIsWrongWithALesson) {
    std::filesystem::copy(scratch.path("course/01-down"), scratch.path("course/02-up"));
    const Outcome course = grade({"course", "a.cpp"});
    EXPECT_EQ(course.status, 2);
    EXPECT_THAT(course.err, HasSubstr("'course' is a course; name one of its lessons"));
    write("course/02-up/task.toml", "format = 1\ntsak = ''\n");
    const Outcome broken = grade({"course/02-up", "a.cpp"});
    EXPECT_EQ(broken.status, 1);
    EXPECT_EQ(broken.out, "");
    EXPECT_THAT(broken.err, HasSubstr("course/02-up/task.toml:2: a task has no key 'tsak'"));
}

} // namespace
} // namespace lw
