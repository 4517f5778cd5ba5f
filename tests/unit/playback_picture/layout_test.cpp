#include "tests/unit/playback_picture/played.h"
#include "views/canvas/render/frame.h"
#include "views/common/style/theme.h"
#include "views/playback/picture/playback_picture.h"

namespace lw::board {
namespace {

std::string chain_of(int stages) {
    std::string text = "Var x, y;\nFunc f0;\nf0(x, y) = x + y;\n";
    for (int i = 1; i < stages; ++i) {
        text += QString("Func f%1;\nf%1(x, y) = f%2(x, y) + 1;\nf%2.compute_root();\n").arg(i).arg(i - 1).toStdString();
    }
    return text;
}

const std::string unequal_grids = R"(ImageParam input(UInt(8), 2, "input");
Var i("i");
RDom r(0, 40, 0, 40), bin(0, 256);
Func histogram("histogram"), total("total");
histogram(i) = 0;
histogram(input(r.x, r.y)) += 1;
total() = sum(histogram(bin));
histogram.compute_root();)";

void expect_all_apart_and_inside(const BoardLayout& layout) {
    std::vector<QRectF> boxes{layout.legend};
    for (const RunnerLayout& runner : layout.runners) {
        boxes.insert(boxes.end(), {runner.title, runner.status, runner.scaling, runner.card});
        for (const Panel& panel : runner.panels) {
            EXPECT_TRUE(runner.field.contains(panel.box));
            EXPECT_TRUE(panel.box.contains(panel.cells));
            boxes.push_back(panel.box);
        }
    }
    std::erase_if(boxes, [](const QRectF& box) { return box.isEmpty(); });
    for (size_t i = 0; i < boxes.size(); ++i) {
        EXPECT_TRUE(QRectF({}, layout.arrangement.size).contains(boxes[i]));
        for (size_t j = 0; j < i; ++j) {
            EXPECT_FALSE(boxes[i].intersects(boxes[j])) << i << " and " << j;
        }
    }
}

TEST(PictureLayout, NothingOverlapsOrOverflows) {
    const Runner folded = runner_of(blur_with("blur_x.store_root().compute_at(blur_y, y);"), {8, 8});
    const std::vector<std::vector<Runner>> cases{{folded},
                                                 {folded, runner_of(blur_with(""), {8, 8})},
                                                 {runner_of(blur_with("blur_x.compute_root();"), {100, 30})},
                                                 {runner_of(chain_of(24), {8, 8})},
                                                 {runner_of(unequal_grids, {})}};
    for (size_t i = 0; i < cases.size(); ++i) {
        Board board;
        const PlayState state{.runners = cases[i]};
        for (const QSize size : {QSize(1920, 1000), usual_size, QSize(900, 380), QSize(600, 400), QSize(420, 700),
                                 board.natural_size(state)}) {
            SCOPED_TRACE(testing::Message() << "case " << i << " at " << size.width() << "×" << size.height());
            expect_all_apart_and_inside(board.lay_out(state, size));
        }
    }
}

TEST(PictureLayout, NoCellMovesWhilePlaying) {
    Played played(blur_with("blur_x.store_root().compute_at(blur_y, y);"));
    const std::vector<CellMark> first = played.layer().cells;
    for (Tick tick = 0; tick <= played.state.end(); tick += 9) {
        played.state.overlay = Overlay(tick % 4);
        played.board = {};
        played.seek(tick);
        EXPECT_TRUE(std::ranges::equal(first, played.layer().cells, {}, &CellMark::box, &CellMark::box));
    }
}

TEST(PictureLayout, GridsFollowTheDataAndLongRowsWrap) {
    Played played(unequal_grids, {});
    const QRectF first = played.mark("histogram", {0}).box;
    EXPECT_EQ(played.mark("histogram", {15}).box.top(), first.top());
    EXPECT_EQ(played.mark("histogram", {16}).box.left(), first.left());
    EXPECT_LT(first.left(), played.mark("total", {}).box.left());
    EXPECT_GE(played.mark("total", {}).box.width(), 24);
}

TEST(PictureLayout, ALargeAreaMagnifiesTheWordsToo) {
    Played played(blur_with("blur_x.compute_root();"));
    EXPECT_EQ(played.board.lay_out(played.state, usual_size).arrangement.magnification, 1);
    EXPECT_GE(played.board.lay_out(played.state, {1920, 1000}).arrangement.magnification, 1.5);
}

TEST(PictureRasters, CostFollowsWhatChanged) {
    Played played(blur_with("blur_x.store_root().compute_at(blur_y, y);"), {200, 200});
    played.seek(30'000);
    EXPECT_TRUE(played.layer().cells.empty());
    ASSERT_EQ(played.layer().rasters.size(), 3u);
    played.seek(30'100);
    EXPECT_GT(played.board.samples_made(), 0);
    EXPECT_LT(played.board.samples_made(), 1000);
}

TEST(PictureRasters, UpdatesGiveWhatAFreshStartDoes) {
    for (const char* schedule :
         {"blur_x.store_root().compute_at(blur_y, y);",
          "blur_y.tile(x, y, xo, yo, xi, yi, 16, 4).parallel(yo); blur_x.compute_at(blur_y, xo);"}) {
        Played played(blur_with(schedule), {70, 70});
        played.state.runners.front().distances =
            std::make_shared<ReuseDistances>(reuse_distances(played.trace(), played.state.cache.line_bytes));
        for (const Overlay overlay :
             {Overlay::State, Overlay::Order, Overlay::Recomputation, Overlay::Thread, Overlay::Reuse}) {
            played.state.overlay = overlay;
            for (const Tick tick : {500, 501, 530, 1700, 1690, 90, played.state.end(), 0}) {
                played.seek(tick);
                const std::vector<Raster> fresh = Board().draw_list(played.state, played.size).runners[0].layer.rasters;
                ASSERT_EQ(fresh.size(), 3u);
                for (size_t i = 0; i < fresh.size(); ++i) {
                    EXPECT_TRUE(played.layer().rasters[i].texture->pixels == fresh[i].texture->pixels)
                        << schedule << tick;
                }
            }
        }
    }
}

TEST(PicturePixels, CellsHaveTheirMarksInBothThemesAndAtTwoScales) {
    Played played(blur_with("blur_x.store_root().compute_at(blur_y, y);"));
    PlaybackPicture picture;
    for (const auto& [kind, scale] : {std::pair(ThemeKind::Dark, 2), std::pair(ThemeKind::Light, 1)}) {
        apply_theme(kind);
        played.seek("blur_y", {5, 4});
        const QImage image = picture.render(played.state, played.size, scale);
        ASSERT_EQ(image.size(), played.size * scale);
        const auto colour_at = [&, scale = scale](const std::string& name, int x, int y, QPointF in) {
            return image.pixelColor(((played.mark(name, {x, y}).box.topLeft() + in) * scale).toPoint());
        };
        EXPECT_EQ(colour_at("blur_y", 5, 4, {5, 4}), theme().text);
        EXPECT_EQ(colour_at("blur_y", 0, 0, {5, 4}), played.mark("blur_y", {0, 0}).fill);
        EXPECT_EQ(colour_at("blur_y", 0, 7, {5, 4}), theme().pane);
        EXPECT_EQ(colour_at("blur_x", 5, 5, {10, 1}), theme().text);
        std::set<QRgb> hatched;
        for (int x = 4; x < 12; ++x) {
            hatched.insert(colour_at("blur_x", 0, 0, QPointF(x, 8)).rgb());
        }
        EXPECT_TRUE(hatched.contains(theme().pane.rgb()) && hatched.size() > 1);
    }
}

} // namespace
} // namespace lw::board
