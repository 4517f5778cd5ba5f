#include "tests/unit/playback_picture/played.h"
#include "views/common/style/theme.h"

namespace lw::board {
namespace {

using Look = CellMark::Look;
using Patches = std::vector<Points>;

const std::string sliding = blur_with("blur_x.store_root().compute_at(blur_y, y);");
const std::string tiles = blur_with("blur_y.tile(x, y, xo, yo, xi, yi, 4, 4); blur_x.compute_at(blur_y, xo);");

bool is_read(const CellMark& mark) {
    return mark.read.isValid();
}

Points with_tail(const Played& played, const std::string& name, Trace::Tail tail) {
    return played.where(name, [&](const CellMark& mark) { return mark.tail == tail; });
}

TEST(PictureMarks, AStoreShowsWhatItReadsAndWhatThoseRead) {
    Played played(sliding);
    played.seek("blur_y", {5, 4});
    EXPECT_EQ(played.with_look("blur_y", Look::Storing), points_in(5, 4, 1, 1));
    EXPECT_EQ(played.outlined("blur_y", Outline::Kind::Store), Patches{points_in(5, 4, 1, 1)});
    EXPECT_EQ(played.where("blur_x", is_read), points_in(5, 4, 1, 3));
    EXPECT_EQ(played.outlined("input", Outline::Kind::Earlier), Patches{points_in(5, 4, 3, 3)});
    EXPECT_EQ(played.count_of("3 reads"), 1);
    EXPECT_EQ(played.count_of("reused"), 2);
    EXPECT_EQ(played.count_of("new this turn"), 1);

    const auto value = [&](const std::string& name, int y) { return played.mark(name, {5, y}).text.toInt(); };
    EXPECT_EQ(value("blur_y", 4), (value("blur_x", 4) + value("blur_x", 5) + value("blur_x", 6)) / 3);
    const auto arrow = std::ranges::find(played.layer().strokes, Stroke::Kind::Reads, &Stroke::kind);
    ASSERT_NE(arrow, played.layer().strokes.end());
    EXPECT_LT(QLineF(arrow->points.front(), played.mark("blur_x", {5, 6}).box.center()).length(), 22);
    EXPECT_LT(QLineF(arrow->points.back(), played.mark("blur_y", {5, 4}).box.center()).length(), 26);
}

TEST(PictureMarks, AWindowSlidesThroughItsRing) {
    Played played(sliding);
    played.seek("blur_y", {0, 4});
    EXPECT_EQ(played.with_look("blur_x", Look::Freed), points_in(0, 0, 8, 3));
    EXPECT_EQ(played.with_look("blur_x", Look::Spent), points_in(0, 3, 8, 1));
    EXPECT_EQ(played.with_look("blur_x", Look::Filled), points_in(0, 4, 8, 3));
    EXPECT_EQ(played.with_look("blur_x", Look::NotYet), points_in(0, 7, 8, 3));
    for (const char* words :
         {"live window", "rows 4 to 6", "slots reused", "row 4", "row 5", "row 6", "row 3, next 7"}) {
        EXPECT_EQ(played.count_of(words), 1) << words;
    }
    ASSERT_EQ(played.layer().slots_of_rings.size(), 32u);
    for (int i = 0; i < 32; ++i) {
        const int rows[] = {4, 5, 6, 3};
        EXPECT_EQ(played.layer().slots_of_rings[i].cell, played.cell("blur_x", {i % 8, rows[i / 8]}));
    }
}

TEST(PictureMarks, AWindowMayRunAcross) {
    Played played(R"(Var x("x"), y("y");
Func f("f"), g("g");
f(x, y) = x + y;
g(x, y) = f(x, y) + f(x + 1, y);
g.reorder(y, x);
f.store_root().compute_at(g, x);)");
    played.seek("g", {4, 0});
    EXPECT_EQ(played.with_look("f", Look::Filled), points_in(4, 0, 2, 8));
    EXPECT_EQ(played.count_of("column 4"), 1);
    EXPECT_EQ(played.count_of("column 5"), 1);
}

TEST(PictureMarks, TilesAllocateAndComputeTheirOverlapAgain) {
    Played played(tiles);
    played.seek("blur_x", {0, 4}, 1);
    EXPECT_EQ(played.outlined("blur_x", Outline::Kind::Room), Patches{points_in(0, 4, 4, 6)});
    EXPECT_EQ(played.with_look("blur_x", Look::Allocated), points_in(0, 6, 4, 4));
    EXPECT_EQ(played.count_of("Storing again"), 1);
    played.seek_end();
    EXPECT_EQ(played.where("blur_x", [](const CellMark& mark) { return mark.times == 2; }), points_in(0, 4, 8, 2));
    EXPECT_EQ(played.with_look("blur_x", Look::Freed), points_in(0, 0, 8, 10));
}

TEST(PictureMarks, TheThreeTailsAreToldApart) {
    const auto with = [](const std::string& tail) {
        Played played(copy_with("f.compute_root().split(x, xo, xi, 4, TailStrategy::" + tail + ");"), {6, 2});
        played.seek("out", {0, 0});
        return played;
    };
    const Played guarded = with("GuardWithIf");
    EXPECT_EQ(guarded.with_look("f", Look::Guarded), points_in(6, 0, 2, 2));
    EXPECT_EQ(guarded.outlined("f", Outline::Kind::Asked), Patches{points_in(0, 0, 6, 2)});

    const Played shifted = with("ShiftInwards");
    EXPECT_EQ(with_tail(shifted, "f", Trace::Tail::Shifted), points_in(2, 0, 4, 2));
    EXPECT_EQ(shifted.where("f", [](const CellMark& mark) { return mark.times == 2; }), points_in(2, 0, 2, 2));

    const Played rounded = with("RoundUp");
    EXPECT_EQ(with_tail(rounded, "f", Trace::Tail::RoundedUp), points_in(6, 0, 2, 2));
    EXPECT_EQ(rounded.outlined("f", Outline::Kind::Asked), Patches{points_in(0, 0, 6, 2)});
}

TEST(PictureMarks, TheLegendHasJustTheMarksInUse) {
    const Played plain(copy_with(""));
    EXPECT_EQ(plain.count_of("being stored"), 1);
    EXPECT_EQ(plain.count_of("being read") + plain.count_of("freed") + plain.count_of("skipped by a guard"), 0);
    const Played guarded(copy_with("out.split(x, xo, xi, 3, TailStrategy::GuardWithIf);"));
    EXPECT_EQ(guarded.count_of("skipped by a guard"), 1);
    EXPECT_EQ(guarded.count_of("rounded up"), 0);
}

TEST(PictureMarks, AVectorHasOneOutline) {
    Played played(blur_with("blur_x.compute_root(); blur_y.vectorize(x, 4);"));
    played.seek("blur_y", {5, 2});
    EXPECT_EQ(played.with_look("blur_y", Look::Storing), points_in(4, 2, 4, 1));
    EXPECT_EQ(played.outlined("blur_y", Outline::Kind::Store), Patches{points_in(4, 2, 4, 1)});
    EXPECT_EQ(played.where("blur_x", is_read), points_in(4, 2, 4, 3));
    EXPECT_EQ(played.count_of("4 lanes"), 1);
}

TEST(PictureMarks, ThreadsHaveAColourAndANameEach) {
    Played played(copy_with("out.parallel(y);"));
    played.seek(2);
    std::set<QRgb> colours;
    for (const auto& [x, y] : played.with_look("out", Look::Storing)) {
        EXPECT_EQ(x, 2);
        colours.insert(played.mark("out", {x, y}).fill.rgb());
    }
    EXPECT_EQ(colours.size(), 4u);
    for (const char* name : {"T0", "T1", "T2", "T3"}) {
        EXPECT_EQ(std::ranges::count(played.layer().labels, QString(name), &Label::text), 1);
    }
}

TEST(PictureMarks, OnlyARaceLosesUpdates) {
    const auto lost = [](const std::string& schedule) {
        Played played(R"(Var i("i");
RDom r(0, 8, 0, 4);
Func tally("tally");
tally(i) = 0;
tally(r.x % 2) += 1;
)" + schedule,
                      {4});
        played.seek_end();
        return played.where("tally", [](const CellMark& mark) { return mark.flag == CellMark::Flag::LostUpdate; });
    };
    EXPECT_EQ(lost("tally.update().allow_race_conditions().parallel(r.y);"), points_in(0, 0, 2, 1));
    EXPECT_EQ(lost("tally.update().atomic().parallel(r.y);"), Points());
    EXPECT_EQ(lost(""), Points());
}

TEST(PictureMarks, BlocksWithTheirOwnCopiesLoseNoUpdates) {
    const Played played(R"(Var x("x"), y("y"), xo, yo, xi, yi;
Func f("f"), out("out");
f(x, y) = x + y;
f(x, y) += 1;
out(x, y) = f(x, y) + f(x + 2, y);
out.gpu_tile(x, y, xo, yo, xi, yi, 4, 4);
f.compute_at(out, xo).store_in(MemoryType::Heap).gpu_threads(x, y);
f.update().gpu_threads(x, y);)",
                        {8, 8}, "host-vulkan");
    ASSERT_EQ(std::ranges::count(played.trace().rooms, played.grid("f"), &Trace::Room::grid), 1);
    EXPECT_TRUE(played.board.facts(0).lost_updates.empty());
}

TEST(PictureMarks, AnArrowHidesNoValueAndSparesTheCard) {
    for (const std::string& text : {tiles, sliding, blur_with("blur_x.compute_root();")}) {
        Played played(text);
        for (Tick tick = 0; tick < played.state.end(); ++tick) {
            played.seek(tick);
            std::vector<QRectF> spared{played.board.lay_out(played.state, played.size).runners[0].card};
            for (const CellMark& mark : played.layer().cells) {
                if (!mark.text.isEmpty()) {
                    spared.push_back(mark.box.adjusted(6, 6, -6, -6));
                }
            }
            const auto arrow = std::ranges::find(played.layer().strokes, Stroke::Kind::Reads, &Stroke::kind);
            ASSERT_NE(arrow, played.layer().strokes.end());
            for (size_t i = 1; i < arrow->points.size(); ++i) {
                const QRectF leg = QRectF(arrow->points[i - 1], arrow->points[i]).normalized().adjusted(-1, -1, 1, 1);
                ASSERT_TRUE(std::ranges::none_of(spared, [&](const QRectF& box) { return box.intersects(leg); }))
                    << tick;
            }
        }
    }
}

TEST(PictureMarks, BlocksAreOutlinedAndWaitAtBarriers) {
    Played played(
        blur_with("blur_y.gpu_tile(x, y, xo, yo, xi, yi, 4, 4); blur_x.compute_at(blur_y, xo).gpu_threads(x, y);"),
        {8, 8}, "host-vulkan");
    played.seek("blur_y", {0, 0});
    EXPECT_EQ(played.outlined("blur_y", Outline::Kind::Block),
              (Patches{points_in(0, 0, 4, 4), points_in(4, 0, 4, 4), points_in(0, 4, 4, 4), points_in(4, 4, 4, 4)}));
    EXPECT_EQ(played.mark("blur_y", {5, 1}).corner, "t5");
    EXPECT_EQ(std::ranges::count(played.layer().strokes, Stroke::Kind::Reads, &Stroke::kind), 1);
    EXPECT_EQ(played.count_of("block 3"), 2);
    EXPECT_EQ(played.count_of("Barrier"), 0);

    const Replay& replay = *played.state.runners.front().playback->replay;
    played.seek(replay.ticks_of(Trace::Moment::Kind::Barrier).front());
    EXPECT_EQ(played.outlined("blur_x", Outline::Kind::Waiting).at(0), points_in(0, 0, 4, 6));
    EXPECT_EQ(played.count_of("Barrier"), 1);
    played.seek(replay.ticks_of(Trace::Moment::Kind::CopyToDevice).front());
    EXPECT_EQ(played.outlined("input", Outline::Kind::Copied), Patches{points_in(0, 0, 10, 10)});
}

TEST(PictureOverlays, OrderNumbersTheStores) {
    Played played(tiles);
    played.state.overlay = Overlay::Order;
    played.seek_end();
    for (const auto& [x, y] : points_in(0, 0, 8, 8)) {
        EXPECT_EQ(played.mark("blur_y", {x, y}).text.toInt(), 1 + (y / 4 * 2 + x / 4) * 16 + y % 4 * 4 + x % 4);
    }
    EXPECT_GT(played.mark("blur_y", {0, 0}).fill.lightness(), played.mark("blur_y", {0, 4}).fill.lightness());
    EXPECT_GT(played.mark("blur_y", {0, 4}).fill.lightness(), played.mark("blur_y", {7, 7}).fill.lightness());
}

TEST(PictureOverlays, RecomputationCounts) {
    Played played(blur_with("blur_x.compute_at(blur_y, y);"));
    played.state.overlay = Overlay::Recomputation;
    played.seek_end();
    for (int y = 0; y < 10; ++y) {
        EXPECT_EQ(played.mark("blur_x", {3, y}).text, QString("%1×").arg(std::min({y + 1, 3, 10 - y})));
    }
}

TEST(PictureOverlays, ThreadNamesWhoStored) {
    Played played(copy_with("out.parallel(y);"), {8, 4});
    played.state.overlay = Overlay::Thread;
    played.seek_end();
    for (const auto& [x, y] : points_in(0, 0, 8, 4)) {
        EXPECT_EQ(played.mark("out", {x, y}).text, QString("T%1").arg(y));
    }
}

TEST(PictureOverlays, ReuseTellsHitsFromMisses) {
    // Two values fill a line, and a column touches eight lines.
    const auto flagged = [](const std::string& schedule, int lines, CellMark::Flag flag) {
        Played played(copy_with(schedule));
        played.state.overlay = Overlay::Reuse;
        played.state.cache = {8, lines};
        played.state.runners.front().distances = std::make_shared<ReuseDistances>(reuse_distances(played.trace(), 8));
        played.seek_end();
        return played.where("out", [&](const CellMark& mark) { return mark.flag == flag; }).size();
    };
    EXPECT_EQ(flagged("", 4, CellMark::Flag::FirstTouch), 32u);
    EXPECT_EQ(flagged("", 4, CellMark::Flag::Miss), 0u);
    EXPECT_EQ(flagged("out.reorder(y, x);", 7, CellMark::Flag::Miss), 32u);
    EXPECT_EQ(flagged("out.reorder(y, x);", 8, CellMark::Flag::Miss), 0u);
}

TEST(PictureMarks, TheChosenCellShowsItsReadsAndReaders) {
    Played played(sliding);
    played.state.chosen = {0, played.cell("blur_x", {2, 5})};
    played.seek(0);
    EXPECT_EQ(played.outlined("blur_x", Outline::Kind::Chosen), Patches{points_in(2, 5, 1, 1)});
    EXPECT_EQ(played.outlined("input", Outline::Kind::ReadByChosen), Patches{points_in(2, 5, 3, 1)});
    EXPECT_EQ(played.outlined("blur_y", Outline::Kind::ReadsChosen), Patches{points_in(2, 3, 1, 3)});
}

TEST(PictureMarks, ARaceSaysWhoHasFinished) {
    Played played(blur_with("blur_x.compute_root();"));
    played.state.runners.push_back(runner_of(blur_with("blur_x.compute_at(blur_y, y);"), {8, 8}));
    played.state.runners[0].title = "at root";
    played.state.runners[1].title = "at y";
    played.seek(199);
    EXPECT_EQ(played.count_of("at root") + played.count_of("at y"), 2);
    EXPECT_EQ(played.count_of("✓ finished at tick 144"), 1);
    EXPECT_EQ(played.count_of("tick 200 of 256"), 1);
}

TEST(PictureMarks, ScaledFactorsAreLabelled) {
    Played played(copy_with(""));
    played.state.runners = {runner_of(copy_with("out.split(x, xo, xi, 256);"), {8, 8}, "host", true)};
    played.seek(0);
    const int64_t factor = played.state.runners.front().playback->scaled.at(0).played;
    EXPECT_EQ(played.count_of(QString("factors scaled down: x 256 → %1").arg(factor)), 1);
}

TEST(PictureSlices, FollowTheStoresUntilPinned) {
    Played played(R"(Var x("x"), y("y"), c("c");
Func out("out");
out(c, x, y) = 100 * c + 10 * y + x;)",
                  {3, 6, 5});
    played.seek("out", {2, 4, 1});
    EXPECT_EQ(played.layer().cells.size(), 30u);
    EXPECT_EQ(played.count_of("c = 2"), 1);
    EXPECT_EQ(played.mark("out", {2, 4, 1}).text, "214");

    played.state.slices[{"out", 0}] = 1;
    played.seek("out", {2, 4, 1});
    EXPECT_EQ(played.count_of("c = 1"), 1);
    EXPECT_EQ(played.mark("out", {1, 4, 1}).text, "114");
    EXPECT_EQ(played.with_look("out", Look::Storing), Points());
}

TEST(PictureValues, AreShortenedToFit) {
    const auto real = [](double value, int characters) {
        return short_value(Scalar::from_double(Type::floating(32), value), characters).toStdString();
    };
    const auto whole = [](int64_t value, int characters) {
        return short_value(Scalar::from_int(Type::signed_int(64), value), characters).toStdString();
    };
    EXPECT_EQ(whole(219, 3), "219");
    EXPECT_EQ(whole(2190, 3), "");
    EXPECT_EQ(whole(21'900, 4), "22k");
    EXPECT_EQ(whole(999'999, 4), "1M");
    EXPECT_EQ(whole(-1'250'001, 5), "-1.3M");
    EXPECT_EQ(real(0.534, 4), "0.53");
    EXPECT_EQ(real(-0.534, 4), "-.53");
    EXPECT_EQ(real(100, 4), "100");
    EXPECT_EQ(real(0.00002, 4), "2e-5");
    EXPECT_EQ(real(3e30, 4), "3e30");
    EXPECT_EQ(real(NAN, 4), "nan");
}

} // namespace
} // namespace lw::board
