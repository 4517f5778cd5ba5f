#pragma once

#include "views/common/theme.h"

#include <QWidget>

class QBoxLayout;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace lw {

/// Pages under a strip of tabs.
class PaneTabs : public QWidget {
    Q_OBJECT

public:
    PaneTabs();

    void add(const QString& title, QWidget* page);
    /// At the right end of the strip: tools while their page is in front, and beyond them one widget for all pages.
    void set_tools(QWidget* page, QWidget* tools);
    void set_corner(QWidget* widget);
    void set_title(QWidget* page, const QString& title);
    /// A count after the title, in a pill of that colour. Zero shows none.
    void set_badge(QWidget* page, int count, QColor Theme::* color);
    void bring_forward(QWidget* page);
    QWidget* current() const;

signals:
    void current_changed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QTabBar* bar_;
    QStackedWidget* pages_;
    QBoxLayout* strip_;
};

/// A flat button with an icon, for a tab strip or a bar. `label` is its tooltip and its accessible name.
QToolButton* make_icon_button(const QString& icon_name, const QString& label);

} // namespace lw
