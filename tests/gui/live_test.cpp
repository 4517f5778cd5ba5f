#include "tests/gui/window_test.h"

#include "app/window/bars/status_bar.h"
#include "app/window/bars/top_bar.h"
#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"
#include "views/problems/problems_view.h"
#include "views/profile/profile_view.h"

#include <QApplication>
#include <QSlider>
#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

#include <csignal>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* blur_sketch = R"(ImageParam input(Float(32), 2, "input");
Param<float> gain("gain", 1.0f, 0.0f, 4.0f);
Var x("x"), y("y"), strip("strip"), row("row");
Func across("across"), down("down");
across(x, y) = sqrt(input(x, y) + input(x + 1, y) + input(x + 2, y));
down(x, y) = gain * sqrt(across(x, y) + across(x, y + 1) + across(x, y + 2));
// schedule
down.realize({512, 256});
)";

constexpr const char* strips = "down.split(y, strip, row, 16).parallel(strip);\nacross.compute_at(down, strip);";

class LiveTest : public WindowTest {
protected:
    void start_on_blur(const QString& schedule = "// schedule") {
        start("blur.cpp", QString(blur_sketch).replace("// schedule", schedule).toUtf8());
        ASSERT_TRUE(settle()) << problems();
    }

    std::string loops() const { return to_text(*view<LoopsView>(PaneKind::Loops).nest()); }
    std::string listing(PaneKind kind) const { return to_text(view<ListingView>(kind).listing()); }

    /// The stages to which the Profile pane gives some time.
    std::vector<std::string> timed_stages() const {
        std::vector<std::string> names;
        for (const ProfileRow& row : view<ProfileView>(PaneKind::Profile).rows()) {
            if (row.kind == ProfileRow::Kind::Stage && row.ms > 0) {
                names.push_back(row.name);
            }
        }
        return names;
    }

    std::string problems() const {
        const auto& list = view<ProblemsView>(PaneKind::Problems);
        std::string text;
        for (int row = 0; row < list.count(); row++) {
            text += list.item(row)->text().toStdString() + '\n';
        }
        return text;
    }

    std::string selected_func() const {
        const Selection& selection = window->selection();
        return selection.current() ? selection.roster().funcs[selection.current().func].name : "";
    }

    /// The line of the source that is marked as selected.
    std::string selected_line() const {
        const std::optional<CodeRange> range = code().selected_range();
        return range ? code().document()->findBlock(range->begin).text().toStdString() : "";
    }

    void click_in_loops(NestLayout::Kind kind, const std::string& name) {
        auto& loops = view<LoopsView>(PaneKind::Loops);
        for (const NestLayout::Item& item : loops.nest_layout().items) {
            const auto* loop = std::get_if<Nest::Loop>(&item.node->what);
            if (item.kind == kind && (loop && kind == NestLayout::Kind::Frame ? loop->name : item.node->name) == name) {
                const QPoint words(item.header.left() + 40, item.header.center().y());
                QTest::mouseClick(loops.viewport(), Qt::LeftButton, {}, loops.to_viewport(words));
                return;
            }
        }
        FAIL() << "the nest has no " << name;
    }

    double first_output_value() const { return measured->outputs.at(0).array->get(0).to_double(); }
};

TEST_F(LiveTest, TypingAScheduleChangesLoopsLoweredCodeAndTimes) {
    start_on_blur();
    EXPECT_THAT(loops(), Not(HasSubstr("parallel")));
    EXPECT_THAT(listing(PaneKind::Lowered), Not(HasSubstr("allocate")));
    EXPECT_THAT(timed_stages(), ElementsAre("down"));

    type_over(code(), "// schedule", strips);
    ASSERT_TRUE(settle()) << problems();
    EXPECT_THAT(loops(), HasSubstr("parallel strip"));
    EXPECT_THAT(listing(PaneKind::Lowered), HasSubstr("allocate across"));
    EXPECT_THAT(timed_stages(), ElementsAre("across", "down"));
    EXPECT_EQ(view<ProfileView>(PaneKind::Profile).profile()->total_ms, measured->profile.total_ms);
    EXPECT_NE(code().annotations().heat(range_of(code().document()->findBlockByNumber(4))), nullptr);
    EXPECT_EQ(window->status_bar().state(), "Up to date");
}

TEST_F(LiveTest, BrokenTextKeepsTheLastGoodViewsDimmed) {
    start_on_blur(strips);
    const std::string good_loops = loops();
    const std::string good_listing = listing(PaneKind::Lowered);
    const std::array views{PaneKind::Loops, PaneKind::Lowered, PaneKind::Image, PaneKind::Profile};

    type_over(code(), "parallel(strip)", "parallel(stirp)");
    ASSERT_FALSE(settle());
    EXPECT_EQ(loops(), good_loops);
    EXPECT_EQ(listing(PaneKind::Lowered), good_listing);
    EXPECT_THAT(timed_stages(), ElementsAre("across", "down"));
    for (const PaneKind kind : views) {
        EXPECT_TRUE(pane(kind).is_stale());
        EXPECT_EQ(pane(kind).message(), "");
    }
    EXPECT_TRUE(pane(PaneKind::Problems).isVisible());
    EXPECT_THAT(problems(), HasSubstr("stirp"));
    const int mistake = static_cast<int>(code().text().indexOf("stirp"));
    EXPECT_EQ(code().annotations().problems({mistake + 1, mistake + 1}).size(), 1U);
    press("Ctrl+Home");
    press("F8");
    EXPECT_EQ(code().textCursor().position(), mistake);

    type_over(code(), "stirp", "strip");
    ASSERT_TRUE(settle()) << problems();
    for (const PaneKind kind : views) {
        EXPECT_FALSE(pane(kind).is_stale());
    }
    EXPECT_EQ(pane(PaneKind::Problems).message(), "No problems");
}

TEST_F(LiveTest, AFixIsAppliedFromTheProblemsPane) {
    start("blur.cpp", QString(blur_sketch).replace("// schedule", "down.paralel(y);").toUtf8());
    ASSERT_FALSE(settle());
    for (const PaneKind kind : {PaneKind::Loops, PaneKind::Llvm, PaneKind::Image, PaneKind::Profile}) {
        EXPECT_EQ(pane(kind).message(), "The source has an error");
    }
    ASSERT_THAT(problems(), HasSubstr("Apply fix"));
    press("Ctrl+9");
    press("End");
    press("Return");
    ASSERT_TRUE(settle()) << problems();
    EXPECT_THAT(loops(), HasSubstr("parallel y"));
}

TEST_F(LiveTest, OneKeyAppliesAFix) {
    start("blur.cpp", QString(blur_sketch).replace("// schedule", "down.paralel(y);").toUtf8());
    ASSERT_FALSE(settle());
    press("Ctrl+.");
    ASSERT_TRUE(settle()) << problems();
    EXPECT_THAT(loops(), HasSubstr("parallel y"));
}

TEST_F(LiveTest, AKilledWorkerComesBack) {
    start_on_blur();
    const int first = window->link().worker_id();
    ASSERT_GT(first, 0);
    ASSERT_EQ(kill(first, SIGKILL), 0);

    type_over(code(), "// schedule", strips);
    ASSERT_TRUE(settle()) << problems();
    EXPECT_THAT(timed_stages(), ElementsAre("across", "down"));
    EXPECT_GT(window->link().worker_id(), 0);
    EXPECT_NE(window->link().worker_id(), first);
}

TEST_F(LiveTest, AWorkerKilledWhileMeasuringIsReplacedWithoutAnEdit) {
    start("blur.cpp", blur_sketch);
    int killed = 0;
    QObject::connect(
        &window->link(), &LiveLink::compiled, window.get(),
        [&] {
            killed = window->link().worker_id();
            ASSERT_GT(killed, 0);
            kill(killed, SIGKILL);
        },
        Qt::SingleShotConnection);
    ASSERT_TRUE(settle()) << problems();
    EXPECT_THAT(timed_stages(), ElementsAre("down"));
    EXPECT_TRUE(wait_until([&] { return window->link().worker_id() > 0 && window->link().worker_id() != killed; }));
}

TEST_F(LiveTest, AnEditEndsARunThatWouldNever) {
    start_on_blur();
    type_over(code(), "// schedule", "RDom r(0, 2000000000);\ndown(x, y) = sqrt(down(x, y) + r);");
    ASSERT_TRUE(wait_until([&] { return window->status_bar().state() == "Running…"; })) << problems();
    ASSERT_TRUE(wait_until([&] { return pane(PaneKind::Profile).is_stale(); }));

    type_over(code(), "2000000000", "2");
    ASSERT_TRUE(settle()) << problems();
    EXPECT_FALSE(pane(PaneKind::Profile).is_stale());
}

TEST_F(LiveTest, OneSelectionRunsThroughTheViewsAndOutlivesAnEdit) {
    start_on_blur(strips);
    click_in_loops(NestLayout::Kind::Card, "across");
    EXPECT_EQ(selected_func(), "across");
    EXPECT_THAT(selected_line(), HasSubstr("across"));

    click_in_loops(NestLayout::Kind::Frame, "strip");
    EXPECT_EQ(selected_func(), "down");
    EXPECT_THAT(selected_line(), HasSubstr("parallel(strip)"));
    const PlaceId loop = window->selection().current().place;

    auto& profile = view<ProfileView>(PaneKind::Profile);
    const QImage before = view<LoopsView>(PaneKind::Loops).grab().toImage();
    QTest::mouseClick(profile.viewport(), Qt::LeftButton, {}, profile.row_rect(0).center());
    EXPECT_THAT(selected_line(), testing::StartsWith("across(x, y) ="));
    EXPECT_NE(view<LoopsView>(PaneKind::Loops).grab().toImage(), before);

    click_on(code(), "parallel");
    EXPECT_EQ(window->selection().current().place, loop);

    type_over(code(), "Func across", "Func unused, across");
    ASSERT_TRUE(settle()) << problems();
    EXPECT_EQ(selected_func(), "down");
    EXPECT_THAT(selected_line(), HasSubstr("parallel(strip)"));
}

TEST_F(LiveTest, AnExpressionOnItsOwnLineAndAnInlinedFuncBelongToTheirConsumer) {
    start("parts.cpp", "Var x;\nFunc inner, outer;\ninner(x) = x;\nExpr part = inner(x) * 1234;\nouter(x) = part + 1;\n"
                       "outer.realize({64});\n");
    ASSERT_TRUE(settle()) << problems();
    click_on(code(), "1234");
    EXPECT_EQ(selected_func(), "outer");
    const FuncId outer = window->selection().current().func;
    click_on(code(), "inner");
    EXPECT_THAT(window->selection().roster().funcs[window->selection().current().func].hosts, ElementsAre(outer));
}

TEST_F(LiveTest, LlvmAndAssemblyComeWhenTheirTabsDo) {
    start_on_blur();
    press("Ctrl+4");
    ASSERT_TRUE(wait_until([&] { return pane(PaneKind::Llvm).message().isEmpty(); }));
    EXPECT_THAT(listing(PaneKind::Llvm), Not(HasSubstr("<8 x float>")));
    type_over(code(), "// schedule", "down.vectorize(x, 8);");
    ASSERT_TRUE(settle()) << problems();
    EXPECT_TRUE(wait_until([&] { return listing(PaneKind::Llvm).find("<8 x float>") != std::string::npos; }));

    press("Ctrl+5");
    ASSERT_TRUE(wait_until([&] { return pane(PaneKind::Assembly).message().isEmpty(); }));
    EXPECT_THAT(listing(PaneKind::Assembly), HasSubstr("sqrt"));
}

TEST_F(LiveTest, ASliderChangesTheOutputAndCompilesNothing) {
    start_on_blur();
    const double before = first_output_value();
    ASSERT_GT(before, 0);
    pane(PaneKind::Inputs).findChild<QSlider*>()->setFocus();
    press("End");
    ASSERT_TRUE(settle()) << problems();
    EXPECT_NEAR(first_output_value(), 4 * before, 1e-4);
    EXPECT_EQ(measured->compiled.units_compiled, 0);
}

TEST_F(LiveTest, TheSizeBoxResizesTheOutput) {
    start_on_blur();
    SizeBox& box = window->top_bar().size_box();
    EXPECT_EQ(box.text().trimmed(), "512 × 256");
    emit box.menu()->aboutToShow();
    for (QAction* action : box.menu()->actions()) {
        if (action->text() == "640 × 480") {
            action->trigger();
        }
    }
    ASSERT_TRUE(settle()) << problems();
    EXPECT_EQ(measured->outputs.at(0).array->shape(), (Shape{{0, 640}, {0, 480}}));
}

TEST_F(LiveTest, EveryExampleRunsWithoutAProblemInASmallWindow) {
    start({});
    EXPECT_TRUE(window->windowTitle().contains(default_example));
    ASSERT_GE(example_names().size(), 5);
    for (const QString& name : example_names()) {
        window->document().start_from(name, example_text(name));
        EXPECT_TRUE(settle()) << name.toStdString();
        EXPECT_EQ(problems(), "") << name.toStdString();
        EXPECT_LE(window->minimumSizeHint().width(), 1280) << name.toStdString();
        EXPECT_LE(window->minimumSizeHint().height(), 700) << name.toStdString();
    }
}

} // namespace
} // namespace lw
