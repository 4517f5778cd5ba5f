#include "app/window/confirm/confirm_dialog.h"
#include "tests/gui/window_test.h"
#include "tests/support/mock_halide.h"
#include "views/inputs/row.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace lw {
namespace {

class WindowData : public WindowTest {
protected:
    inputs::Row& row(const char* name) const { return *pane(PaneKind::Inputs).findChild<inputs::Row*>(name); }

    QDialog& open_maker(const char* name, const QString& kind) const {
        row(name).findChild<QPushButton*>("make")->click();
        QDialog& maker = *row(name).findChildren<QDialog*>().back();
        for (QToolButton* button : maker.findChildren<QToolButton*>()) {
            if (button->text() == kind) {
                button->click();
            }
        }
        return maker;
    }

    bool runs_with(const std::string& name, const std::string& value) const {
        return wait_until([&] {
            return measured && measured->lowered->request.bindings.contains(name) &&
                   measured->lowered->request.bindings.at(name) == value;
        });
    }
};

TEST_F(WindowData, MakesNoiseInARangeOrTypedValues) {
    start("a.cpp", "ImageParam in(UInt(8), 2); Var x, y; Func f; f(x, y) = in(x, y); f.realize({3, 2});");
    ASSERT_TRUE(settle());
    QDialog& noise = open_maker("in", "&Noise");
    noise.findChild<QLineEdit*>("Highest")->setText("256");
    noise.accept();
    EXPECT_TRUE(noise.isVisible());
    noise.findChild<QLineEdit*>("Highest")->setText("9");
    noise.accept();
    EXPECT_TRUE(runs_with("in", "noise:fit:0..9"));

    QDialog& values = open_maker("in", "&Values");
    values.findChild<QPlainTextEdit*>()->setPlainText("1 2\t3\n\n4, 5, 6\n");
    values.accept();
    ASSERT_TRUE(runs_with("in", "values:1,2,3/4,5,6"));
    EXPECT_EQ(measured->outputs.at(0).array->get(4).payload, 5);
}

TEST_F(WindowData, AsksForAnOpenTypeAndFlagsAScalarWithoutAValue) {
    start("a.cpp", R"(struct G : Halide::Generator<G> {
                          Input<Buffer<void, 0>> in{"in"}; Input<int> gain{"gain"}; Output<Func> out{"out"};
                          void generate() { out() = in() * gain; }
                      };
                      HALIDE_REGISTER_GENERATOR(G, g))");
    ASSERT_FALSE(settle());
    EXPECT_TRUE(window->workbench().is_in_front(PaneKind::Inputs));
    EXPECT_NE(row("in.type").flag(), "");
    emit row("in.type").findChild<QComboBox*>()->textActivated("int32");
    ASSERT_TRUE(runs_with("in.type", "int32"));
    EXPECT_EQ(row("in.type").flag(), "");

    EXPECT_EQ(row("gain").flag(), "‘gain’ has no value, estimate or default, so it is 0 until you set it.");
    row("gain").findChild<QLineEdit*>()->setFocus();
    type("0\n");
    EXPECT_TRUE(runs_with("gain", "0"));
    EXPECT_EQ(row("gain").flag(), "");
}

class WindowConfirm : public WindowTest {
protected:
    ConfirmDialog& offer() const {
        window->findChild<QAction*>("confirm")->trigger();
        return dynamic_cast<ConfirmDialog&>(*window->findChild<QPushButton*>("go")->window());
    }
    QString label(const char* name) const { return window->findChild<QLabel*>(name)->text(); }
    void click(const char* name) const { window->findChild<QPushButton*>(name)->click(); }

    MockHalide halide_{path_of("").toStdString()};
};

TEST_F(WindowConfirm, WarnsFirstAndThenBuildsTheUnsavedTextAndTheBaseline) {
    start("a.cpp", counting_sketch);
    ASSERT_TRUE(settle());
    window->link().set_baseline(window->request());
    window->replace_text(code().text() + "// not saved\n");
    const ConfirmDialog& dialog = offer();
    EXPECT_TRUE(label("warning").contains("native code"));
    EXPECT_EQ(halide_.log(), "");
    click("go");
    ASSERT_TRUE(wait_until([&] { return !dialog.is_working(); }));
    EXPECT_EQ(label("Baseline"), "✓ same result");
    EXPECT_EQ(label("Current"), "✓ same result");
    EXPECT_NE(halide_.log().find("// not saved"), std::string::npos);
}

TEST_F(WindowConfirm, RemembersAChosenFolderAndCanBeStopped) {
    halide_.set("HALIDE_ROOT", path_of("nowhere").toStdString());
    halide_.on_compiling("sleep 1000");
    start("a.cpp", counting_sketch);
    ConfirmDialog& dialog = offer();
    EXPECT_TRUE(label("halide").startsWith("There is no Halide in"));
    EXPECT_FALSE(window->findChild<QPushButton*>("go")->isEnabled());
    dialog.choose_folder(QString::fromStdString(halide_.root() + "/include"));
    halide_.set("HALIDE_ROOT", std::nullopt);
    EXPECT_EQ(find_toolchain().title(), "Halide 99.1");

    click("go");
    ASSERT_TRUE(wait_until([&] { return !halide_.log().empty(); }));
    click("close");
    EXPECT_EQ(label("status"), "Stopped.");
    EXPECT_TRUE(dialog.isVisible());
}

} // namespace
} // namespace lw
