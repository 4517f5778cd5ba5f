#include "tests/gui/gui_test.h"

#include "app/slides/footer.h"
#include "app/window/export/slide_exporter.h"
#include "engine/export/slides/sheet.h"
#include "tests/support/decoded_gif.h"
#include "views/common/style/theme.h"

#include <QProcess>
#include <QSvgRenderer>
#include <gmock/gmock.h>

#include <numeric>

namespace lw {
namespace {

using testing::HasSubstr;

constexpr const char* filmed_blur = R"(ImageParam input(UInt(8), 2); Var x, y; Func across, down;
across(x, y) = input(x, y) / 2 + input(x + 1, y) / 2;
down(x, y) = across(x, y) / 2 + across(x, y + 1) / 2;
across.store_root().compute_at(down, y);
)";

int length_of(const std::vector<Shot>& shots) {
    return std::accumulate(shots.begin(), shots.end(), 0,
                           [](int sum, const Shot& shot) { return sum + shot.hundredths; });
}

TEST(FilmPacing, ShowsEveryTickOfAShortRunAndHoldsTheEnd) {
    const std::vector<Shot> shots = pace_film(4, 2);
    using testing::FieldsAre;
    EXPECT_THAT(shots, testing::ElementsAre(FieldsAre(0, 50), FieldsAre(1, 50), FieldsAre(2, 50), FieldsAre(3, 50),
                                            FieldsAre(4, held_hundredths)));
    EXPECT_EQ(pace_film(0, {}).size(), 1);
}

TEST(FilmPacing, SkipsTicksOfALongRun) {
    EXPECT_EQ(length_of(pace_film(2'000'000, {})), 2000 + held_hundredths);
    const std::vector<Shot> slow = pace_film(2'000'000, 600);
    EXPECT_EQ(slow.size(), most_film_frames);
    EXPECT_EQ(length_of(slow), 60000 + held_hundredths);
    EXPECT_TRUE(std::ranges::is_sorted(slow, {}, &Shot::tick));
}

class Filming : public GuiTest {
protected:
    struct Ending {
        int status = 0;
        std::string err;
    };

    Filming() {
        apply_theme(ThemeKind::Light);
        write_file("blur.cpp", filmed_blur);
    }

    static SlideSubject subject() {
        return {.request = {.path = "blur.cpp", .text = filmed_blur, .target = "host"},
                .options = {.size = {{0, 3}, {0, 2}}}};
    }

    static PlayState played() {
        return {.runners = {{.playback = std::make_shared<const Playback>(
                                 make_playback(subject().request, subject().options))}}};
    }

    /// With no display and no Vulkan driver.
    Ending command(const QStringList& options) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            environment.remove(name);
        }
        environment.insert("VK_ICD_FILENAMES", path_of("none.json"));
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(path_of(""));
        process.start(LOOPWRIGHT_PROGRAM, QStringList{"export", "blur.cpp", "--to", "gif", "--output", "."} + options);
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardError().toStdString()};
    }

    DecodedGif written(const QString& name = "down.gif") { return decode_gif(read_file(name).toStdString()); }

    /// How many pixels of the picture the frame has otherwise, by more than a palette or another rasteriser explains.
    static int count_unlike(const DecodedGif& gif, size_t frame, const QImage& picture) {
        int count = 0;
        for (int y = 0; y < picture.height(); y++) {
            for (int x = 0; x < gif.width; x++) {
                const QRgb a = picture.pixel(x, y);
                const QRgb b = gif.frames[frame].pixels[y * gif.width + x];
                count +=
                    std::abs(qRed(a) - qRed(b)) + std::abs(qGreen(a) - qGreen(b)) + std::abs(qBlue(a) - qBlue(b)) > 120
                        ? 1
                        : 0;
            }
        }
        return count;
    }

    static QString outcome_of(const std::function<void(SlideExporter&)>& start) {
        SlideExporter exporter;
        std::optional<QString> outcome;
        QObject::connect(&exporter, &SlideExporter::ended, [&](const QString& fault) { outcome = fault; });
        start(exporter);
        EXPECT_TRUE(wait_until([&] { return outcome.has_value(); }));
        return outcome.value_or("it did not end");
    }
};

TEST_F(Filming, TheCommandWritesWhatTheCanvasDrawsAtEachTick) {
    const Ending ending = command({"--extents", "3,2", "--width", "800"});
    ASSERT_EQ(ending.status, 0) << ending.err;
    EXPECT_EQ(ending.err, "");
    const DecodedGif gif = written();
    // Three rows of `across`, two of `down`, and the end.
    ASSERT_EQ(gif.frames.size(), 9 + 6 + 1);
    EXPECT_EQ(gif.width, 800);
    EXPECT_TRUE(gif.loops);
    EXPECT_EQ(gif.frames.back().hundredths, held_hundredths);
    EXPECT_EQ(gif.frames[0].pixels[0], theme().pane.rgb() & 0xFFFFFF);

    PlayState state = played();
    const Film film(state, {.width = 800});
    PlaybackPicture picture;
    for (state.tick = 0; state.tick < 15; state.tick += 7) {
        const QImage drawn = picture.render(state, film.picture_size(), film.scale());
        EXPECT_LT(count_unlike(gif, state.tick, drawn), 50) << state.tick;
        EXPECT_GT(count_unlike(gif, state.tick + 1, drawn), 200) << state.tick;
    }
}

TEST_F(Filming, TheCommandRacesASecondFileInTheThemeAndLengthAsked) {
    write_file("root.cpp", QByteArray(filmed_blur).replace("store_root().compute_at(down, y)", "compute_at(down, x)"));
    const Ending ending =
        command({"--extents", "3,2", "--width", "480", "--race", "root.cpp", "--theme", "dark", "--seconds", "9"});
    ASSERT_EQ(ending.status, 0) << ending.err;
    const DecodedGif gif = written();
    // The rival is the longer, with three stores for each of six points.
    ASSERT_EQ(gif.frames.size(), 18 + 1);
    EXPECT_EQ(gif.frames[0].hundredths, 50);
    EXPECT_EQ(gif.frames[0].pixels[0], 0x171A21);
}

TEST_F(Filming, TheCommandOffersASmallerSizePastTheLimit) {
    const Ending ending = command({"--extents", "4000,4000"});
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, testing::ContainsRegex("--extents [0-9]+,[0-9]+"));
    EXPECT_FALSE(QFile::exists(path_of("down.gif")));
}

TEST_F(Filming, TheFooterGivesTheLoopsValues) {
    PlayState state = played();
    state.tick = 10;
    const FooterWords words = film_footer_words(state, 0);
    EXPECT_EQ(words.stage, "across");
    EXPECT_EQ(words.loops.join(", "), "down.y = 1, y = 2, x = 1");
    EXPECT_EQ(words.progress, "11 of 15 stores");
}

TEST_F(Filming, TheWindowWritesTheSameOrSaysWhyNot) {
    const auto film_to = [&](const QString& name) {
        return outcome_of(
            [&](SlideExporter& exporter) { exporter.start_gif(subject(), path_of(name), {.width = 480}); });
    };
    EXPECT_EQ(film_to("own.gif"), "");
    EXPECT_EQ(written("own.gif").frames.size(), 16);
    EXPECT_THAT(film_to("absent/own.gif").toStdString(), HasSubstr("absent"));

    EXPECT_EQ(outcome_of([&](SlideExporter& exporter) { exporter.start_svg(subject(), path_of("own")); }), "");
    for (const char* name : {"own.nest.svg", "own.stages.svg", "own.order.svg"}) {
        EXPECT_TRUE(QSvgRenderer(path_of(name)).isValid()) << name;
    }
}

TEST_F(Filming, ACancelledFilmLeavesTheOldFile) {
    write_file("own.gif", "old");
    {
        SlideExporter exporter;
        bool is_cancelled = false;
        QObject::connect(&exporter, &SlideExporter::progressed, [&](int frames, int) {
            if (frames == 3) {
                exporter.cancel();
                is_cancelled = true;
            }
        });
        exporter.start_gif(subject(), path_of("own.gif"), {.width = 480});
        ASSERT_TRUE(wait_until([&] { return is_cancelled; }));
        // By the time that this one has ended, the other would have too.
        EXPECT_EQ(
            outcome_of([&](SlideExporter& other) { other.start_gif(subject(), path_of("other.gif"), {.width = 480}); }),
            "");
    }
    EXPECT_EQ(read_file("own.gif"), "old");
}

TEST_F(Filming, TheDrawingsHaveTheWindowsColours) {
    for (const auto& [kind, slides] :
         {std::pair(ThemeKind::Light, SlideTheme::Light), {ThemeKind::Dark, SlideTheme::Dark}}) {
        apply_theme(kind);
        const Theme& t = theme();
        const svg::Palette& p = svg::palette_of(slides);
        const auto is_same = [](const QColor& a, svg::Colour b) { return a == QColor(b); };
        EXPECT_TRUE(std::ranges::equal(t.stages, p.stages, is_same));
        EXPECT_TRUE(std::ranges::equal(
            std::array{t.pane, t.raised, t.line, t.edge, t.text, t.muted, t.faint, t.keyword},
            std::array{p.pane, p.raised, p.line, p.edge, p.text, p.muted, p.faint, p.keyword}, is_same));
    }
}

} // namespace
} // namespace lw
