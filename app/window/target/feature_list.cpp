#include "app/window/target/feature_list.h"

#include "app/window/target/target_facts.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QListWidget>

namespace lw {
namespace {

QString help_for_feature(const FeatureInfo& feature) {
    const char* caveat = feature.support == FeatureSupport::Unsupported ? "A target that has it is not run."
                         : feature.support == FeatureSupport::Inert ? "A file can ask for it, and nothing else changes."
                                                                    : "";
    return (QString::fromStdString(std::string(feature.name)) + ": " + as_sentence(std::string(feature.help)) + ' ' +
            caveat)
        .simplified();
}

bool suits(const FeatureInfo& feature, const Target& target) {
    const bool belongs = feature.group.empty() || feature.group == target.arch || target.has(feature.group);
    return target.has(feature.name) || (belongs && feature.support == FeatureSupport::Honoured);
}

} // namespace

FeatureList::FeatureList() : search_(new QLineEdit), list_(new QListWidget) {
    search_->setObjectName("Feature search");
    search_->setAccessibleName(search_->objectName());
    search_->setPlaceholderText(QString("Search all %1").arg(feature_table().size()));
    search_->setWhatsThis("The list has the features that take effect on this target. A search finds the others too.");
    list_->setObjectName("Features");
    list_->setAccessibleName(list_->objectName());
    list_->setFont(code_font());
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(search_);
    for (const FeatureInfo& feature : feature_table()) {
        auto* item = new QListWidgetItem(QString::fromStdString(std::string(feature.name)), list_);
        item->setCheckState(Qt::Unchecked);
        item->setWhatsThis(help_for_feature(feature));
        item->setToolTip(plain_tooltip(item->whatsThis()));
        item->setSizeHint({0, 22});
        item->setForeground(feature.support == FeatureSupport::Honoured ? theme().text : theme().faint);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(metrics::gap);
    layout->addWidget(search_);
    layout->addWidget(list_, 1);

    connect(search_, &QLineEdit::textChanged, this, &FeatureList::filter);
    connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        emit toggled(item->text().toStdString(), item->checkState() == Qt::Checked);
    });
    connect(list_, &QListWidget::currentItemChanged, this, [this](QListWidgetItem* item) {
        list_->setWhatsThis(item ? item->whatsThis() : "");
        emit help_changed();
    });
}

void FeatureList::show_target(const Target& target) {
    target_ = target;
    const QSignalBlocker quiet(list_);
    for (int row = 0; row < list_->count(); row++) {
        list_->item(row)->setCheckState(target.has(feature_table()[row].name) ? Qt::Checked : Qt::Unchecked);
    }
    filter();
}

void FeatureList::filter() {
    const QString needle = search_->text().trimmed();
    for (int row = 0; row < list_->count(); row++) {
        QListWidgetItem* item = list_->item(row);
        item->setHidden(needle.isEmpty() ? !suits(feature_table()[row], target_)
                                         : !item->text().contains(needle, Qt::CaseInsensitive));
    }
    if (list_->currentItem() && list_->currentItem()->isHidden()) {
        list_->setCurrentRow(-1);
    }
}

} // namespace lw
