#include "app/window/target/device_sheet.h"

#include "app/window/target/target_facts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

namespace lw {
namespace {

template <typename Number>
QString along_axes(const std::array<Number, 3>& sizes) {
    return QString("%1 × %2 × %3").arg(sizes[0]).arg(sizes[1]).arg(sizes[2]);
}

QString table_of_limits(const DeviceInfo& device) {
    const DeviceInfo::Limits& limits = device.limits;
    QStringList features;
    for (const std::string& feature : device.features) {
        features << QString::fromStdString(feature);
    }
    const std::pair<const char*, QString> rows[] = {
        {"Not usable", as_sentence(device.unusable)},
        {"Driver", QString::fromStdString(device.driver)},
        {"Vulkan", QString::fromStdString(device.api_version)},
        {"Threads in a block", format_count(limits.threads_per_block)},
        {"Block size", along_axes(limits.block_size)},
        {"Blocks", along_axes(limits.block_count)},
        {"Lanes", format_count(limits.subgroup_size)},
        {"Shared memory", format_count(limits.shared_bytes, "byte")},
        {"Largest buffer", format_bytes(limits.buffer_bytes)},
        {"Buffers in a kernel", format_count(limits.buffers_per_kernel)},
        {"Push constants", format_count(limits.push_constant_bytes, "byte")},
        {"Has", features.join(", ")}};
    QString table = "<table cellspacing='0' style='font-size:11px'>";
    for (const auto& [name, value] : rows) {
        if (!value.isEmpty()) {
            table += QString("<tr><td style='color:%1; white-space:pre; padding:0 14px 5px 0'>%2</td><td>%3</td></tr>")
                         .arg(theme().muted.name(), name, value.toHtmlEscaped());
        }
    }
    return table + "</table>";
}

} // namespace

DeviceSheet::DeviceSheet(DeviceFinder& finder) : finder_(finder), devices_(new QComboBox), limits_(new QLabel) {
    devices_->setObjectName("Vulkan devices");
    devices_->setAccessibleName(devices_->objectName());
    devices_->setWhatsThis("Choosing a device makes the target run its kernels there. A schedule that passes one of "
                           "these limits gets an error at its directive.");
    devices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    limits_->setObjectName("Limits");
    limits_->setTextFormat(Qt::RichText);
    limits_->setWordWrap(true);
    limits_->setAlignment(Qt::AlignTop);
    limits_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setFocusProxy(devices_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(metrics::gap);
    layout->addWidget(devices_);
    layout->addWidget(limits_, 1);

    connect(&finder, &DeviceFinder::found, this, &DeviceSheet::fill);
    connect(devices_, &QComboBox::activated, this, [this](int row) {
        const DeviceInfo& device = finder_.list()->devices.at(row);
        if (device.unusable.empty()) {
            emit chosen(device.is_default ? "" : std::to_string(device.number));
        }
        show_limits();
    });
    finder.start();
    fill();
}

void DeviceSheet::fill() {
    const std::optional<DeviceList>& list = finder_.list();
    devices_->setPlaceholderText(list ? "None was found" : "Looking for devices…");
    for (const DeviceInfo& device : list ? list->devices : std::vector<DeviceInfo>()) {
        devices_->addItem(
            QString("%1: %2 · %3")
                .arg(QString::number(device.number), format_device(device.name), QString::fromStdString(device.type)));
        if (device.is_default || devices_->count() == 1) {
            devices_->setCurrentIndex(devices_->count() - 1);
        }
    }
    devices_->setEnabled(devices_->count() > 0);
    show_target(target_);
}

void DeviceSheet::show_target(const Target& target) {
    target_ = target;
    if (const DeviceInfo* device = finder_.device_of(target)) {
        devices_->setCurrentIndex(static_cast<int>(device - finder_.list()->devices.data()));
    }
    show_limits();
}

void DeviceSheet::show_limits() {
    if (const std::optional<DeviceList>& list = finder_.list()) {
        limits_->setText(list->devices.empty() ? as_sentence(list->problem).toHtmlEscaped()
                                               : table_of_limits(list->devices.at(devices_->currentIndex())));
    }
}

} // namespace lw
