#include "tests/gui/gui_test.h"

#include "views/lesson/text/prose.h"

#include <QApplication>
#include <QClipboard>
#include <QTextTable>

namespace lw {
namespace {

using LessonMarkdown = GuiTest;

QTextCharFormat format_at(const Prose& prose, const QString& words) {
    return prose.document()->find(words).charFormat();
}

TEST_F(LessonMarkdown, HtmlStaysText) {
    const QString html = "Use cast<int>(x), <b>bold</b> and <img src=\"a.png\">.";
    EXPECT_EQ(Prose(html).toPlainText(), html);
    EXPECT_EQ(Prose("<div>\nblock\n</div>").toPlainText(), "<div> block </div>");
}

TEST_F(LessonMarkdown, PlainWordsSurviveAsMarkdown) {
    for (const QString text : {"1. 'a_b_c' * `d` * <e> &amp; [f](play:) \\", "# not a heading", "- 4 > 3"}) {
        EXPECT_EQ(Prose(as_markdown(text)).toPlainText(), text);
    }
    EXPECT_EQ(plain_title("3. The `tile` *call*"), "3. The tile call");
}

TEST_F(LessonMarkdown, CodeHasTheEditorsColoursInEitherTheme) {
    Prose prose("Plain `inline`.\n\n```\nFunc f; // note\n```\n\nAfter.");
    prose.show();
    for (const ThemeKind kind : {ThemeKind::Dark, ThemeKind::Light}) {
        apply_theme(kind);
        EXPECT_EQ(format_at(prose, "Func").foreground().color(), theme().keyword);
        EXPECT_EQ(format_at(prose, "note").foreground().color(), theme().faint);
        EXPECT_EQ(format_at(prose, "After").foreground().color(), theme().muted);
        EXPECT_EQ(format_at(prose, "inline").font().family(), "JetBrains Mono");
        EXPECT_EQ(format_at(prose, "After").font().family(), "Inter");
    }
}

TEST_F(LessonMarkdown, OnlyPicturesFromTheFolderAreShownAndTheyFit) {
    QImage picture(600, 300, QImage::Format_RGB32);
    picture.fill(Qt::red);
    ASSERT_TRUE(picture.save(path_of("a pé.png")));
    Prose prose("![one](a%20pé.png)", {}, path_of(""));
    prose.resize(200, 10);
    prose.show();
    EXPECT_NEAR(prose.height(), 100, 8);
    EXPECT_EQ(prose.grab().toImage().pixelColor(100, 50), QColor(Qt::red));

    prose.set_text("![two](gone.png) ![three](https://example.invalid/a.png)");
    EXPECT_EQ(prose.toPlainText(), "[The picture gone.png cannot be read] "
                                   "[The picture https://example.invalid/a.png is not in the lesson's folder]");
}

TEST_F(LessonMarkdown, ATablesHeadingsStandOverTheirColumns) {
    const Prose prose("> Quote\n\n| Tail | Points |\n|---|--:|\n| guard | 4 |");
    const QTextCursor first = prose.document()->find("Tail");
    EXPECT_EQ(first.currentTable()->cellAt(0, 0).firstPosition(), first.selectionStart());
    EXPECT_TRUE(prose.document()->find("Points").blockFormat().alignment().testFlag(Qt::AlignRight));
}

TEST_F(LessonMarkdown, ShortCodeIsCopiedWithPlainSpaces) {
    Prose prose("`f(x, y)`");
    prose.selectAll();
    prose.copy();
    EXPECT_EQ(QApplication::clipboard()->text(), "f(x, y)");
}

TEST_F(LessonMarkdown, ALineThatANarrowerColumnAddsIsShown) {
    QWidget column;
    auto* prose = new Prose(QString("word ").repeated(30));
    prose->setParent(&column);
    prose->resize(600, prose->height());
    column.show();
    const int before = prose->height();
    prose->resize(200, before);
    EXPECT_GT(prose->height(), before);
    EXPECT_GE(prose->viewport()->height(), prose->document()->size().height());
}

TEST_F(LessonMarkdown, OnlyKnownLinksAreLinks) {
    const Prose prose("[web](https://example.invalid) [file](file:///a.sh) [act](try:a%20b)");
    EXPECT_TRUE(format_at(prose, "web").isAnchor());
    EXPECT_FALSE(format_at(prose, "file").isAnchor());
    EXPECT_EQ(parse_lesson_link(format_at(prose, "act").anchorHref()), (LessonLink{LessonLink::Kind::Try, "a b"}));
}

TEST_F(LessonMarkdown, TheTableStandsAtItsOwnLineOutsideCode) {
    EXPECT_EQ(split_at_table("a\n{{table}}\nb"), (std::pair<QString, QString>("a", "b")));
    EXPECT_FALSE(split_at_table("```\n{{table}}\n```\nWrite {{table}} here."));
}

TEST_F(LessonMarkdown, ASolutionIsGivenByItsChangedLines) {
    EXPECT_EQ(changed_lines("a\nb\nc\n", "A\nb\nc\n\nd\n"), "```diff\n- a\n+ A\n  …\n+ d\n```");
    EXPECT_EQ(changed_lines("a\n\n", "a"), "");
}

} // namespace
} // namespace lw
