#include "tests/gui/window_test.h"

#include "app/window/export/code/code_dialog.h"
#include "app/window/export/code/file_preview.h"
#include "tests/gui/exported/two_branches.h"
#include "tests/support/process.h"
#include "views/common/panes/segments.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTest>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

class ExportCodeDialog : public WindowTest {
protected:
    void open(const QByteArray& text = two_branches) {
        start("generator.cpp", text);
        settle();
    }

    void open_dialog() {
        press("Ctrl+Shift+X");
        dialog_ = window->findChild<CodeDialog*>();
        ASSERT_TRUE(dialog_ && QTest::qWaitForWindowActive(dialog_));
        rest();
    }

    void rest() const {
        ASSERT_TRUE(wait_until([this] { return dialog_->is_at_rest(); }));
    }

    template <typename Widget>
    Widget& part(const char* name) const {
        return *dialog_->findChild<Widget*>(name);
    }

    std::string status() const { return part<QLabel>("status").text().toStdString(); }

    /// `keys` lead to the field.
    void fill(const QString& keys, const QString& text) const {
        press(keys);
        press("Ctrl+A");
        press("Backspace");
        type(text);
        rest();
    }

    QStringList previewed() const {
        QStringList titles;
        std::ranges::transform(dialog_->preview().pages(), std::back_inserter(titles), &PreviewPage::title);
        return titles;
    }

    CodeDialog* dialog_ = nullptr;
};

TEST_F(ExportCodeDialog, TheKeyboardAloneExportsTheUnsavedTextAndTheCommandsBuildIt) {
    open();
    type_over(code(), "1234", "4321");
    Request choices = window->request();
    choices.bindings["offset"] = "5678";
    window->set_choices(choices);
    open_dialog();
    EXPECT_EQ(part<QLineEdit>("name").placeholderText(), "roots");
    press("Tab");
    press("Right");
    fill("Alt+N", "filters::lift");
    fill("Alt+D", "it's here");
    const QStringList promised = previewed();
    EXPECT_FALSE(QFile::exists(path_of("it's here")));

    press("Return");
    rest();
    ASSERT_THAT(status(), HasSubstr("is written to"));
    EXPECT_THAT(QDir(path_of("it's here")).entryList(QDir::Files), testing::UnorderedElementsAreArray(promised));
    const QByteArray source = read_file("it's here/filters_lift.c");
    EXPECT_TRUE(source.contains("4321") && source.contains("5678"));
    const QString commands = part<QPlainTextEdit>("commands").toPlainText();
    const Outcome built = run_shell(Scratch(), "set -e\n" + commands.toStdString());
    EXPECT_EQ(built.status, 0) << built.out << built.err;
    EXPECT_THAT(built.out, HasSubstr("--extents"));
}

TEST_F(ExportCodeDialog, RemembersItsChoicesAndHasNoFormForSpirv) {
    open();
    open_dialog();
    part<Segments>("form").choose(static_cast<int>(CodeForm::Server));
    part<Segments>("format").choose(static_cast<int>(CodeFormat::Spirv));
    EXPECT_FALSE(part<Segments>("form").isEnabled());
    fill("Alt+N", "lift");
    press("Return");
    rest();
    EXPECT_FALSE(QDir(path_of("lift-spirv")).entryList({"*.spv"}).isEmpty());
    EXPECT_FALSE(part<QPlainTextEdit>("commands").isVisible());
    press("Escape");

    open();
    open_dialog();
    EXPECT_EQ(part<Segments>("format").current(), static_cast<int>(CodeFormat::Spirv));
    EXPECT_EQ(part<Segments>("form").current(), static_cast<int>(CodeForm::Server));
    EXPECT_EQ(part<QLineEdit>("name").text(), "lift");
    EXPECT_THAT(status(), HasSubstr("already"));
}

TEST_F(ExportCodeDialog, NamesEachFaultInPlaceAndFollowsTheText) {
    open(QByteArray(two_branches).replace("1234", "oops"));
    open_dialog();
    const auto expect_fault = [this](const char* words) {
        EXPECT_THAT(status(), HasSubstr(words));
        EXPECT_FALSE(part<QPushButton>("export").isEnabled());
    };
    expect_fault("Line 17 of generator.cpp");
    EXPECT_EQ(previewed(), QStringList{"1 error"});
    window->replace_text(two_branches);
    rest();
    EXPECT_THAT(previewed(), testing::Contains("roots.c"));

    fill("Alt+N", "2d");
    expect_fault("not a function's name");
    fill("Alt+N", "generator");
    fill("Alt+T", "arm-64-linx");
    expect_fault("linx");
    fill("Alt+T", "");
    part<Segments>("format").choose(static_cast<int>(CodeFormat::Cpp));
    fill("Alt+D", ".");
    const QByteArray saved = read_file("generator.cpp");
    press("Return");
    rest();
    EXPECT_THAT(status(), HasSubstr("not written"));
    EXPECT_EQ(read_file("generator.cpp"), saved);
}

TEST_F(ExportCodeDialog, ObjectCodeIsForTheTargetThatIsTyped) {
    open();
    open_dialog();
    part<Segments>("format").choose(static_cast<int>(CodeFormat::Object));
    fill("Alt+T", "riscv-64-linux");
    press("Return");
    rest();
    const QStringList archives = QDir(path_of("roots-object")).entryList({"*.a"});
    ASSERT_EQ(archives.size(), 1) << status();
    EXPECT_THAT(status(), HasSubstr("build it on riscv-64-linux"));
    const QByteArray archive = read_file("roots-object/" + archives.front());
    constexpr int machine_field = 18;
    constexpr char riscv = '\xF3';
    EXPECT_EQ(archive.at(archive.indexOf("\177ELF") + machine_field), riscv);
}

TEST_F(ExportCodeDialog, SettingsFromBeforeThereWasCodeToExportOpenWhole) {
    const Settings settings = load_settings(write_file("old.json", R"({"version": 1, "theme": "light",
        "splitters": ["AAAA/wAAAAEAAAADAAAP0gAADawAAAmSAAAAAAEBAAAAAQA="], "playback_sizes": {"/a": "8,8"}})"));
    EXPECT_EQ(settings.theme, ThemeKind::Light);
    EXPECT_EQ(settings.splitters.size(), 1);
    EXPECT_EQ(settings.playback_sizes["/a"], "8,8");
    EXPECT_TRUE(settings.code == CodeChoices());
    EXPECT_TRUE(load_settings(write_file("odd.json", R"({"version": 1, "code": {"format": "ada", "form": 3}})")).code ==
                CodeChoices());
}

} // namespace
} // namespace lw
