#pragma once

#include "views/common/style/theme.h"

#include <QWidget>

class QBoxLayout;
class QStackedWidget;
class QToolButton;

namespace lw {

/// Pages under a strip of tabs. Those that find no room in the strip are in a menu at its end.
class PaneTabs : public QWidget {
    Q_OBJECT

public:
    /// Where a page's tab is while another page is in front.
    enum class Presence : uint8_t { InStrip, InMenu, Absent };

    PaneTabs();

    void add(const QString& title, QWidget* page);
    /// The page is then the caller's to delete.
    void remove(QWidget* page);
    /// At the right end of the strip: tools while their page is in front, and beyond them one widget for all pages.
    void set_tools(QWidget* page, QWidget* tools);
    void set_corner(QWidget* widget);
    void set_title(QWidget* page, const QString& title);
    void set_tooltip(QWidget* page, const QString& tooltip);
    /// A count after the title, in a pill of that colour. Zero shows none.
    void set_badge(QWidget* page, int count, QColor Theme::* color);
    void set_presence(QWidget* page, Presence presence);
    void bring_forward(QWidget* page);
    QWidget* current() const;
    int index_of(QWidget* page) const;
    /// With its title, badge, presence and tools. It comes to the front there.
    void move_page(QWidget* page, PaneTabs& to, int index);
    int count() const;

signals:
    void current_changed();
    /// The pointer chose a page, which is in front by now.
    void tab_clicked(QWidget* page);
    /// A right click on a tab, at a point of the screen.
    void menu_wanted(QWidget* page, const QPoint& position);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    class Strip;

    void show_front();
    void fit_strip();
    void fill_overflow_menu();

    Strip* bar_;
    QToolButton* overflow_;
    QWidget* corner_ = nullptr;
    QStackedWidget* pages_;
    QBoxLayout* strip_;
};

/// A flat button with an icon, for a tab strip or a bar. `label` is its tooltip and its accessible name.
QToolButton* make_icon_button(const QString& icon_name, const QString& label);

} // namespace lw
