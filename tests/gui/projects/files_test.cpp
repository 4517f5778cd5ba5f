#include "app/window/documents/document.h"
#include "app/window/documents/text_file.h"
#include "tests/gui/window_test.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/assist/completion_list.h"
#include "views/editor/change_bar.h"
#include "views/editor/editor.h"
#include "views/history/history_view.h"
#include "views/loops/nest_subject.h"
#include "views/problems/problems_view.h"
#include "views/steps/steps_view.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QTabBar>

namespace lw {
namespace {

constexpr const char* rows_header = R"(#pragma once
inline Func blur_rows(Func in, Var x, Var y) {
    Func rows("rows");
    rows(x, y) = sqrt(in(x, y)) + sqrt(in(x + 1, y));
    rows.compute_root().vectorize(x, 8);
    return rows;
}
)";

constexpr const char* rows_user = R"(#include "rows.h"
ImageParam input(Float(32), 2, "input");
Var x("x"), y("y");
Func out("out");
Func across = blur_rows(input, x, y);
out(x, y) = across(x, y) + across(x, y + 1);
out.vectorize(x, 4);
out.realize({256, 128});
)";

class FilesTest : public WindowTest {
protected:
    void open(const QByteArray& header_bytes = rows_header) {
        write_file("rows.h", header_bytes);
        start("blur.cpp", rows_user);
        await_result();
    }
    /// Of the texts as they are now.
    void await_result() {
        ASSERT_TRUE(
            wait_until([this] { return measured && measured->settled && window->is_at(measured->lowered->request); }));
    }
    void await_error() {
        ASSERT_TRUE(wait_until([this] { return failed != nullptr; }));
    }

    SourceTabs& sources() const { return window->workbench().sources(); }
    CodeEdit& header() const { return sources().tabs().at(1).code(); }
    bool is_header_in_front() const { return &sources().front().code() == &header(); }
    bool is_asking() const { return sources().tabs().at(1).editor->change_bar().isVisible(); }
    QStringList titles() const {
        const auto* bar = pane(PaneKind::Source).parentWidget()->parentWidget()->findChild<QTabBar*>();
        QStringList all;
        for (int index = 0; index < bar->count(); index++) {
            all << bar->tabText(index);
        }
        return all;
    }
    static void change(CodeEdit& edit, const QString& words, const QString& replacement) {
        edit.apply_text(QString(edit.text()).replace(words, replacement));
    }
    void choose_problem_row(const QString& start) const {
        auto& problems = view<ProblemsView>(PaneKind::Problems);
        const QList<QListWidgetItem*> rows = problems.findItems(start, Qt::MatchStartsWith);
        ASSERT_FALSE(rows.isEmpty());
        emit problems.activated(problems.indexFromItem(rows.front()));
    }
    const VersionList& versions() const { return view<HistoryView>(PaneKind::History).versions(); }
    void await_version(int number) {
        ASSERT_TRUE(wait_until([&] { return versions().current == number && versions().find(number); }));
    }
    QDialog& sheet() const {
        const QList<QDialog*> all = window->findChildren<QDialog*>();
        const auto open = std::ranges::find_if(all, &QDialog::isVisible);
        return open != all.end() ? **open : *all.constFirst();
    }
    void await_sheet() const {
        ASSERT_TRUE(wait_until([this] { return QApplication::activeWindow() == &sheet(); }));
    }
    QPlainTextEdit& field(const QString& name) const { return *sheet().findChild<QPlainTextEdit*>(name); }
    QString said_in(const QString& name) const { return sheet().findChild<QLabel*>(name)->text(); }
    void reopen() {
        start("blur.cpp", read_file("blur.cpp"));
        await_result();
    }
};

TEST_F(FilesTest, AHeadersUnsavedTextFeedsTheLoopAndIsSavedInItsOwnForm) {
    const QByteArray bytes = "\xEF\xBB\xBF" + QByteArray(rows_header).replace("\n", "\r\n");
    open(bytes);
    EXPECT_EQ(titles(), (QStringList{"blur.cpp", "rows.h"}));
    press("Ctrl+Tab");
    ASSERT_TRUE(header().hasFocus());
    type_over(header(), "8", "2");
    await_result();
    EXPECT_NE(to_text(measured->lowered->nest).find("×2"), std::string::npos);
    EXPECT_EQ(titles(), (QStringList{"blur.cpp", "rows.h •"}));
    EXPECT_EQ(read_file("rows.h"), bytes);

    change(code(), "x, 4", "x, 16");
    press("Ctrl+S");
    EXPECT_EQ(read_file("rows.h"), QByteArray(bytes).replace("x, 8", "x, 2"));
    EXPECT_EQ(titles(), (QStringList{"blur.cpp •", "rows.h"}));
    press("Ctrl+Z");
    EXPECT_EQ(header().text(), rows_header);
    press("Ctrl+Alt+S");
    EXPECT_EQ(read_file("rows.h"), bytes);
    EXPECT_TRUE(read_file("blur.cpp").contains("x, 16"));
}

TEST_F(FilesTest, UnsavedTextKeepsItsTabAndIsAskedAbout) {
    open();
    change(header(), "x, 8", "x, 2");
    code().apply_text("Var x; Func f; f(x) = x; f.realize({8});");
    await_result();
    EXPECT_EQ(titles(), (QStringList{"blur.cpp •", "rows.h •"}));
    const QStringList asked = answering({QMessageBox::Cancel}, [this] { window->close(); });
    EXPECT_TRUE(asked.join("").contains("blur.cpp and rows.h"));
    EXPECT_TRUE(window->isVisible());

    answering({QMessageBox::Save}, [this] { window->document().start_from("new.cpp", "Var x;"); });
    EXPECT_TRUE(read_file("rows.h").contains("x, 2"));
    EXPECT_EQ(titles(), QStringList{"new.cpp"});
}

TEST_F(FilesTest, SelectionAndHeatReachIntoAHeader) {
    open();
    const FuncId rows = func_named("rows", window->selection().roster());
    window->selection().select({.func = rows});
    ASSERT_TRUE(is_header_in_front());
    const CodeRange line = range_of(header().document()->findBlock(header().selected_range().value().begin));
    EXPECT_EQ(header().document()->findBlock(line.begin).blockNumber(), 3);
    EXPECT_NE(header().annotations().heat(line), nullptr);
    EXPECT_EQ(code().annotations().heat(range_of(code().document()->findBlockByNumber(3))), nullptr);

    window->selection().clear();
    click_on(header(), "compute_root");
    EXPECT_EQ(window->selection().current().func, rows);
    window->selection().select({.func = func_named("out", window->selection().roster())});
    EXPECT_FALSE(is_header_in_front());
}

TEST_F(FilesTest, AnErrorInAHeaderLeadsThereAndItsFixApplies) {
    write_file("rows.h", QByteArray(rows_header).replace("vectorize", "vectorise"));
    start("blur.cpp", rows_user);
    await_error();
    press("F8");
    ASSERT_TRUE(header().hasFocus());
    EXPECT_EQ(header().textCursor().blockNumber(), 4);
    press("Ctrl+Tab");
    choose_problem_row("Apply fix");
    EXPECT_EQ(header().text(), rows_header);
    EXPECT_TRUE(is_header_in_front());
    await_result();
}

TEST_F(FilesTest, NamesOfAHeaderAreCompleted) {
    open();
    code().moveCursor(QTextCursor::End);
    type("Func g = blur_r");
    ASSERT_TRUE(code().assistant().list().isVisible());
    press("Tab");
    EXPECT_TRUE(code().text().endsWith("Func g = blur_rows(")) << code().text().toStdString();
}

TEST_F(FilesTest, AGestureEditsTheHeaderInOneUndoStep) {
    open();
    window->selection().select({.func = func_named("rows", window->selection().roster())});
    press("Ctrl+Tab");
    window->workbench().focus(&pane(PaneKind::Loops));
    press("I");
    ASSERT_TRUE(wait_until([this] { return !header().text().contains("compute_root"); }));
    EXPECT_TRUE(is_header_in_front());
    EXPECT_EQ(code().text(), rows_user);
    await_result();
    press("Ctrl+Z");
    EXPECT_EQ(header().text(), rows_header);
}

TEST_F(FilesTest, FromAnotherPaneUndoGoesThroughAllFilesInOrder) {
    open();
    QStringList states;
    const auto state = [this] { return code().text() + header().text(); };
    for (const auto& [edit, words] : {std::pair(&header(), "x, 8"), {&code(), "x, 4"}, {&header(), "* 2"}}) {
        states << state();
        change(*edit, words, QString(words) + " * 2");
    }
    states << state();
    window->workbench().focus(&pane(PaneKind::Loops));
    for (const int index : {2, 1, 0}) {
        press("Ctrl+Z");
        EXPECT_EQ(state(), states[index]);
    }
    for (const int index : {1, 2, 3}) {
        press("Ctrl+Shift+Z");
        EXPECT_EQ(state(), states[index]);
    }
}

TEST_F(FilesTest, StepsGoToTheFileOfEachDirective) {
    open();
    window->workbench().focus(&pane(PaneKind::Steps));
    auto& steps = view<StepsView>(PaneKind::Steps);
    ASSERT_TRUE(wait_until([&] { return steps.steps().size() == 4; }));
    for (int step = 1; step < 4; step++) {
        steps.go_to(step);
        EXPECT_EQ(is_header_in_front(), steps.steps()[step].span.file == FileId{1});
        EXPECT_TRUE(sources().front().code().annotations().step_call());
    }
}

TEST_F(FilesTest, AChangeOnDiskIsTakenUnlessThereAreUnsavedEdits) {
    open();
    const QByteArray theirs = QByteArray(rows_header).replace("x, 8", "x, 2");
    write_text_file(path_of("rows.h"), {theirs});
    ASSERT_TRUE(wait_until([&] { return header().text() == theirs; }));
    EXPECT_FALSE(window->document().is_modified());
    await_result();

    change(header(), "x, 2", "x, 16");
    write_file("rows.h", rows_header);
    ASSERT_TRUE(wait_until([this] { return is_asking(); }));
    EXPECT_TRUE(answering({QMessageBox::Ok}, [this] { window->document().save_all(); }).join("").contains("not saved"));
    EXPECT_EQ(read_file("rows.h"), rows_header);
    sources().tabs().at(1).editor->change_bar().findChild<QPushButton*>()->click();
    EXPECT_EQ(header().text(), rows_header);
    header().undo();
    EXPECT_TRUE(header().text().contains("x, 16"));
    EXPECT_TRUE(window->document().is_modified());
}

TEST_F(FilesTest, AHeaderThatGoesIsAnErrorUntilItIsBack) {
    start("blur.cpp", rows_user);
    await_error();
    write_file("rows.h", rows_header);
    await_result();
    QFile::remove(path_of("rows.h"));
    await_error();
    write_file("rows.h", rows_header);
    await_result();
}

TEST_F(FilesTest, AVersionComesBackInAllFilesAndGoesInOneUndoStep) {
    open();
    await_version(1);
    change(header(), "x, 8", "x, 2");
    Request defining = window->request();
    defining.project.defines = {"LANES=16"};
    window->set_choices(defining);
    change(code(), "x, 4", "x, LANES");
    await_version(2);
    QStringList changes;
    for (const DiffLine& line : versions().entries.at(1).changes) {
        changes << QString::fromStdString(line.text).left(8);
    }
    EXPECT_EQ(changes, (QStringList{"blur.cpp", "out.vect", "out.vect", "rows.h", "rows.com", "rows.com", "project ",
                                    "-D LANES"}));

    emit view<HistoryView>(PaneKind::History).restore_wanted(1, true);
    EXPECT_EQ(code().text() + header().text(), QString(rows_user) + rows_header);
    EXPECT_EQ(window->request().project, Project());
    await_version(1);
    press("Ctrl+Z");
    EXPECT_TRUE(code().text().contains("x, LANES") && header().text().contains("x, 2"));
    await_version(2);
    press("Ctrl+Tab");
    press("Ctrl+Shift+Z");
    EXPECT_EQ(code().text() + header().text(), QString(rows_user) + rows_header);
}

TEST_F(FilesTest, AMissingIncludeLeadsToTheSettingsWhichAreRemembered) {
    QDir().mkpath(path_of("include"));
    write_file("include/rows.h", QByteArray(rows_header).replace("x, 8", "x, LANES"));
    start("blur.cpp", rows_user);
    await_error();
    choose_problem_row("Open the project settings");
    await_sheet();
    EXPECT_EQ(field("Include folders").toPlainText(), "include");
    field("Include folders").setFocus();
    type("s");
    EXPECT_EQ(said_in("Foot"), "There is no folder “includes”.");
    press("Backspace");
    field("Macros").setPlainText("-DLANES=2");
    press("Ctrl+Return");
    await_result();
    const Project project{{}, {path_of("include").toStdString()}, {"LANES=2"}};
    EXPECT_EQ(window->request().project, project);
    reopen();
    EXPECT_EQ(window->request().project, project);
    EXPECT_EQ(QDir(path_of("include")).entryList(QDir::Files | QDir::Hidden), QStringList{"rows.h"});
}

TEST_F(FilesTest, APastedCommandChoosesTheGeneratorAndItsParams) {
    start("blur.cpp", R"(class Ramp : public Halide::Generator<Ramp> {
public:
    GeneratorParam<int> slope{"slope", 1};
    Output<Buffer<int, 1>> out{"out"};
    void generate() { Var x; out(x) = x * slope; out.set_estimates({{0, 64}}); }
};
HALIDE_REGISTER_GENERATOR(Ramp, first)
HALIDE_REGISTER_GENERATOR(Ramp, second)
)");
    await_result();
    QGuiApplication::clipboard()->setText(
        "./ramp.generator -g second -o . \\\n target=host-no_asserts slope=7 tag=$(TAG)");
    press("Ctrl+Shift+V");
    await_sheet();
    EXPECT_EQ(field("Bindings").toPlainText(), "slope=7");
    EXPECT_TRUE(said_in("Report").contains("the value of $(TAG) is not known"));
    press("Ctrl+Return");
    await_result();
    EXPECT_NE(measured->lowered->target.find("no_asserts"), std::string::npos);
    reopen();
    EXPECT_EQ(measured->lowered->request.generator, "second");
    EXPECT_EQ(measured->lowered->parameters.generator_params.at(0).value, "7");
}

} // namespace
} // namespace lw
