#include "views/common/panes/pane_tabs.h"

#include "views/common/panes/tab_fit.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"

#include <QBoxLayout>
#include <QEvent>
#include <QMenu>
#include <QPainter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>

namespace lw {
namespace {

constexpr int overflow_width = 22;
constexpr int strip_end = 4;

/// What goes with a page, besides its title.
struct TabExtras {
    int badge = 0;
    QColor Theme::* badge_color = &Theme::muted;
    QWidget* tools = nullptr;
    PaneTabs::Presence presence = PaneTabs::Presence::InStrip;

    int badge_room() const { return badge == 0 ? 0 : 15 + 7 * static_cast<int>(QString::number(badge).size()); }
};

} // namespace

class PaneTabs::Strip : public QTabBar {
public:
    Strip() {
        setDrawBase(false);
        setExpanding(false);
        setUsesScrollButtons(false);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setContextMenuPolicy(Qt::CustomContextMenu);
    }

    /// One for each tab.
    QList<TabExtras> extras;

    bool is_in_menu(int index) const { return fit_.widths[index] == 0 && extras[index].presence != Presence::Absent; }
    bool needs_menu() const { return needs_menu_; }

    void fit_into(int room) {
        const QFontMetrics measure(ui_font(12, QFont::DemiBold));
        std::vector<int> in_strip;
        std::vector<int> titles;
        bool needs_menu = false;
        for (int index = 0; index < count(); index++) {
            if (index == currentIndex() || extras[index].presence == Presence::InStrip) {
                in_strip.push_back(index);
                titles.push_back(measure.horizontalAdvance(tabText(index)) + extras[index].badge_room());
            } else {
                needs_menu |= extras[index].presence == Presence::InMenu;
            }
        }
        const int front = static_cast<int>(std::ranges::find(in_strip, currentIndex()) - in_strip.begin());
        const TabFit own = needs_menu ? fit_tabs(titles, front, room - overflow_width, 0)
                                      : fit_tabs(titles, front, room, overflow_width);
        TabFit fit{own.margin, std::vector<int>(count())};
        for (size_t at = 0; at < in_strip.size(); at++) {
            fit.widths[in_strip[at]] = own.widths[at];
        }
        needs_menu_ = needs_menu || own.overflows();
        if (fit.widths != fit_.widths) {
            fit_ = std::move(fit);
            setIconSize(iconSize()); // Lays the tabs out again.
        }
        update();
    }

protected:
    QSize tabSizeHint(int index) const override {
        return {index < std::ssize(fit_.widths) ? fit_.widths[index] : 0, metrics::tabs};
    }
    QSize minimumTabSizeHint(int index) const override { return tabSizeHint(index); }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        for (int index = 0; index < count(); index++) {
            if (index == currentIndex()) {
                paint_front(painter, index);
            }
            if (tabSizeHint(index).width() > 0) {
                paint_title(painter, index);
            }
        }
    }

private:
    void paint_front(QPainter& painter, int index) const {
        const QRect tab = tabRect(index);
        painter.fillRect(tab, theme().line);
        painter.fillRect(tab.adjusted(tab.left() == 0 ? 0 : 1, 0, -1, 0),
                         hasFocus() ? theme().selection : theme().pane);
        painter.fillRect(QRect(tab.left(), tab.top(), tab.width(), 2), theme().accent);
    }

    void paint_title(QPainter& painter, int index) const {
        const TabExtras& extra = extras[index];
        const bool front = index == currentIndex();
        const bool hovered = underMouse() && tabRect(index).contains(mapFromGlobal(QCursor::pos()));
        const QRect title = tabRect(index).adjusted(fit_.margin - 1, 0, 1 - fit_.margin - extra.badge_room(), 0);
        painter.setFont(ui_font(12, front ? QFont::DemiBold : QFont::Normal));
        painter.setPen(front || hovered ? theme().text : theme().muted);
        painter.drawText(title, Qt::AlignCenter,
                         painter.fontMetrics().elidedText(tabText(index), Qt::ElideMiddle, title.width()));
        if (extra.badge > 0) {
            const QRect pill(title.right() + 6, 8, extra.badge_room() - 6, 16);
            paint_box(painter, pill, theme().*extra.badge_color, Qt::transparent, 3);
            painter.setFont(ui_font(11, QFont::DemiBold));
            painter.setPen(theme().on_accent);
            painter.drawText(pill, Qt::AlignCenter, QString::number(extra.badge));
        }
    }

    TabFit fit_;
    bool needs_menu_ = false;
};

PaneTabs::PaneTabs()
    : bar_(new Strip), overflow_(make_icon_button("chevron-double-right", "More panes")), pages_(new QStackedWidget),
      strip_(new QHBoxLayout) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    overflow_->setFixedWidth(overflow_width);
    overflow_->setIconSize({11, 11});
    overflow_->setFocusPolicy(Qt::NoFocus);
    overflow_->setPopupMode(QToolButton::InstantPopup);
    overflow_->setMenu(new QMenu(overflow_));
    strip_->setContentsMargins(0, 0, strip_end, 0);
    strip_->addWidget(bar_);
    strip_->addWidget(overflow_);
    strip_->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(strip_);
    layout->addWidget(pages_, 1);

    connect(bar_, &QTabBar::currentChanged, this, &PaneTabs::show_front);
    connect(bar_, &QTabBar::tabBarClicked, this, [this] { emit tab_clicked(current()); }, Qt::QueuedConnection);
    connect(overflow_->menu(), &QMenu::aboutToShow, this, &PaneTabs::fill_overflow_menu);
    connect(bar_, &QWidget::customContextMenuRequested, this, [this](const QPoint& position) {
        if (QWidget* page = pages_->widget(bar_->tabAt(position))) {
            emit menu_wanted(page, bar_->mapToGlobal(position));
        }
    });
}

void PaneTabs::add(const QString& title, QWidget* page) {
    pages_->addWidget(page);
    bar_->extras.emplace_back();
    bar_->addTab(title);
    fit_strip();
}

void PaneTabs::remove(QWidget* page) {
    {
        const QSignalBlocker quiet(bar_);
        bar_->extras.removeAt(index_of(page));
        bar_->removeTab(index_of(page));
        pages_->removeWidget(page);
    }
    show_front();
}

void PaneTabs::move_page(QWidget* page, PaneTabs& to, int index) {
    const int from = index_of(page);
    const QString title = bar_->tabText(from);
    const TabExtras extra = bar_->extras.takeAt(from);
    {
        const QSignalBlocker quiet_here(bar_);
        const QSignalBlocker quiet_there(to.bar_);
        bar_->removeTab(from);
        pages_->removeWidget(page);
        to.pages_->insertWidget(index, page);
        to.bar_->extras.insert(index, extra);
        to.bar_->insertTab(index, title);
        to.bar_->setCurrentIndex(index);
    }
    if (extra.tools) {
        strip_->removeWidget(extra.tools);
        to.set_tools(page, extra.tools);
    }
    to.show_front();
    show_front();
}

void PaneTabs::show_front() {
    pages_->setCurrentIndex(bar_->currentIndex());
    for (int index = 0; index < count(); index++) {
        if (QWidget* tools = bar_->extras[index].tools) {
            tools->setVisible(index == bar_->currentIndex());
        }
    }
    fit_strip();
    emit current_changed();
}

void PaneTabs::fit_strip() {
    const auto width_of = [](const QWidget* widget) {
        return widget ? std::clamp(widget->sizeHint().width(), widget->minimumWidth(), widget->maximumWidth()) : 0;
    };
    const QWidget* tools = bar_->extras.value(bar_->currentIndex()).tools;
    bar_->fit_into(width() - strip_end - width_of(corner_) - width_of(tools));
    overflow_->setVisible(bar_->needs_menu());
}

void PaneTabs::fill_overflow_menu() {
    overflow_->menu()->clear();
    for (int index = 0; index < count(); index++) {
        if (bar_->is_in_menu(index)) {
            const int badge = bar_->extras[index].badge;
            overflow_->menu()->addAction(bar_->tabText(index) + (badge > 0 ? QString("\t%1").arg(badge) : QString()),
                                         this, [this, index] {
                                             bar_->setCurrentIndex(index);
                                             emit tab_clicked(current());
                                         });
        }
    }
}

void PaneTabs::set_tools(QWidget* page, QWidget* tools) {
    constexpr int after_stretch = 3;
    bar_->extras[index_of(page)].tools = tools;
    strip_->insertWidget(after_stretch, tools);
    tools->setMaximumHeight(metrics::tabs - 2);
    tools->setVisible(current() == page);
    fit_strip();
}

void PaneTabs::set_corner(QWidget* widget) {
    corner_ = widget;
    strip_->addWidget(widget);
}

void PaneTabs::set_title(QWidget* page, const QString& title) {
    bar_->setTabText(index_of(page), title);
    fit_strip();
}

void PaneTabs::set_tooltip(QWidget* page, const QString& tooltip) {
    bar_->setTabToolTip(index_of(page), tooltip);
}

void PaneTabs::set_badge(QWidget* page, int count, QColor Theme::* color) {
    TabExtras& extra = bar_->extras[index_of(page)];
    extra.badge = count;
    extra.badge_color = color;
    fit_strip();
}

void PaneTabs::set_presence(QWidget* page, Presence presence) {
    const int index = index_of(page);
    bar_->extras[index].presence = presence;
    // The arrow keys and the wheel pass over a tab that is not enabled.
    bar_->setTabEnabled(index, presence != Presence::Absent || index == bar_->currentIndex());
    fit_strip();
}

void PaneTabs::bring_forward(QWidget* page) {
    bar_->setTabEnabled(index_of(page), true);
    bar_->setCurrentIndex(index_of(page));
}

QWidget* PaneTabs::current() const {
    return pages_->currentWidget();
}

int PaneTabs::index_of(QWidget* page) const {
    return pages_->indexOf(page);
}

int PaneTabs::count() const {
    return bar_->count();
}

bool PaneTabs::event(QEvent* event) {
    // Tools that change their size ask for a new layout.
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        fit_strip();
    }
    return QWidget::event(event);
}

void PaneTabs::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    painter.fillRect(0, 0, width(), metrics::tabs, theme().window);
    painter.fillRect(0, metrics::tabs - 1, width(), 1, theme().line);
}

QToolButton* make_icon_button(const QString& icon_name, const QString& label) {
    auto* button = new QToolButton;
    button->setIcon(icon(icon_name));
    button->setIconSize({metrics::icon, metrics::icon});
    button->setFixedSize(metrics::control, metrics::control);
    button->setToolTip(label);
    button->setAccessibleName(label);
    return button;
}

} // namespace lw
