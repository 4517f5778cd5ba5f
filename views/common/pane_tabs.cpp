#include "views/common/pane_tabs.h"

#include "views/common/fonts.h"
#include "views/common/icons.h"
#include "views/common/paint.h"

#include <QBoxLayout>
#include <QPainter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace lw {
namespace {

class TabStrip : public QTabBar {
public:
    struct Badge {
        int count = 0;
        QColor Theme::* color = &Theme::muted;
    };

    TabStrip() {
        setDrawBase(false);
        setExpanding(false);
        setUsesScrollButtons(false);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
    }

    void set_badge(int index, Badge badge) {
        badges_[index] = badge;
        setTabText(index, tabText(index)); // Lays the tabs out again.
    }

protected:
    QSize tabSizeHint(int index) const override {
        const int title = QFontMetrics(ui_font(12, QFont::DemiBold)).horizontalAdvance(tabText(index));
        return {title + badge_room(index) + 2 * side, metrics::tabs};
    }
    QSize minimumTabSizeHint(int index) const override { return tabSizeHint(index).boundedTo({120, metrics::tabs}); }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        for (int index = 0; index < count(); index++) {
            if (index == currentIndex()) {
                paint_front(painter, index);
            }
            paint_title(painter, index);
        }
    }

private:
    static constexpr int side = 13;

    int badge_room(int index) const {
        const int count = badges_.value(index).count;
        return count == 0 ? 0 : 15 + 7 * static_cast<int>(QString::number(count).size());
    }

    void paint_front(QPainter& painter, int index) const {
        const QRect tab = tabRect(index);
        painter.fillRect(tab, theme().line);
        painter.fillRect(tab.adjusted(index == 0 ? 0 : 1, 0, -1, 0), hasFocus() ? theme().selection : theme().pane);
        painter.fillRect(QRect(tab.left(), tab.top(), tab.width(), 2), theme().accent);
    }

    void paint_title(QPainter& painter, int index) const {
        const bool front = index == currentIndex();
        const bool hovered = underMouse() && tabRect(index).contains(mapFromGlobal(QCursor::pos()));
        const QRect title = tabRect(index).adjusted(side - 1, 0, 1 - side - badge_room(index), 0);
        painter.setFont(ui_font(12, front ? QFont::DemiBold : QFont::Normal));
        painter.setPen(front || hovered ? theme().text : theme().muted);
        painter.drawText(title, Qt::AlignCenter,
                         painter.fontMetrics().elidedText(tabText(index), Qt::ElideMiddle, title.width()));
        if (const Badge badge = badges_.value(index); badge.count > 0) {
            const QRect pill(title.right() + 6, 8, badge_room(index) - 6, 16);
            paint_box(painter, pill, theme().*badge.color, Qt::transparent, 3);
            painter.setFont(ui_font(11, QFont::DemiBold));
            painter.setPen(theme().on_accent);
            painter.drawText(pill, Qt::AlignCenter, QString::number(badge.count));
        }
    }

    QMap<int, Badge> badges_;
};

} // namespace

PaneTabs::PaneTabs() : bar_(new TabStrip), pages_(new QStackedWidget), strip_(new QHBoxLayout) {
    strip_->setContentsMargins(0, 0, 4, 0);
    strip_->addWidget(bar_);
    strip_->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(strip_);
    layout->addWidget(pages_, 1);

    connect(bar_, &QTabBar::currentChanged, this, [this](int front) {
        pages_->setCurrentIndex(front);
        emit current_changed();
    });
}

void PaneTabs::add(const QString& title, QWidget* page) {
    pages_->addWidget(page);
    bar_->addTab(title);
}

void PaneTabs::set_tools(QWidget* page, QWidget* tools) {
    constexpr int after_stretch = 2;
    strip_->insertWidget(after_stretch, tools);
    tools->setMaximumHeight(metrics::tabs - 2);
    tools->setVisible(current() == page);
    connect(this, &PaneTabs::current_changed, tools, [this, page, tools] { tools->setVisible(current() == page); });
}

void PaneTabs::set_corner(QWidget* widget) {
    strip_->addWidget(widget);
}

void PaneTabs::set_title(QWidget* page, const QString& title) {
    bar_->setTabText(pages_->indexOf(page), title);
}

void PaneTabs::set_badge(QWidget* page, int count, QColor Theme::* color) {
    static_cast<TabStrip*>(bar_)->set_badge(pages_->indexOf(page), {count, color});
}

void PaneTabs::bring_forward(QWidget* page) {
    bar_->setCurrentIndex(pages_->indexOf(page));
}

QWidget* PaneTabs::current() const {
    return pages_->currentWidget();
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
