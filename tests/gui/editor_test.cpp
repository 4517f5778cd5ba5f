#include "tests/gui/gui_test.h"

#include "views/editor/assist/assistant.h"
#include "views/editor/assist/completion_list.h"
#include "views/editor/assist/help_card.h"
#include "views/editor/editor.h"
#include "views/editor/syntax.h"

#include <QAbstractButton>

namespace lw {
namespace {

Span span_of(const std::string& text, const std::string& words) {
    const auto begin = static_cast<uint32_t>(text.find(words));
    return {FileId{0}, begin, begin + static_cast<uint32_t>(words.size())};
}

class EditorTest : public GuiTest {
protected:
    EditorTest() {
        editor.resize(600, 400);
        show_and_activate(editor);
        editor.setFocus();
    }

    CodeRange line(int number) const { return range_of(code.document()->findBlockByNumber(number - 1)); }
    QString words_in(CodeRange range) const { return code.text().sliced(range.begin, range.end - range.begin); }

    Selection selection;
    Editor editor{selection};
    CodeEdit& code = editor.code();
};

TEST(Syntax, TellsTheKindsOfTokensApart) {
    using Kind = CodeToken::Kind;
    bool in_comment = false;
    std::vector<Kind> kinds;
    for (const CodeToken& token : scan_line(uR"(Func f = cast<int>("a\"//" 1e-3f /* open)", in_comment)) {
        kinds.push_back(token.kind);
    }
    EXPECT_EQ(kinds,
              (std::vector{Kind::Keyword, Kind::Name, Kind::Punctuation, Kind::Call, Kind::Punctuation, Kind::Keyword,
                           Kind::Punctuation, Kind::Punctuation, Kind::Literal, Kind::Literal, Kind::Comment}));
    EXPECT_TRUE(in_comment);
    EXPECT_EQ(scan_line(u"if */ x", in_comment), (std::vector<CodeToken>{{Kind::Comment, 0, 5}, {Kind::Name, 6, 1}}));
}

TEST_F(EditorTest, IndentsAfterABraceAndLinesItsPartnerUp) {
    type("for (;;) { // why\nif (a) {\nb;\n}\n}\n");
    EXPECT_EQ(code.text(), "for (;;) { // why\n    if (a) {\n        b;\n    }\n}\n");
}

TEST_F(EditorTest, IndentsWithTabsWhereTheDocumentDoes) {
    code.load("{\n\tif (a) {}\n}");
    code.go_to({11, 11});
    type("\nb;");
    EXPECT_EQ(code.text(), "{\n\tif (a) {\n\t\tb;\n\t}\n}");
}

TEST_F(EditorTest, IndentsAndCommentsSelectedLinesInOneUndoStepEach) {
    code.load("a;\n\n  b;\nc;");
    code.go_to({0, 9});
    press("Tab");
    EXPECT_EQ(code.text(), "    a;\n\n      b;\nc;");
    code.toggle_comment();
    EXPECT_EQ(code.text(), "    // a;\n\n    //   b;\nc;");
    code.toggle_comment();
    press("Shift+Backtab");
    EXPECT_EQ(code.text(), "a;\n\n  b;\nc;");
    press("Ctrl+Z");
    EXPECT_EQ(code.text(), "    a;\n\n      b;\nc;");
}

TEST_F(EditorTest, MatchesBracketsPastCommentsAndStrings) {
    code.load("f(\")\", /* )\n) */ g(x)\n) (");
    EXPECT_EQ(matching_bracket(*code.document(), 1), 22);
    EXPECT_EQ(matching_bracket(*code.document(), 22), 1);
    EXPECT_EQ(matching_bracket(*code.document(), 3), std::nullopt);
    EXPECT_EQ(matching_bracket(*code.document(), 24), std::nullopt);
}

TEST_F(EditorTest, FindsForwardsAndBackwardsRoundTheEnds) {
    code.load("x.split(x); X");
    editor.show_find();
    type("x");
    EXPECT_EQ(code.textCursor().selectionStart(), 0);
    press("Return");
    EXPECT_EQ(code.textCursor().selectionStart(), 8);
    editor.step(false);
    editor.step(false);
    EXPECT_EQ(code.textCursor().selectionStart(), 12);
    press("Esc");
    EXPECT_TRUE(code.hasFocus());
}

TEST_F(EditorTest, ReplacesWholeWordsAsOneUndoStep) {
    code.load("x + xi + max(x, X)");
    editor.show_replace();
    type("x");
    press("Alt+W");
    press("Alt+C");
    ASSERT_TRUE(wait_until([&] { return editor.findChild<QAbstractButton*>("Match case")->isChecked(); }));
    ASSERT_TRUE(wait_until([&] { return editor.findChild<QAbstractButton*>("Whole words only")->isChecked(); }));
    press("Tab");
    type("x.x");
    press("Alt+A");
    ASSERT_TRUE(wait_until([&] { return code.document()->isModified(); }));
    EXPECT_EQ(code.text(), "x.x + xi + max(x.x, X)");
    code.undo();
    EXPECT_EQ(code.text(), "x + xi + max(x, X)");
}

TEST_F(EditorTest, KeepsNoBreakSpaces) {
    code.load("a\u00A0b");
    EXPECT_EQ(code.text(), "a\u00A0b");
}

TEST_F(EditorTest, HeatStaysOnItsLineAndGoesWithIt) {
    const std::string text = "    f(x) = 1;\n    g(x) = 2;\n";
    code.load(QString::fromStdString(text));
    code.set_heat(text, {{.line = 1, .share = 0.25}, {.line = 2, .share = 0.75}});
    code.go_to(line(1));
    press("End");
    type("\ng(x) = 3;");
    ASSERT_TRUE(code.annotations().heat(line(1)) && code.annotations().heat(line(3)));
    EXPECT_EQ(code.annotations().heat(line(1))->share, 0.25);
    EXPECT_EQ(code.annotations().heat(line(2)), nullptr);
    EXPECT_EQ(code.annotations().heat(line(3))->share, 0.75);

    code.go_to({0, line(2).begin});
    press("Del");
    EXPECT_EQ(code.annotations().heat(line(1)), nullptr);
}

TEST_F(EditorTest, AProblemLandsOnItsWordsAfterWideCharactersAndLaterTyping) {
    const std::string text = "// é 😀\nf.splat(x);";
    code.load(QString::fromStdString(text));
    type("\n");
    code.set_problems(text, {{Severity::Error, span_of(text, "splat"), "no such directive"}});
    type_over(code, "f", "blur");
    const auto problems = code.annotations().problems(line(3));
    ASSERT_EQ(problems.size(), 1U);
    EXPECT_EQ(words_in(problems[0].range), "splat");
}

constexpr const char* small_sketch = "// é 😀\nVar x, y; Func f; f(x, y) = x;\n";

TEST_F(EditorTest, CompletesADirectiveAndThenItsLoop) {
    code.load(small_sketch);
    press("Ctrl+End");
    type("f.paral");
    press("Tab");
    EXPECT_TRUE(code.assistant().card().isVisible());
    EXPECT_TRUE(code.assistant().card().text().startsWith("parallel("));
    press("Down");
    press("Return");
    type(");");
    EXPECT_EQ(words_in(line(3)), "f.parallel(y);");
    EXPECT_FALSE(code.assistant().card().isVisible());
}

TEST_F(EditorTest, TheListTakesNoTypingAndEscapeClosesIt) {
    const QString typed = "f.\nsplit(x, \ny, z, 8).vec\n(x); f.";
    code.load(small_sketch);
    press("Ctrl+End");
    type(typed);
    EXPECT_EQ(code.text(), small_sketch + typed);
    EXPECT_TRUE(code.assistant().list().isVisible());
    press("Esc");
    EXPECT_FALSE(code.assistant().list().isVisible());
    EXPECT_TRUE(code.hasFocus());
}

TEST_F(EditorTest, HelpShowsAMessageAsItIsWritten) {
    const std::string text = "clamp(a);";
    code.load(QString::fromStdString(text));
    code.set_problems(text, {{Severity::Error, span_of(text, "clamp"), "no <b>%1</b> & no `x`"}});
    code.assistant().show_help_at(code.cursorRect().center() + QPoint(10, 0));
    EXPECT_TRUE(code.assistant().card().text().startsWith("error: no <b>%1</b> & no `x`\nclamp("));
}

TEST_F(EditorTest, AFixIsOneUndoStepAndNeverTouchesEditedWords) {
    const std::string text = "f.splat(x);\ng.til(x);";
    Diagnostics problems;
    problems.error(span_of(text, "splat"), "unknown").fix(span_of(text, "splat"), "split");
    problems.error(span_of(text, "til"), "unknown").fix(span_of(text, "til"), "tile");
    code.load(QString::fromStdString(text));
    code.set_problems(text, problems.all());
    type("of");
    EXPECT_TRUE(code.apply_fix(*code.problem_to_fix()->repair));
    type("s");
    EXPECT_EQ(code.text(), "off.splits(x);\ng.til(x);");
    EXPECT_FALSE(code.apply_fix(*problems.all()[0].repair));
    code.undo();
    EXPECT_EQ(code.text(), "off.split(x);\ng.til(x);");
    code.undo();
    EXPECT_EQ(code.text(), "off.splat(x);\ng.til(x);");

    ASSERT_EQ(code.problem_to_fix()->repair->replacement, "tile");
    type_over(code, "(x);\ng.til", "(x);\ng.tile");
    EXPECT_EQ(code.problem_to_fix(), nullptr);
}

TEST_F(EditorTest, AClickMeansTheNameUnderItElseTheStatement) {
    const std::string text = "blur(x) = wide(x) + 100;";
    code.load(QString::fromStdString(text));
    code.set_links(text, {.mentions = {{.func = FuncId{0}, .span = span_of(text, "wide")}},
                          .statements = {{.func = FuncId{1}, .stage = StageId{1}, .span = span_of(text, text)}}});
    click_on(code, "wide");
    EXPECT_EQ(selection.current().func, FuncId{0});
    click_on(code, "100");
    EXPECT_EQ(selection.current().stage, StageId{1});
    press("Esc");
    EXPECT_FALSE(selection.current());
}

TEST_F(EditorTest, AWrappedLineHangsBeyondItsIndentation) {
    code.load("        " + QString("word ").repeated(40) + "\nnext");
    const std::vector<CodeEdit::Line> lines = code.visible_lines();
    const QTextLayout& layout = *lines.at(0).block.layout();
    ASSERT_GT(layout.lineCount(), 1);
    EXPECT_GT(layout.lineAt(1).x(), layout.lineAt(0).cursorToX(8));
    EXPECT_EQ(lines.at(1).box.top() - lines.at(0).box.top(), layout.lineCount() * code.row_height());
}

} // namespace
} // namespace lw
