#include "views/listing/exported/exported_view.h"

#include "engine/export/code/words/code_words.h"
#include "views/common/panes/pane.h"
#include "views/common/panes/pane_tabs.h"
#include "views/common/panes/segments.h"
#include "views/listing/listing_view.h"

#include <QBoxLayout>
#include <QPainter>
#include <QStackedWidget>
#include <QToolButton>

namespace lw {
namespace {

constexpr int choice_bar_height = 36;

} // namespace

ExportedView::ExportedView(Selection& selection)
    : formats_(new Segments("Language", metrics::control)), parts_(new Segments("Part", metrics::control)),
      stack_(new QStackedWidget) {
    for (const CodeFormat format : formats) {
        formats_->add(static_cast<int>(format), QString::fromUtf8(words_for(format).title));
    }
    parts_->add(static_cast<int>(Part::Kernels), "Kernels", "What runs on the device");
    parts_->add(static_cast<int>(Part::Host), "Host", "What allocates, copies and launches");
    QToolButton* write = make_icon_button("download", "Export Code (Ctrl+Shift+X)");
    write->setFocusPolicy(Qt::TabFocus);
    write->setFixedSize(24, 22);
    for (Pane*& added : panes_) {
        stack_->addWidget(added = new Pane(new ListingView(selection)));
    }

    auto* bar = new QWidget;
    bar->setFixedHeight(choice_bar_height);
    // In a narrow column it is cut off, and does not widen the column for the panes beside it.
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(metrics::gap, 0, metrics::gap, 1);
    row->setSpacing(metrics::gap);
    row->addWidget(formats_);
    row->addWidget(parts_);
    row->addStretch();
    row->addWidget(write);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(stack_, 1);

    connect(formats_, &Segments::chosen, this, [this] {
        show_part();
        emit format_chosen();
    });
    connect(parts_, &Segments::chosen, this, &ExportedView::show_part);
    connect(write, &QToolButton::clicked, this, &ExportedView::export_wanted);
    show_part();
}

CodeFormat ExportedView::format() const {
    return static_cast<CodeFormat>(formats_->current());
}

void ExportedView::set_format(CodeFormat format) {
    formats_->set_current(static_cast<int>(format));
    show_part();
}

bool ExportedView::has_parts() const {
    return format() != CodeFormat::C && format() != CodeFormat::Cpp;
}

ExportedView::Part ExportedView::part() const {
    return has_parts() ? static_cast<Part>(parts_->current()) : Part::Host;
}

ListingView& ExportedView::listing_view(Part part) const {
    return static_cast<ListingView&>(*pane(part).view());
}

void ExportedView::show_part() {
    parts_->setVisible(has_parts());
    const bool had_keyboard = stack_->isAncestorOf(window()->focusWidget());
    stack_->setCurrentWidget(&pane(part()));
    setFocusProxy(&listing_view(part()));
    if (had_keyboard) {
        pane(part()).message().isEmpty() ? setFocus() : formats_->setFocus();
    }
}

void ExportedView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    painter.fillRect(0, choice_bar_height - 1, width(), 1, theme().line);
}

} // namespace lw
