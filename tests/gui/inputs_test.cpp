#include "tests/gui/gui_test.h"
#include "views/inputs/inputs_view.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace lw {
namespace {

class InputsPane : public GuiTest {
protected:
    InputsPane() {
        using Kind = Parameters::GeneratorParam::Kind;
        const auto real = [](double value) { return Scalar::from_double(Type::floating(32), value); };
        parameters.inputs = {{"input", Type::unsigned_int(8), 2, {{0, 64}, {0, 48}}}};
        parameters.scalars = {{"gain", real(0.2), real(0.2), real(0), real(1)}};
        parameters.generator_params = {{"levels", Kind::Integer, "6", "6", 3, 10},
                                       {"fast", Kind::Bool, "false", "false"},
                                       {"mode", Kind::Text, "box", "box"}};
        view.set_parameters(parameters);
        QObject::connect(&view, &InputsView::binding_changed,
                         [this](const QString& name, const QString& value) { sent << name + "=" + value; });
        view.resize(560, 240);
        show_and_activate(view);
    }

    QWidget* row(const char* name) const { return view.findChild<QWidget*>(name); }

    template <typename Control>
    Control& control(const char* name) const {
        return *row(name)->findChild<Control*>();
    }

    void type_in(const char* name, const QString& text) const {
        control<QLineEdit>(name).setFocus();
        control<QLineEdit>(name).selectAll();
        type(text);
    }

    bool drop_on_input(const QUrl& url) const {
        QMimeData data;
        data.setUrls({url});
        QDragEnterEvent enter({200, 10}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(row("input"), &enter);
        QDropEvent drop({200, 10}, Qt::CopyAction, &data, Qt::LeftButton, {});
        return enter.isAccepted() && QApplication::sendEvent(row("input"), &drop);
    }

    QString all_sent() const { return sent.join(' '); }

    Parameters parameters;
    QStringList sent;
    InputsView view;
};

TEST_F(InputsPane, SendsWhatEachKindOfControlIsSetTo) {
    control<QSlider>("gain").setFocus();
    press("Right");
    press("End");
    type_in("levels", "8\n");
    press("Up");
    control<QCheckBox>("fast").click();
    type_in("mode", "tent\n");
    EXPECT_EQ(all_sent(), "gain=0.202 gain=1 levels=8 levels=9 fast=true mode=tent");
    EXPECT_EQ(control<QLineEdit>("gain").text(), "1");
    EXPECT_EQ(control<QSlider>("levels").value(), 9 - 3);
}

TEST_F(InputsPane, OffersTheChoicesOfAnEnumOrAnOpenType) {
    using Kind = Parameters::GeneratorParam::Kind;
    parameters.generator_params = {
        {.name = "filter", .kind = Kind::Choice, .value = "odd", .unbound = "box", .choices = {"box", "tent"}},
        {.name = "input.type", .kind = Kind::Choice, .choices = {"uint8", "float32"}}};
    view.set_parameters(parameters);
    EXPECT_EQ(control<QComboBox>("filter").currentText(), "odd");
    EXPECT_EQ(control<QComboBox>("input.type").currentIndex(), -1);
    control<QComboBox>("filter").setFocus();
    press("Up");
    EXPECT_EQ(control<QComboBox>("filter").count(), 2);
    press("Up");
    control<QComboBox>("input.type").setFocus();
    press("Down");
    EXPECT_EQ(all_sent(), "filter=tent filter= input.type=uint8");
}

TEST_F(InputsPane, SaysWhyATypedValueIsRefusedAndKeepsIt) {
    type_in("levels", "11\n");
    EXPECT_EQ(row("levels")->accessibleDescription(), "11 is above the maximum, 10");
    view.set_parameters(parameters);
    EXPECT_EQ(control<QLineEdit>("levels").text(), "11");
    press("Escape");
    EXPECT_EQ(control<QLineEdit>("levels").text(), "6");
    EXPECT_EQ(row("levels")->accessibleDescription(), "");
    EXPECT_EQ(all_sent(), "");
}

TEST_F(InputsPane, FollowsResultsButNotUnderTheUsersHand) {
    parameters.generator_params[0].value = "4";
    view.set_parameters(parameters);
    EXPECT_EQ(control<QLineEdit>("levels").text(), "4");

    QSlider& slider = control<QSlider>("levels");
    slider.setSliderDown(true);
    slider.setValue(slider.maximum());
    parameters.scalars.clear();
    view.set_parameters(parameters);
    EXPECT_EQ(row("gain"), nullptr);
    EXPECT_EQ(control<QLineEdit>("levels").text(), "10");

    slider.setSliderDown(false);
    control<QToolButton>("levels").click();
    EXPECT_EQ(all_sent(), "levels=10 levels=");
    EXPECT_EQ(control<QLineEdit>("levels").text(), "6");
}

TEST_F(InputsPane, BindsADroppedOrChosenFileAndGoesBackToTheTestPicture) {
    EXPECT_FALSE(control<QToolButton>("input").isVisible());
    EXPECT_FALSE(drop_on_input(QUrl::fromLocalFile(path_of("blur.cpp"))));
    EXPECT_TRUE(drop_on_input(QUrl::fromLocalFile(path_of("été 1.png"))));
    EXPECT_TRUE(control<QToolButton>("input").isVisible());
    control<QToolButton>("input").click();

    control<QPushButton>("input").click();
    QFileDialog& dialog = control<QFileDialog>("input");
    dialog.findChild<QLineEdit*>()->setText(write_file("a.npy", "data"));
    static_cast<QDialog&>(dialog).accept();
    EXPECT_EQ(all_sent(), "input=" + path_of("été 1.png") + " input= input=" + path_of("a.npy"));
}

} // namespace
} // namespace lw
