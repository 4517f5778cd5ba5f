#include "tests/gui/window_test.h"

#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QSet>

namespace lw {
namespace {

class DocumentsTest : public WindowTest {
protected:
    void start_and_edit(const QByteArray& bytes = "// one\n") {
        start("blur.cpp", bytes);
        type_over(code(), "one", "two");
    }
};

TEST_F(DocumentsTest, SavesAFileInTheFormThatItCameIn) {
    const std::pair<QByteArray, QByteArray> files[] = {
        {"// one\n\t// \xC3\xA9\n", "// two\n\t// \xC3\xA9\n"},
        {"// one\r\n// end", "// two\r\n// end"},
        {"\xEF\xBB\xBF// one\r\n", "\xEF\xBB\xBF// two\r\n"},
        {QByteArray("\xFF\xFEo\0n\0e\0\n\0", 10), QByteArray("\xFF\xFEt\0w\0o\0\n\0", 10)},
    };
    for (const auto& [before, after] : files) {
        start_and_edit(before);
        EXPECT_FALSE(code().text().contains('\r') || code().text().contains(QChar::ByteOrderMark));
        EXPECT_EQ(window->windowTitle(), "blur.cpp • – Loopwright");
        press("Ctrl+S");
        EXPECT_EQ(read_file("blur.cpp"), after);
        EXPECT_EQ(window->windowTitle(), "blur.cpp – Loopwright");
    }
}

TEST_F(DocumentsTest, AsksBeforeASaveReplacesStrayBytes) {
    start_and_edit("// one caf\xE9\n");
    EXPECT_EQ(answering({QMessageBox::Cancel}, [] { press("Ctrl+S"); }).size(), 1);
    EXPECT_EQ(read_file("blur.cpp"), "// one caf\xE9\n");
}

TEST_F(DocumentsTest, CancellingKeepsTheWindowAndTheText) {
    start_and_edit();
    for (const char* keys : {"Ctrl+Q", "Ctrl+N"}) {
        const QStringList asked = answering({QMessageBox::Cancel}, [&] { press(keys); });
        ASSERT_EQ(asked.size(), 1);
        EXPECT_TRUE(asked[0].contains("blur.cpp"));
        EXPECT_TRUE(window->isVisible());
        EXPECT_EQ(code().text(), "// two\n");
    }
    EXPECT_EQ(read_file("blur.cpp"), "// one\n");
}

TEST_F(DocumentsTest, SavesOnClosingWhenAskedTo) {
    start_and_edit();
    answering({QMessageBox::Save}, [&] { window->close(); });
    EXPECT_FALSE(window->isVisible());
    EXPECT_EQ(read_file("blur.cpp"), "// two\n");
}

TEST_F(DocumentsTest, DiscardingLeavesTheFileAndStartsFromTheSketch) {
    start_and_edit();
    answering({QMessageBox::Discard}, [] { press("Ctrl+N"); });
    EXPECT_EQ(read_file("blur.cpp"), "// one\n");
    EXPECT_EQ(code().text(), example_text(starter_example));
    EXPECT_TRUE(answering({}, [&] { window->close(); }).empty());
}

TEST_F(DocumentsTest, AFailedSaveNamesTheCauseAndCostsNoText) {
    QDir().mkdir(path_of("gone"));
    start("gone/blur.cpp", "// one\n");
    type_over(code(), "one", "two");
    QDir(path_of("gone")).removeRecursively();
    const QStringList asked = answering({QMessageBox::Save, QMessageBox::Ok}, [&] { window->close(); });
    ASSERT_EQ(asked.size(), 2);
    EXPECT_TRUE(asked[1].contains("gone/blur.cpp"));
    EXPECT_TRUE(window->isVisible());
    EXPECT_TRUE(window->document().is_modified());
}

TEST_F(DocumentsTest, AFileThatCannotBeOpenedLeavesTheDocument) {
    start("blur.cpp", "// one\n");
    const std::pair<QString, QString> files[] = {{path_of("missing.cpp"), "missing.cpp"},
                                                 {path_of("config"), "a folder"},
                                                 {write_file("data.bin", QByteArray(9, '\0')), "not a text file"}};
    for (const auto& file : files) {
        EXPECT_TRUE(
            answering({QMessageBox::Ok}, [&] { window->document().open(file.first); }).join("").contains(file.second));
        EXPECT_EQ(code().text(), "// one\n");
    }
}

TEST_F(DocumentsTest, SavesThroughALinkAndKeepsPermissions) {
    const QString real = write_file("real.cpp", "// one\n");
    QFile::setPermissions(real, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QFile::link(real, path_of("link.cpp"));
    write_text_file(path_of("link.cpp"), {"// two\n"});
    EXPECT_EQ(read_file("real.cpp"), "// two\n");
    EXPECT_TRUE(QFileInfo(real).isExecutable());
}

TEST_F(DocumentsTest, OpensADroppedFile) {
    start("blur.cpp", "// one\n");
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(write_file("other é.cpp", "// other\n"))});
    QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(code().viewport(), &enter);
    QApplication::sendEvent(code().viewport(), &drop);
    EXPECT_TRUE(wait_until([&] { return window->document().name() == "other é.cpp"; }));
    EXPECT_EQ(code().text(), "// other\n");
}

TEST_F(DocumentsTest, RemembersTheThemeAndRecentFiles) {
    start("first.cpp");
    press("Ctrl+Shift+T");
    EXPECT_FALSE(window->document().is_modified());
    window->close();
    apply_theme(ThemeKind::Dark);

    start("second.cpp");
    EXPECT_EQ(theme().kind, ThemeKind::Light);
    EXPECT_EQ(window->settings().recent_files, (QStringList{path_of("second.cpp"), path_of("first.cpp")}));
}

TEST_F(DocumentsTest, ReadsTheFirstFormatOfSettings) {
    const Settings settings = load_settings(write_file(
        "v1.json",
        R"({"version": 1, "theme": "light", "font_size": 14, "wrap_lines": false, "recent_files": ["/a"]})"));
    EXPECT_EQ(settings.theme, ThemeKind::Light);
    EXPECT_EQ(settings.font_size, 14);
    EXPECT_FALSE(settings.wrap_lines);
    EXPECT_EQ(settings.recent_files, QStringList{"/a"});
}

TEST_F(DocumentsTest, SurvivesDamagedSettingsAndSparesLaterOnes) {
    EXPECT_EQ(load_settings(write_file("cut.json", R"({"version": 1, "font_si)")).font_size,
              Settings::default_font_size);
    save_settings(write_file("later.json", R"({"version": 2})"), {});
    EXPECT_EQ(read_file("later.json"), R"({"version": 2})");
}

TEST_F(DocumentsTest, NoTwoActionsShareAKey) {
    start("blur.cpp");
    // A view's own keys hold only while it has the keyboard, so two views may share one.
    std::map<const QObject*, QSet<QKeySequence>> taken;
    for (const QAction* action : window->findChildren<QAction*>()) {
        const bool is_local = action->shortcutContext() == Qt::WidgetWithChildrenShortcut ||
                              action->shortcutContext() == Qt::WidgetShortcut;
        QSet<QKeySequence>& scope = taken[is_local ? action->associatedObjects().value(0) : nullptr];
        for (const QKeySequence& keys : action->shortcuts()) {
            EXPECT_FALSE(scope.contains(keys)) << keys.toString().toStdString();
            scope << keys;
        }
    }
    for (const auto& [view, keys] : taken) {
        EXPECT_FALSE(view && keys.intersects(taken.at(nullptr))) << view->metaObject()->className();
    }
    EXPECT_TRUE(taken.at(nullptr).contains(QKeySequence("Ctrl++")));
}

} // namespace
} // namespace lw
