#pragma once

#include <QWidget>

#include <array>

class QSplitter;
class QToolButton;

namespace lw {

class PaneTabs;

/// Three columns of tabbed groups, with dividers that can be dragged.
class PaneLayout : public QWidget {
    Q_OBJECT

public:
    enum class Group : uint8_t { Source, Code, Picture, Figures, Notes };

    PaneLayout();

    PaneTabs& operator[](Group group) const { return *groups_.at(static_cast<size_t>(group)); }
    PaneTabs& group_of(const QWidget* page) const;
    /// Brings a page to the front of its group, and gives it the keyboard.
    void focus(QWidget* page);
    void focus_next_group(bool forward);
    /// Gives the whole window to the group with the keyboard, or brings the others back.
    void toggle_maximised();
    /// Moves a page of the Code group over the picture, and widens that column, so that two are in sight at once. The
    /// page that stood there goes back, and with null no other comes.
    void set_beside(QWidget* page);
    QWidget* beside() const { return beside_.page; }
    /// Where the second column starts.
    int first_divider() const;

    /// As the dividers stand when nothing is maximised or beside.
    QList<QByteArray> save() const;
    void restore(const QList<QByteArray>& state);
    void reset();

signals:
    /// A page came into sight or went out of it.
    void sight_changed();
    void dividers_moved();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The page that is away from the Code group, and what to go back to.
    struct Beside {
        QWidget* page = nullptr;
        int index = 0;
        QWidget* covered = nullptr;
        QList<QByteArray> sizes;
    };

    QList<QByteArray> sizes() const;
    void bring_back();
    size_t group_with_focus() const;
    void maximise(PaneTabs* group);

    std::array<PaneTabs*, 5> groups_{};
    std::array<QToolButton*, 5> maximise_buttons_{};
    /// The columns, then the left one and the right one.
    std::array<QSplitter*, 3> splitters_{};
    Beside beside_;
    PaneTabs* maximised_ = nullptr;
    QList<QByteArray> before_maximising_;
};

} // namespace lw
