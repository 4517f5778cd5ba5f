#include "tests/gui/gui_test.h"

#include "app/window/ide.h"
#include "app/window/target/device_finder.h"
#include "app/window/target/target_editor.h"
#include "app/window/target/target_field.h"
#include "engine/backend/llvm/processors.h"
#include "engine/target/registry.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>

namespace lw {
namespace {

SessionOptions options_with_a_worker() {
    SessionOptions options = ide_session_options();
    options.worker_program = LOOPWRIGHT_PROGRAM;
    return options;
}

class TargetEditorTest : public GuiTest {
protected:
    void open(const std::string& target) {
        describe_processors();
        editor = std::make_unique<TargetEditor>(target, devices, nullptr);
        show_and_activate(*editor);
    }

    template <typename Control>
    Control& control(const QString& name) const {
        return *editor->findChild<Control*>(name);
    }
    QString verdict() const { return editor->findChild<TargetField*>()->verdict(); }

    void tab_to(const QString& name) {
        for (int presses = 0; presses < 60 && QApplication::focusWidget()->objectName() != name; presses++) {
            press("Tab");
        }
        ASSERT_EQ(QApplication::focusWidget()->objectName(), name);
    }

    DeviceFinder devices{options_with_a_worker()};
    std::unique_ptr<TargetEditor> editor;
};

TEST_F(TargetEditorTest, EveryOptionOfEveryKindHasAControlWithItsHelp) {
    open("host");
    for (const TargetKind& kind : target_kinds()) {
        auto& kinds = control<QComboBox>(kind.device_type == DeviceType::Cpu ? "Host kind" : "Device kind");
        kinds.setCurrentText(QString::fromStdString(std::string(kind.name)));
        emit kinds.activated(kinds.currentIndex());
        const Target target = parse_target(editor->target()).target.value();
        EXPECT_EQ(kind.device_type == DeviceType::Cpu ? target.host.kind : target.device.kind, kind.name);
        for (const TargetOption& option : kind.options) {
            const auto* found = editor->findChild<QWidget*>(QString::fromStdString(std::string(option.name)));
            ASSERT_NE(found, nullptr) << option.name;
            EXPECT_TRUE(
                found->whatsThis().contains(QString::fromStdString(std::string(option.help)), Qt::CaseInsensitive));
        }
    }
    EXPECT_EQ(control<QListWidget>("Features").count(), std::ssize(feature_table()));
}

TEST_F(TargetEditorTest, TheKeyboardAloneBuildsATarget) {
    open("host");
    tab_to("num-cores");
    EXPECT_TRUE(control<QLabel>("Help").text().startsWith("num-cores: "));
    type("1");
    press("Tab");
    ASSERT_EQ(QApplication::focusWidget()->objectName(), "Device kind");
    press("Down");
    press("Tab");
    EXPECT_EQ(QApplication::focusWidget()->objectName(), "device");
    tab_to("Feature search");
    type("no_asserts");
    press("Tab");
    press("Space");
    press("Return");
    EXPECT_EQ(editor->result(), QDialog::Accepted);
    EXPECT_EQ(parse_target(editor->target()).target,
              parse_target("host-vulkan-no_asserts -num-cores=1").target.value());
}

TEST_F(TargetEditorTest, AWrongValueIsNamedAsItIsTypedAndCannotBeAccepted) {
    open("x86-64-linux");
    tab_to("mcpu");
    type("haswelk");
    EXPECT_TRUE(verdict().contains("'haswell'")) << verdict().toStdString();
    EXPECT_TRUE(control<QLineEdit>("mcpu").property("invalid").toBool());
    press("Return");
    EXPECT_TRUE(editor->isVisible());

    control<QLineEdit>("mcpu").selectAll();
    type("haswell");
    EXPECT_FALSE(control<QLineEdit>("mcpu").property("invalid").toBool());
    EXPECT_EQ(parse_target(editor->target()).target.value().text("mcpu"), "haswell");
}

TEST_F(TargetEditorTest, TypedTextSetsTheControls) {
    open("host");
    press("Ctrl+A");
    type("host-cuda -run-on=vulkan -opt-level=1");
    EXPECT_EQ(control<QComboBox>("Device kind").currentText(), "cuda");
    EXPECT_EQ(control<QComboBox>("run-on").currentText(), "vulkan");
    EXPECT_EQ(control<QLineEdit>("opt-level").text(), "1");
    type(" -num-core=2");
    EXPECT_TRUE(verdict().contains("num-cores")) << verdict().toStdString();
    press("Return");
    EXPECT_TRUE(editor->isVisible());
}

TEST_F(TargetEditorTest, ADeviceShowsItsLimitsAndChoosingItMakesAVulkanTarget) {
    open("host");
    ASSERT_TRUE(wait_until([&] { return devices.list().has_value(); }));
    const DeviceInfo* device = devices.device_of(*parse_target("host-vulkan").target);
    ASSERT_NE(device, nullptr);
    EXPECT_TRUE(control<QLabel>("Limits").text().contains(QString::number(device->limits.block_count[0])));
    auto& list = control<QComboBox>("Vulkan devices");
    emit list.activated(list.currentIndex());
    EXPECT_EQ(editor->target(), "host-vulkan");
}

} // namespace
} // namespace lw
