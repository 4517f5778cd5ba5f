#include "app/window/programs/pipeline_box.h"
#include "tests/gui/window_test.h"
#include "views/output/output_view.h"

#include <QCheckBox>

namespace lw {
namespace {

constexpr const char* two_pipelines = R"(Var x;
Param<int> k(2);
Func first, second;
first(x) = print(x + 100);
printf("begin\n");
first.realize({1});
second(x) = print(x * k + k);
second.realize({2});
printf("end\n");
)";

class ProgramWindow : public WindowTest {
protected:
    PipelineBox& box() const {
        const QList<QToolButton*> buttons = window->findChildren<QToolButton*>();
        return dynamic_cast<PipelineBox&>(**std::ranges::find(buttons, QString("Pipeline"), &QWidget::accessibleName));
    }

    bool lists(size_t count) const {
        return wait_until([&] { return box().list().entries.size() == count; });
    }

    void choose(int row) {
        emit box().menu() -> aboutToShow();
        box().menu()->actions().at(row)->trigger();
    }

    testing::AssertionResult shows_output(const QString& text) const {
        const OutputView& output = view<OutputView>(PaneKind::Output);
        return testing::AssertionResult(wait_until([&] { return output.toPlainText() == text; }))
               << output.toPlainText().toStdString();
    }
};

TEST_F(ProgramWindow, PicksAPipelineAndShowsWhatIsPrintedUpToIt) {
    start("two.cpp", two_pipelines);
    ASSERT_TRUE(settle() && lists(2));
    EXPECT_TRUE(box().isVisible());
    EXPECT_TRUE(shows_output("begin\n100"));

    choose(1);
    ASSERT_TRUE(settle());
    EXPECT_EQ(measured->outputs.at(0).name, "second");
    EXPECT_TRUE(shows_output("begin\n100\n2\n4"));

    const QList<QCheckBox*> boxes = window->findChildren<QCheckBox*>();
    (*std::ranges::find(boxes, QString("Whole program"), &QCheckBox::text))->setChecked(true);
    EXPECT_TRUE(shows_output("begin\n100\n2\n4\nend"));
}

TEST_F(ProgramWindow, KeepsEachPipelinesOwnBindings) {
    start("two.cpp", two_pipelines);
    ASSERT_TRUE(settle() && lists(2));
    press("Ctrl+Shift+PgDown");
    emit window->workbench().binding_changed("k", "5");
    EXPECT_TRUE(shows_output("begin\n100\n5\n10"));
    press("Ctrl+Shift+PgUp");
    EXPECT_TRUE(window->request().bindings.empty());
    choose(1);
    EXPECT_EQ(window->request().bindings, (Bindings{{"k", "5"}}));
}

TEST_F(ProgramWindow, OffersAnotherGeneratorWhenTheFirstCannotBeBuilt) {
    start("generators.cpp", R"(
        struct Untyped : Generator<Untyped> { Input<Func> in{"in"}; Output<Func> out{"out"}; void generate() { out = in; } };
        struct Ramp : Generator<Ramp> { Output<Buffer<int, 1>> out{"out"}; void generate() { Var x; out(x) = x; } };
        HALIDE_REGISTER_GENERATOR(Untyped, untyped)
        HALIDE_REGISTER_GENERATOR(Ramp, ramp))");
    ASSERT_TRUE(!settle() && lists(2));
    choose(1);
    EXPECT_TRUE(settle());
    EXPECT_EQ(window->request().generator, "ramp");
}

TEST_F(ProgramWindow, HasNoPickerForOnePipelineAndSaysThatNothingIsPrinted) {
    start("one.cpp", "Var x; Func f; f(x) = x; f.realize({4});");
    ASSERT_TRUE(settle() && lists(1));
    EXPECT_FALSE(box().isVisible());
    EXPECT_EQ(pane(PaneKind::Output).message(), "Nothing is printed");
}

} // namespace
} // namespace lw
