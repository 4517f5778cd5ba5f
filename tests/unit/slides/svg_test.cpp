#include "engine/export/slides/slides.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <regex>

namespace lw {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

struct SvgText {
    double x = 0;
    double y = 0;
    std::string words;
};

std::vector<SvgText> texts_in(const std::string& svg) {
    static const std::regex text(R"re(<text x="([-0-9.]+)" y="([-0-9.]+)"[^>]*>([^<]*)</text>)re");
    std::vector<SvgText> found;
    for (std::sregex_iterator match(svg.begin(), svg.end(), text); match != std::sregex_iterator(); ++match) {
        found.push_back({std::stod((*match)[1]), std::stod((*match)[2]), (*match)[3]});
    }
    return found;
}

std::vector<std::string> words_in(const SvgDrawing& drawing) {
    const std::vector<SvgText> texts = texts_in(drawing.svg);
    std::vector<std::string> words(texts.size());
    std::ranges::transform(texts, words.begin(), &SvgText::words);
    return words;
}

std::vector<SvgDrawing> drawn(const std::string& text, const Shape& size) {
    const Playback playback = make_playback({.path = "a.cpp", .text = text, .target = "host"}, {.size = size});
    if (!playback.replay) {
        throw std::runtime_error(playback.problem);
    }
    return draw_slides(*playback.lowered, playback, SlideTheme::Light);
}

/// The numbers in the cells of the only grid, row by row. Those of the axes lie above and to the left of them.
std::string numbers_in(const SvgDrawing& order) {
    std::map<std::pair<double, double>, std::string> cells;
    for (const SvgText& text : texts_in(order.svg)) {
        if (text.x > 26 && text.y > 62 && std::isdigit(text.words[0]) != 0) {
            cells[{text.y, text.x}] = text.words;
        }
    }
    std::string numbers;
    for (const auto& [place, words] : cells) {
        numbers += (numbers.empty() ? "" : " ") + words;
    }
    return numbers;
}

const std::string one_func = "Var x, y, xo, yo, xi, yi; Func f; f(x, y) = x + y;";

TEST(SvgDrawings, NumberTheCellsInTheOrderOfTheSchedule) {
    const Shape size{{0, 4}, {0, 2}};
    EXPECT_EQ(numbers_in(drawn(one_func + "f.reorder(y, x);", size)[2]), "1 3 5 7 2 4 6 8");
    EXPECT_EQ(numbers_in(drawn(one_func + "f.tile(x, y, xo, yo, xi, yi, 2, 2);", size)[2]), "1 2 5 6 3 4 7 8");
    EXPECT_EQ(numbers_in(drawn(one_func + "f.vectorize(x, 2);", size)[2]), "1 1 2 2 3 3 4 4");
}

TEST(SvgDrawings, ExplainOnlyTheSignsThatTheyUse) {
    const auto words = words_in(
        drawn(one_func + "f.split(x, xo, xi, 4, TailStrategy::GuardWithIf).parallel(y);", {{0, 6}, {0, 2}})[2]);
    EXPECT_THAT(words, IsSupersetOf({"guarded out", "T0: thread 0", "T1: thread 1", "T1"}));
    EXPECT_THAT(words, testing::Not(Contains("shifted back")));
}

TEST(SvgDrawings, ShowTheLoopsAndWhatReadsWhat) {
    const auto slides = drawn("Var x, y; Func f, g; f(x, y) = x + y; g(x, y) = f(x, y) + f(x, y + 2);"
                              "f.store_root().compute_at(g, y); g.vectorize(x, 4);",
                              {{0, 8}, {0, 6}});
    EXPECT_THAT(words_in(slides[0]),
                IsSupersetOf({"allocate", "i32 8×4", "for", "×6", "vector", "×4", "compute", "at 8 × 6"}));
    EXPECT_THAT(words_in(slides[1]), IsSupersetOf({"f", "g", "1×3"}));
}

TEST(SvgDrawings, KeepNamesAsText) {
    for (const SvgDrawing& slide : drawn(R"(Var x("<u>"); Func f("<b>&é\x01\xE9"); f(x) = x;)", {{0, 4}})) {
        EXPECT_THAT(words_in(slide), Contains("&lt;b&gt;&amp;é\uFFFD\uFFFD")) << slide.subject;
        EXPECT_THAT(slide.svg, testing::Not(testing::ContainsRegex("<[bu]>|foreignObject|<script|<style|var\\(")));
    }
}

} // namespace
} // namespace lw
