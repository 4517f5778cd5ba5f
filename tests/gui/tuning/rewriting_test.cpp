#include "tests/gui/gui_test.h"

#include "tests/gui/pointer.h"
#include "views/common/edit_preview.h"
#include "views/editor/code_edit.h"
#include "views/editor/number_scrubber.h"

namespace lw {
namespace {

class RewritingTest : public GuiTest {
protected:
    RewritingTest() {
        code.resize(600, 400);
        show_and_activate(code);
        code.setFocus();
    }

    QPoint point_of(const QString& words) {
        const int position = static_cast<int>(code.text().indexOf(words)) + 1;
        code.go_to({position, position});
        return code.cursorRect().center();
    }

    /// The text after a step of the number at the `|`.
    QString stepped(QString text, Travel travel) {
        const auto position = static_cast<int>(text.indexOf('|'));
        code.load(text.remove(position, 1));
        code.go_to({position, position});
        return code.scrubber().step(travel) ? code.text() : "no number";
    }

    Selection selection;
    CodeEdit code{selection};
};

TEST_F(RewritingTest, SeveralChangesAreOneUndoStepApartFromTheTypingRoundThem) {
    code.load("// größe 😀\nVar x;\nf.split(x, 4);");
    code.moveCursor(QTextCursor::End);
    type("a");
    const std::string read = code.text().toStdString();
    const auto after = [&](const char* words) { return static_cast<uint32_t>(read.find(words) + strlen(words)); };
    ASSERT_TRUE(code.apply_changes(read, {{{FileId{0}, after("x, "), after("x, 4")}, "xi, 8"},
                                          {{FileId{0}, after("Var x"), after("Var x")}, ", xi"}}));
    const QString rewritten = "// größe 😀\nVar x, xi;\nf.split(x, xi, 8);a";
    EXPECT_EQ(code.text(), rewritten);
    type("b");
    code.undo();
    EXPECT_EQ(code.text(), rewritten);
    code.undo();
    EXPECT_EQ(code.text().toStdString(), read);
    code.redo();
    EXPECT_EQ(code.text(), rewritten);
    EXPECT_FALSE(code.apply_changes(read, {{{FileId{0}, after("x, "), after("x, 4")}, "2"}}));
}

TEST_F(RewritingTest, AWholeTextNeverCutsACharacterInTwo) {
    code.load("a 😀 b");
    code.apply_text("a 😁 b");
    EXPECT_EQ(code.text(), "a 😁 b");
    const TextDifference difference = difference_of("a 😀 b", "a 😁 b");
    EXPECT_EQ(std::tuple(difference.position, difference.removed, difference.added), std::tuple(2, 2, 2));
}

TEST_F(RewritingTest, ANumberKeepsItsSpellingAndNeverRunsIntoASign) {
    EXPECT_EQ(stepped("f.split(y, yo, yi, 6|4);", {.rungs = 1}), "f.split(y, yo, yi, 96);");
    EXPECT_EQ(stepped("gain * 0.05|f", {.rungs = -6}), "gain * -0.01f");
    EXPECT_EQ(stepped("f(-|1.f)", {.rungs = 2}), "f(1.f)");
    EXPECT_EQ(stepped("f(x -|1)", {.rungs = -3}), "f(x -0)");
    EXPECT_EQ(stepped("n = 255u|;", {.units = 1}), "n = 256u;");
    for (const char* other : {"uint1|6_t", "0x1|F", "1e|3", "01|7", "\"6|4\"", "// 6|4"}) {
        EXPECT_EQ(stepped(other, {.rungs = 1}), "no number") << other;
    }
}

TEST_F(RewritingTest, AWholeScrubIsOneUndoStep) {
    code.load("f.split(y, yo, yi, 64);");
    const QPoint start = point_of("64");
    const QPoint step(ScrubMeter::pixels_per_step, 0);
    pointer_down(*code.viewport(), start, Qt::ControlModifier);
    pointer_to(*code.viewport(), start + 2 * step);
    EXPECT_EQ(code.text(), "f.split(y, yo, yi, 128);");
    pointer_to(*code.viewport(), start - 6 * step);
    pointer_to(*code.viewport(), start - 5 * step, Qt::ShiftModifier);
    pointer_up(*code.viewport(), start);
    EXPECT_EQ(code.text(), "f.split(y, yo, yi, 9);");
    code.undo();
    EXPECT_EQ(code.text(), "f.split(y, yo, yi, 64);");
    EXPECT_FALSE(code.document()->isUndoAvailable());
}

TEST_F(RewritingTest, AScrubThatIsCancelledLeavesNoTrace) {
    code.load("f.split(y, yo, yi, 64);");
    const QPoint start = point_of("64");
    pointer_down(*code.viewport(), start, Qt::ControlModifier);
    pointer_to(*code.viewport(), start + QPoint(40, 0));
    ASSERT_TRUE(code.document()->isModified());
    press("Escape");
    pointer_up(*code.viewport(), start);
    EXPECT_EQ(code.text(), "f.split(y, yo, yi, 64);");
    EXPECT_FALSE(code.document()->isModified() || code.document()->isUndoAvailable() ||
                 code.document()->isRedoAvailable());
}

TEST(EditPreview, ShowsOnlyTheLinesThatChange) {
    using Kind = PreviewPiece::Kind;
    const std::string text = "a;\n  f.unroll(x);\nb;\n";
    const TextEdit edit{{{7, 13, "serial"}, {21, 21, "  g.compute_root();\n"}}};
    const std::vector<PreviewLine> expected = {{{"f."}, {"unroll", Kind::Removed}, {"serial", Kind::Added}, {"(x);"}},
                                               {{"g.compute_root();", Kind::Added}}};
    EXPECT_TRUE(preview_of(text, edit) == expected);
}

TEST(EditPreview, LeavesOutTabsAndCarriageReturns) {
    using enum PreviewPiece::Kind;
    TextEdit edit;
    edit.replace(16, 18, "32");
    edit.insert(20, "\r\n\tg.unroll(x);");
    const std::vector<PreviewLine> expected = {{{"f.split(y, "}, {"64", Removed}, {"32", Added}, {");"}},
                                               {{"g.unroll(x);", Added}}};
    EXPECT_TRUE(preview_of("a;\r\n\tf.split(y, 64);\r\nb;\r\n", edit) == expected);
}

} // namespace
} // namespace lw
