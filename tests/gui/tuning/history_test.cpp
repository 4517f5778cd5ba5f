#include "tests/gui/window_test.h"

#include "app/window/bars/top_bar.h"
#include "app/window/bars/verdict_chip.h"
#include "app/window/documents/document.h"
#include "app/window/history/comparison_window.h"
#include "app/window/history/sweep_window.h"
#include "views/compare/comparison_view.h"
#include "views/compare/diff_view.h"
#include "views/compare/stage_changes.h"
#include "views/history/history_chart.h"
#include "views/history/history_view.h"
#include "views/history/version_rows.h"
#include "views/sweep/sweep_plot.h"

#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QTextDocument>
#include <QtTest/qtest_widgets.h>
#include <QtTest/qtestmouse.h>

#include <algorithm>

namespace lw {
namespace {

constexpr const char* tiled_sketch = R"(Func ramp("ramp"), out("out");
Var x("x"), y("y"), yo("yo"), yi("yi");
ramp(x, y) = x + y;
out(x, y) = ramp(x, y) + ramp(x, y + 1);
out.split(y, yo, yi, 4);
out.realize({64, 32});
)";

class HistoryTest : public WindowTest {
protected:
    HistoryView& history() const { return view<HistoryView>(PaneKind::History); }
    const VersionList& versions() const { return history().versions(); }

    /// Gives the number of the version that the document has become.
    int settle_on_version() {
        EXPECT_TRUE(settle());
        EXPECT_TRUE(wait_until([this] { return versions().find(versions().current) != nullptr; }));
        return versions().current;
    }
    int edit(const QString& words, const QString& replacement) {
        code().apply_text(QString(code().text()).replace(words, replacement));
        return settle_on_version();
    }
    void start_with_two_versions() {
        start("tiled.cpp", tiled_sketch);
        ASSERT_EQ(settle_on_version(), 1);
        ASSERT_EQ(edit("out.realize", "ramp.compute_root();\nout.realize"), 2);
    }
    void click_on_chart(int number, Qt::KeyboardModifiers modifiers = {}) const {
        window->workbench().focus(&pane(PaneKind::History));
        const QPointF point = history().chart().chart().find(versions().index_of(number))->at;
        QTest::mouseClick(&history().chart(), Qt::LeftButton, modifiers, point.toPoint());
    }
    void pin(int number) const {
        emit history().pin_wanted(number);
        ASSERT_TRUE(wait_until([&] { return versions().baseline == number; }));
    }
    template <typename Widget>
    Widget& find() const {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(widget)) {
                return *found;
            }
        }
        throw std::invalid_argument("the window has no such widget");
    }
    SweepWindow& open_sweep() const {
        press("Ctrl+Shift+W");
        show_and_activate(find<SweepWindow>());
        return find<SweepWindow>();
    }
};

TEST_F(HistoryTest, AClickRestoresAVersionInOneUndoStep) {
    start_with_two_versions();
    const QString second = code().text();
    ASSERT_EQ(versions().entries[1].changes.size(), 1);
    EXPECT_EQ(versions().entries[1].changes[0].text, "ramp.compute_root();");

    click_on_chart(1);
    EXPECT_EQ(code().text(), tiled_sketch);
    EXPECT_EQ(settle_on_version(), 1);
    code().undo();
    EXPECT_EQ(code().text(), second);
    EXPECT_EQ(settle_on_version(), 2);
    EXPECT_EQ(versions().entries.size(), 2);

    press("Alt+8");
    press("Down");
    press("Return");
    EXPECT_EQ(code().text(), tiled_sketch);
}

TEST_F(HistoryTest, AnotherSizeIsMarkedAndComesBackWithItsVersion) {
    start("tiled.cpp", tiled_sketch);
    settle_on_version();
    window->top_bar().size_box().set_choice(*parse_size("16,16"));
    window->submit();
    ASSERT_EQ(settle_on_version(), 2);
    EXPECT_EQ(versions().entries[1].marks, QStringList{"size"});
    ASSERT_EQ(edit("yi, 4", "yi, 8"), 3);

    click_on_chart(1, Qt::ShiftModifier);
    EXPECT_EQ(settle_on_version(), 2);
    click_on_chart(1);
    EXPECT_EQ(settle_on_version(), 1);
    EXPECT_EQ(to_string(measured->outputs[0].array->shape()), "64 × 32");
    EXPECT_EQ(window->request().target, "");
}

TEST_F(HistoryTest, VersionsAndTheBaselineOutlastTheWindowOutsideTheFilesFolder) {
    start_with_two_versions();
    press("Ctrl+B");
    ASSERT_TRUE(wait_until([this] { return versions().baseline == 2; }));

    start("tiled.cpp", tiled_sketch);
    std::shared_ptr<const ComparedResult> compared;
    QObject::connect(&window->link(), &LiveLink::compared, [&](const auto& result) { compared = result; });
    EXPECT_EQ(settle_on_version(), 1);
    EXPECT_EQ(versions().baseline, 2);
    ASSERT_TRUE(wait_until([&] { return compared != nullptr; }));
    EXPECT_EQ(compared->before.lowered->request.text, versions().entries[1].version->request.text);
    EXPECT_TRUE(find<VerdictChip>().text().endsWith(" baseline"));
    EXPECT_EQ(QDir(path_of(".")).entryList(QDir::Files | QDir::Hidden), QStringList{"tiled.cpp"});

    press("Ctrl+Shift+B");
    EXPECT_TRUE(wait_until([this] { return !find<VerdictChip>().isVisible(); }));
    window.reset();
}

TEST_F(HistoryTest, AnUnsavedDocumentHasAHistoryOfItsOwnAndTakesItToItsFile) {
    start_with_two_versions();
    window->document().load_unsaved("untitled.cpp", "Func f; Var x; f(x) = x; f.realize({8});");
    EXPECT_EQ(settle_on_version(), 1);
    EXPECT_EQ(edit("= x", "= 2 * x"), 2);

    QTimer chooser;
    QObject::connect(&chooser, &QTimer::timeout, [this] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            dialog->findChild<QLineEdit*>()->setText(path_of("named.cpp"));
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    chooser.start(1);
    ASSERT_TRUE(window->document().save_as());
    ASSERT_TRUE(window->document().open(path_of("named.cpp")));
    EXPECT_EQ(settle_on_version(), 2);
    EXPECT_EQ(versions().entries.size(), 2);
}

TEST_F(HistoryTest, ABaselineThatCannotRunAtThisSizeSaysWhy) {
    start("tiled.cpp", QByteArray(tiled_sketch).replace("yi, 4)", "yi, 4).bound(x, 0, 64)"));
    pin(settle_on_version());
    window->top_bar().size_box().set_choice(*parse_size("100,32"));
    edit(".bound(x, 0, 64)", "");
    ASSERT_TRUE(wait_until([this] { return find<VerdictChip>().text() == "cannot compare"; }));
    EXPECT_TRUE(find<VerdictChip>().toolTip().contains("does not run on these sizes"));
}

TEST_F(HistoryTest, ATooltipShowsAChangeAsText) {
    start("tiled.cpp", tiled_sketch);
    settle_on_version();
    edit("x + y;", "x + y; // <b>&amp; %1");
    QTextDocument shown;
    shown.setHtml(version_tooltip(versions(), versions().entries[1]));
    EXPECT_TRUE(shown.toPlainText().contains("+ ramp(x, y) = x + y; // <b>&amp; %1"));
}

TEST_F(HistoryTest, AComparisonOpensOnTheStagesWithWhatChanged) {
    start_with_two_versions();
    press("Ctrl+D");
    const auto& comparison = find<ComparisonWindow>();
    const ComparisonView& pages = comparison.view();
    using Page = ComparisonView::Page;
    EXPECT_EQ(comparison.windowTitle(), "From v1 to v2");
    EXPECT_EQ(pages.current(), &pages.pane(Page::Stages));
    EXPECT_EQ(pages.diff(Page::Text).change_count(), 1);

    // An edit stops the runs, which then start again.
    window->submit();
    ASSERT_TRUE(wait_until([&] { return comparison.is_settled(); }));
    std::vector<Explanation::Stage> stages = pages.stages().stages();
    std::erase_if(stages, [](const Explanation::Stage& stage) { return stage.time.name == "idle"; });
    ASSERT_EQ(stages.size(), 2);
    EXPECT_GE(stages[0].time.change.lost_ms(), stages[1].time.change.lost_ms());
    const Explanation::Stage& ramp = stages[stages[0].time.name == "ramp" ? 0 : 1];
    ASSERT_EQ(ramp.directives.size(), 1);
    EXPECT_EQ(ramp.directives[0].text, "compute_root()");
    EXPECT_GT(pages.diff(Page::Loops).change_count(), 0);
    EXPECT_GT(pages.diff(Page::Lowered).change_count(), 0);
}

TEST_F(HistoryTest, AComparisonWithTheBaselineShowsTheToolbarsVerdict) {
    start_with_two_versions();
    pin(1);
    press("Ctrl+D");
    const auto& comparison = find<ComparisonWindow>();
    ASSERT_TRUE(wait_until([&] { return comparison.is_settled(); }));
    const auto tip_in = [](const QWidget& parent) {
        const auto buttons = parent.findChildren<QAbstractButton*>();
        return (*std::ranges::find(buttons, QString("Verdict"), &QWidget::accessibleName))->toolTip();
    };
    EXPECT_EQ(tip_in(comparison), tip_in(window->top_bar()).replace("baseline", "v1"));
}

TEST_F(HistoryTest, AClickOnASweepTakesItsValueUntilTheSourceIsEdited) {
    start("tiled.cpp", tiled_sketch);
    settle_on_version();
    SweepPlot& plot = open_sweep().plot();
    ASSERT_TRUE(wait_until([&] { return plot.sweep().best.has_value(); }));
    const auto click = [&](const std::string& label) {
        const auto& points = plot.sweep().points;
        const auto index = std::ranges::find(points, label, &SweepPoint::label) - points.begin();
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.places().marks.at(index).at.toPoint());
    };
    click("16");
    EXPECT_EQ(code().text(), QString(tiled_sketch).replace("yi, 4", "yi, 16"));
    click("2");
    EXPECT_EQ(code().text(), QString(tiled_sketch).replace("yi, 4", "yi, 2"));

    edit("x + y", "x - y");
    const QString edited = code().text();
    click("8");
    EXPECT_EQ(code().text(), edited);
}

TEST_F(HistoryTest, ASweepTakesTheNumberAtTheCursorOrTheSize) {
    start("tiled.cpp", QByteArray(tiled_sketch).replace("y + 1);", "/* é */ y + 12);"));
    settle_on_version();
    const auto cursor = static_cast<uint32_t>(measured->lowered->request.text.find("12);") + 1);
    const std::vector<SweepSubject> subjects = sweep_subjects(*measured->lowered, {FileId{0}, cursor, cursor});
    ASSERT_EQ(subjects.size(), 3);

    const Sweep numbers = plan_sweep(*measured->lowered, subjects[1], {"10", "20", "5"});
    ASSERT_EQ(numbers.points.size(), 4);
    EXPECT_EQ(numbers.points[1].label, "12");
    EXPECT_TRUE(QString::fromStdString(numbers.points[2].request.text).contains("/* é */ y + 15);"));

    for (const SweepSubject& subject : subjects) {
        EXPECT_EQ(range_fault(subject, usual_range(subject)), "");
    }
    EXPECT_TRUE(range_fault(subjects[0], {"8", "4", ""}).contains("the smaller first"));
    EXPECT_TRUE(range_fault(subjects[0], {"1", "400", "1"}).contains("more than 64"));
    EXPECT_TRUE(range_fault(subjects[2], {"8", "64 × 64", "3"}).contains("each dimension"));
    EXPECT_EQ(plan_sweep(*measured->lowered, subjects[2], {"8x8", "64 × 64", "4"}).points[1].label, "16 × 16");
}

} // namespace
} // namespace lw
