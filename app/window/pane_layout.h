#pragma once

#include <QWidget>

#include <array>

class QSplitter;
class QToolButton;

namespace lw {

class PaneTabs;

/// Tabbed groups in one of two arrangements, with dividers that can be dragged.
class PaneLayout : public QWidget {
    Q_OBJECT

public:
    enum class Group : uint8_t { Source, Code, Picture, Figures, Notes, Lesson };
    enum class Arrangement : uint8_t {
        /// Three columns: Source over Notes, Code, and Picture over Figures.
        Tuning,
        /// Picture over Source, Code and Figures. It has no place for Notes.
        Learning,
    };

    PaneLayout();

    PaneTabs& operator[](Group group) const { return *groups_.at(static_cast<size_t>(group)); }
    PaneTabs& group_of(const QWidget* page) const;
    /// Brings a page to the front of its group, and gives it the keyboard.
    void focus(QWidget* page);
    void focus_next_group(bool forward);
    /// Gives the whole window to the group with the keyboard, or brings the others back.
    void toggle_maximised();
    /// Moves a page of the Code group to the column on its right, and widens that, so that two are in sight at once.
    /// The page that stood there goes back, and with null no other comes.
    void set_beside(QWidget* page);
    QWidget* beside() const { return beside_.page; }
    /// Where the second column starts, or 0 if the panes at the top have none.
    int first_divider() const;

    Arrangement arrangement() const { return arrangement_; }
    void arrange(Arrangement arrangement);
    /// The Lesson group is a column at the left of either arrangement.
    void set_lesson_open(bool open);
    bool is_lesson_open() const { return is_lesson_open_; }

    /// As the dividers stand when nothing is maximised or beside.
    QList<QByteArray> save() const;
    /// Those that the list lacks stay as they are.
    void restore(const QList<QByteArray>& state);
    void reset();

signals:
    /// A page came into sight or went out of it.
    void sight_changed();
    void dividers_moved();
    /// Comes before `sight_changed`.
    void arranged();
    void lesson_toggled(bool open);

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

    void add_groups();
    void seat_groups();
    void show_parts();
    void size_lesson();
    QList<QByteArray> sizes() const;
    void bring_back();
    size_t group_with_focus() const;
    void maximise(PaneTabs* group);

    std::array<PaneTabs*, 6> groups_{};
    std::array<QToolButton*, 6> maximise_buttons_{};
    /// By arrangement and group: the widget that holds it there. So each splitter keeps its children and their sizes.
    std::array<std::array<QWidget*, 5>, 2> seats_{};
    /// Tuning's columns, its left one and its right one; Learning's rows and its lower one. This is the stored order.
    std::array<QSplitter*, 5> splitters_{};
    /// The lesson, and beside it the two arrangements.
    QSplitter* frame_ = nullptr;
    /// Zero until the user has moved its divider.
    int lesson_width_ = 0;
    bool is_lesson_open_ = false;
    Arrangement arrangement_ = Arrangement::Tuning;
    Beside beside_;
    PaneTabs* maximised_ = nullptr;
    QList<QByteArray> before_maximising_;
};

} // namespace lw
