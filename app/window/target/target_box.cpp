#include "app/window/target/target_box.h"

#include "app/window/target/target_editor.h"
#include "app/window/target/target_field.h"
#include "engine/target/registry.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QTimer>
#include <QWidgetAction>

namespace lw {
namespace {

constexpr int field_width = 310;
constexpr int longest_label = 260;

QString summary_of(const std::string& target) {
    return facts_of_target(target).summary();
}

} // namespace

TargetBox::TargetBox(DeviceFinder& devices) : ChoiceBox("Target", "cpu"), devices_(devices), field_(new TargetField) {
    add_field();
    menu()->setToolTipsVisible(true);
    connect(menu(), &QMenu::aboutToShow, this, [this] {
        devices_.start();
        fill_menu();
        field_->set_text(facts_of_target(target_).text);
        field_->line().selectAll();
        // The menu takes the keyboard as it appears.
        QTimer::singleShot(0, this, [this] {
            menu()->setActiveAction(menu()->actions().constFirst());
            field_->line().setFocus();
        });
    });
    connect(&devices_, &DeviceFinder::found, this, [this] {
        fill_menu();
        relabel();
    });
}

void TargetBox::add_field() {
    auto* holder = new QWidget;
    auto* layout = new QVBoxLayout(holder);
    layout->setContentsMargins(6, 6, 6, 0);
    layout->addWidget(field_);
    field_->setMinimumWidth(field_width);
    holder->setFocusProxy(&field_->line());
    holder->setFocusPolicy(Qt::StrongFocus);
    auto* action = new QWidgetAction(menu());
    action->setDefaultWidget(holder);
    menu()->addAction(action);
    field_->line().installEventFilter(this);
}

bool TargetBox::eventFilter(QObject*, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Down || key == Qt::Key_Up) {
        menu()->setFocus();
        QCoreApplication::sendEvent(menu(), event);
        return true;
    }
    if (key != Qt::Key_Return && key != Qt::Key_Enter) {
        return false;
    }
    // The menu would close on this key, also with a fault in the text.
    if (field_->facts().target) {
        menu()->close();
        choose(field_->facts().text);
    }
    return true;
}

void TargetBox::set_target(const std::string& target) {
    target_ = target;
    threads_ = 0;
    relabel();
}

void TargetBox::choose(const std::string& target) {
    set_target(target);
    emit chosen();
}

void TargetBox::set_threads(int threads) {
    if (std::exchange(threads_, threads) != threads) {
        relabel();
    }
}

void TargetBox::open_editor() {
    TargetEditor editor(facts_of_target(target_).text, devices_, window());
    if (editor.exec() == QDialog::Accepted) {
        choose(editor.target());
    }
}

void TargetBox::relabel() {
    const TargetFacts facts = facts_of_target(target_);
    QString label = facts.summary();
    if (facts.on_vulkan) {
        devices_.start();
        const DeviceInfo* device = devices_.device_of(*facts.target);
        label += device ? " · " + format_device(device->name) : "";
    } else if (threads_ > 0) {
        label += " · " + format_count(threads_, "thread");
    }
    set_label(fontMetrics().elidedText(label, Qt::ElideRight, longest_label));
    setIcon(lw::icon(facts.api.isEmpty() ? "cpu" : "gpu-card"));
    setToolTip(
        plain_tooltip(QString::fromStdString(facts.target ? to_string(*facts.target) : facts.text) + " (Ctrl+T)"));
}

void TargetBox::fill_menu() {
    qDeleteAll(menu()->actions().mid(1));
    add_heading("This machine");
    add_processors();
    add_devices();
    add_heading("Another GPU's branch: to read, or to run on Vulkan");
    for (const char* target : {"host-cuda", "host-opencl"}) {
        add_target(target, summary_of(target), target);
    }
    add_heading("Another machine: to read");
    for (const auto& [target, name] :
         {std::pair("arm-64-linux", "ARM"), {"riscv-64-linux", "RISC-V"}, {"wasm-32-wasmrt", "WebAssembly"}}) {
        add_target(target, name, target);
    }
    menu()->addSeparator();
    menu()->addAction("&Edit the Target…\tCtrl+Shift+E", this, &TargetBox::open_editor);
}

void TargetBox::add_heading(const QString& text) {
    auto* label = new QLabel(text);
    label->setProperty("role", "faint");
    label->setContentsMargins(8, menu()->actions().size() > 1 ? 8 : 4, 8, 3);
    auto* action = new QWidgetAction(menu());
    action->setDefaultWidget(label);
    action->setEnabled(false);
    menu()->addAction(action);
}

void TargetBox::add_target(const std::string& target, const QString& name, const QString& note) {
    const bool is_current = parse_target(target).target == facts_of_target(target_).target;
    add_choice(QString(name).replace('&', "&&") + '\t' + note, is_current, [this, target] { choose(target); });
}

void TargetBox::add_processors() {
    for (const char* target : {"host", "host-strict_float"}) {
        add_target(target, summary_of(target), target);
    }
    for (const char* features : {"-avx2-fma-f16c", "-sse41", ""}) {
        const std::string target = "x86-64-" + host_target().os + features;
        const TargetFacts facts = facts_of_target(target);
        if (facts.target && facts.why_not_run.isEmpty() && facts.target != host_target()) {
            add_target(target, facts.summary(), QString::fromStdString(target));
        }
    }
}

void TargetBox::add_devices() {
    add_heading("Vulkan");
    const std::optional<DeviceList>& list = devices_.list();
    if (!list || list->devices.empty()) {
        add_target("host-vulkan", list ? "No device was found" : "The default device", "host-vulkan");
        menu()->actions().constLast()->setToolTip(plain_tooltip(as_sentence(list ? list->problem : "")));
        return;
    }
    for (const DeviceInfo& device : list->devices) {
        const std::string target =
            device.is_default ? "host-vulkan" : fmt::format("host-vulkan -device={}", device.number);
        add_target(target, format_device(device.name) + " · " + QString::fromStdString(device.type),
                   device.unusable.empty() ? QString::fromStdString(target) : "not usable");
        QAction* action = menu()->actions().constLast();
        action->setEnabled(device.unusable.empty());
        action->setToolTip(plain_tooltip(device.unusable.empty() ? QString::fromStdString(device.name)
                                                                 : as_sentence(device.unusable)));
    }
}

} // namespace lw
