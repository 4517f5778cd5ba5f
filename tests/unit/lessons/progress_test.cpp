#include "engine/lessons/progress.h"
#include "engine/live/system/files.h"
#include "tests/unit/lessons/lesson_folder.h"

#include <thread>

namespace lw {
namespace {

using testing::HasSubstr;

const Lesson tiles{.name = "tiles"};
const Lesson teachers_tiles{.name = "tiles", .folder = "/courses/été/02-tiles"};

void finish_lesson(LessonProgress& progress) {
    progress.is_done = true;
}

TEST(StoredProgress, OutlastsItsStoreAndKeepsCoursesApart) {
    const Scratch scratch;
    const std::string file = scratch.path("new/progress.json");
    const LessonProgress worked{true, true, 2, true, "f(x) = \"é\";\n"};
    EXPECT_EQ(ProgressStore(file).load(), Progress());
    ProgressStore(file).change(teachers_tiles, [&](LessonProgress& progress) { progress = worked; });
    ProgressStore(file).visit(teachers_tiles);
    Progress progress = ProgressStore(file).load();
    EXPECT_EQ(progress.of(teachers_tiles), worked);
    EXPECT_EQ(progress.of(tiles), LessonProgress());
    EXPECT_EQ(progress.last_course, "/courses/été");
    EXPECT_EQ(progress.courses["/courses/été"].last_lesson, "tiles");
}

TEST(StoredProgress, ReadsTheDocumentedFormat) {
    const Scratch scratch;
    const Progress progress = ProgressStore(scratch.write("progress.json", R"({"format": 1, "last_course": "",
        "courses": {"": {"last_lesson": "tiles", "lessons": {"tiles":
            {"done": true, "helped": false, "hints_seen": 1, "saw_solution": false, "text": "mine"}}}}})"))
                                  .load();
    EXPECT_EQ(progress.of(tiles), (LessonProgress{true, false, 1, false, "mine"}));
    EXPECT_EQ(progress.last_course, "");
}

TEST(StoredProgress, LosesNothingBetweenWindows) {
    const Scratch scratch;
    const std::string file = scratch.path("progress.json");
    const auto work = [&](const Lesson& own) {
        ProgressStore store(file);
        for (int turn = 0; turn < 10; turn++) {
            store.change(tiles, [](LessonProgress& progress) { progress.hints_seen++; });
            store.change(own, finish_lesson);
        }
    };
    {
        const std::jthread other(work, teachers_tiles);
        work({.name = "fuse"});
    }
    const Progress progress = ProgressStore(file).load();
    EXPECT_EQ(progress.of(tiles).hints_seen, 20);
    EXPECT_TRUE(progress.of(teachers_tiles).is_done && progress.of({.name = "fuse"}).is_done);
}

TEST(StoredProgress, SetsEachDamagedFileAside) {
    const Scratch scratch;
    const std::string file = scratch.path("progress.json");
    for (const auto& [damage, aside] :
         {std::pair(R"({"format": 1, "cour)", ".damaged"), std::pair(R"({"format": 1, "courses": 3})", ".damaged-2")}) {
        ProgressStore store(scratch.write("progress.json", damage));
        EXPECT_TRUE(store.change(tiles, finish_lesson).of(tiles).is_done);
        EXPECT_THAT(store.notice(), HasSubstr(file + aside));
        EXPECT_TRUE(store.is_stored());
        EXPECT_EQ(read_file(file + aside), damage);
        EXPECT_TRUE(ProgressStore(file).load().of(tiles).is_done);
    }
}

TEST(StoredProgress, LeavesAFileOfALaterReleaseAlone) {
    const Scratch scratch;
    const std::string later = R"({"format": 2, "courses": []})";
    ProgressStore store(scratch.write("progress.json", later));
    store.change(tiles, finish_lesson);
    EXPECT_TRUE(store.load().of(tiles).is_done);
    EXPECT_FALSE(store.is_stored());
    EXPECT_THAT(store.notice(), HasSubstr("later release"));
    EXPECT_EQ(read_file(scratch.path("progress.json")), later);
}

TEST(StoredProgress, StoresWhatItKeptOnceTheDiskLetsIt) {
    const Scratch scratch;
    const std::string file = scratch.write("data", "in the way") + "/progress.json";
    ProgressStore store(file);
    store.change(tiles, finish_lesson);
    EXPECT_THAT(store.notice(), HasSubstr("Progress is not being saved"));
    std::filesystem::remove(scratch.path("data"));
    ProgressStore(file).change(teachers_tiles, finish_lesson);
    store.load();
    EXPECT_EQ(store.notice(), "");
    const Progress progress = ProgressStore(file).load();
    EXPECT_TRUE(progress.of(tiles).is_done && progress.of(teachers_tiles).is_done);
}

} // namespace
} // namespace lw
